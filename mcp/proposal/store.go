package proposal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings/statefile"
)

// ErrNotFound means that no proposal with that id is kept.
var ErrNotFound = errors.New("no change with that id is kept; they are kept for seven days")

// Store is the proposals of one home folder. Any number of processes may share it.
//
//	changes/ID.json    the Plan
//	changes/ID.jsonl   its journal
//	changes/ID.lock    held by the process that is making it
//	proposals/ID       an empty file while it waits or runs in the background
//	uploads/ID/DIGEST  the files that it attaches, for as long
type Store struct {
	home string
	log  *activity.Log
}

// Open returns the store under home. It touches no file.
func Open(home string, log *activity.Log) *Store { return &Store{home: home, log: log} }

func (s *Store) changesDir() string          { return filepath.Join(s.home, "changes") }
func (s *Store) openDir() string             { return filepath.Join(s.home, "proposals") }
func (s *Store) planFile(id string) string   { return filepath.Join(s.changesDir(), id+".json") }
func (s *Store) journal(id string) string    { return filepath.Join(s.changesDir(), id+".jsonl") }
func (s *Store) lockFile(id string) string   { return filepath.Join(s.changesDir(), id+".lock") }
func (s *Store) openMark(id string) string   { return filepath.Join(s.openDir(), id) }
func (s *Store) uploadsDir(id string) string { return filepath.Join(s.home, "uploads", id) }

// PartID returns the id of a call's first set of changes, for part 1, or of a later one.
func PartID(call string, part int) string {
	if part == 1 {
		return call
	}
	return call + "-" + strconv.Itoa(part)
}

// Get returns the proposal with an id, as people type it.
func (s *Store) Get(id string) (*Proposal, error) {
	id = activity.NormalizeID(id)
	if id == "" || len(id) > 40 || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-") != "" {
		return nil, ErrNotFound
	}
	data, err := statefile.Read(s.planFile(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	var p Proposal
	err = json.Unmarshal(data, &p.Plan)
	if p.Format > format {
		return nil, fmt.Errorf("a newer backlog-mcp stored the change %s; upgrade this one", id)
	}
	if err != nil || p.ID != id {
		return nil, fmt.Errorf("the record of the change %s is damaged", id)
	}
	return &p, s.Refresh(&p)
}

// OfCall returns every set of changes that a call sent, in order.
func (s *Store) OfCall(call string) ([]*Proposal, error) {
	var parts []*Proposal
	for {
		p, err := s.Get(PartID(call, len(parts)+1))
		if errors.Is(err, ErrNotFound) && len(parts) > 0 {
			return parts, nil
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
}

// Refresh brings a proposal up to date with what other processes did.
func (s *Store) Refresh(p *Proposal) error { return p.catchUp(s.journal(p.ID)) }

// OpenIDs returns the ids of the proposals that may be waiting or running.
func (s *Store) OpenIDs() []string {
	entries, _ := os.ReadDir(s.openDir())
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Name()
	}
	return ids
}

// StateOf returns a proposal's state without reading its changes, or "" if it cannot be read.
func (s *Store) StateOf(id string) State {
	var progress Progress
	_ = progress.catchUp(s.journal(id))
	return progress.State
}

// Unfinished returns the proposals that wait or run, oldest first.
func (s *Store) Unfinished() []*Proposal {
	var open []*Proposal
	for _, id := range s.OpenIDs() {
		if p, err := s.Get(id); err == nil && p.State.IsOpen() {
			open = append(open, p)
		}
	}
	slices.SortFunc(open, func(a, b *Proposal) int { return a.At.Compare(b.At) })
	return open
}

// Finished returns up to limit proposals and batches that are over and that keep accepts, newest first.
func (s *Store) Finished(limit int, keep func(*Proposal) bool) []*Proposal {
	// Most records are single changes that needed no approval, and a long history is not worth searching.
	const mostToRead = 300
	journals := filesIn(s.changesDir(), ".jsonl")
	slices.SortFunc(journals, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var finished []*Proposal
	for _, journal := range journals[:min(len(journals), mostToRead)] {
		p, err := s.Get(strings.TrimSuffix(journal.Name(), ".jsonl"))
		if err == nil && p.OutlivesCall() && !p.State.IsOpen() && keep(p) {
			finished = append(finished, p)
		}
		if len(finished) == limit {
			break
		}
	}
	return finished
}

func filesIn(dir, suffix string) []fs.FileInfo {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// Watch calls changed once when it is ready, and then whenever a proposal is
// added, answered or makes progress, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return statefile.Watch(ctx, s.openDir(), func(string) { changed() })
}

// TryClaim makes this process the only one that makes the proposal, until release is called or it ends.
func (s *Store) TryClaim(id string) (release func(), ok bool) {
	release, ok, err := statefile.TryLock(s.lockFile(id))
	return release, ok && err == nil
}

// Claim is TryClaim that waits.
func (s *Store) Claim(ctx context.Context, id string) (release func(), err error) {
	return statefile.Lock(ctx, s.lockFile(id))
}
