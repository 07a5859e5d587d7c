package proposal

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"backlog-mcp/mcp/change"
	"backlog-mcp/settings/statefile"
)

// Notes are small values by name that processes leave for each other. They only
// point into the records or save a read, so they are written without waiting for the disk.
type Notes[T any] struct{ dir string }

// NotesOf returns the store's notes of one kind.
func NotesOf[T any](s *Store, kind string) Notes[T] {
	return Notes[T]{filepath.Join(s.notesDir(), kind)}
}

func (s *Store) notesDir() string { return filepath.Join(s.changesDir(), "notes") }

func (n Notes[T]) path(name string) string {
	return filepath.Join(n.dir, change.Digest([]byte(name))[:32])
}

// Lock gives the caller sole use of a name among all processes.
func (n Notes[T]) Lock(ctx context.Context, name string) (unlock func(), err error) {
	return statefile.Lock(ctx, n.path(name)+".lock")
}

// TryLock is Lock without the wait.
func (n Notes[T]) TryLock(name string) (unlock func(), held bool) {
	unlock, held, _ = statefile.TryLock(n.path(name) + ".lock")
	return unlock, held
}

// Get returns the zero T if there is no such note.
func (n Notes[T]) Get(name string) (note T) {
	if data, err := os.ReadFile(n.path(name)); err == nil {
		_ = json.Unmarshal(data, &note)
	}
	return note
}

// Put replaces a note. The caller holds a lock that covers it.
func (n Notes[T]) Put(name string, note T) error {
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(n.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(n.path(name), data, 0o600)
}
