package proposal

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Prune deletes what is too old, at most once an hour among all processes. A file that cannot go now goes the next time.
func (s *Store) Prune() {
	stamp := filepath.Join(s.changesDir(), "pruned")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < time.Hour {
		return
	}
	// The first release kept its undo records here.
	removeOlder(filepath.Join(s.home, "undo"), Lifetime)
	if os.WriteFile(stamp, []byte{'\n'}, 0o600) == nil {
		s.prune()
	}
}

func (s *Store) prune() {
	for _, id := range s.OpenIDs() {
		p, err := s.Get(id)
		if err == nil && p.State == Expired {
			s.unlist(id)
			s.Log(p)
		}
	}
	for _, file := range filesIn(s.changesDir(), "") {
		id, _, _ := strings.Cut(file.Name(), ".")
		if !file.IsDir() && isOlder(file, Lifetime) && s.isOver(id) {
			s.unlist(id)
			_ = os.Remove(filepath.Join(s.changesDir(), file.Name()))
		}
	}
	for _, kind := range filesIn(s.notesDir(), "") {
		// A note can point into a proposal that waited its whole time and then ran.
		removeOlder(filepath.Join(s.notesDir(), kind.Name()), 2*Lifetime)
	}
}

// isOver reports whether a proposal ended over seven days ago, or has no journal.
func (s *Store) isOver(id string) bool {
	var progress Progress
	if progress.catchUp(s.journal(id)) != nil {
		return true
	}
	if _, err := os.Stat(s.openMark(id)); err != nil && progress.State != Expired {
		return time.Since(progress.Touched) > Lifetime
	}
	return !progress.State.IsOpen() && time.Since(progress.Since) > Lifetime
}

func removeOlder(dir string, age time.Duration) {
	for _, file := range filesIn(dir, "") {
		if isOlder(file, age) {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

func isOlder(file fs.FileInfo, age time.Duration) bool { return time.Since(file.ModTime()) > age }
