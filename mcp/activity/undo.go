package activity

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// UndoLifetime is how long a change can be taken back.
const UndoLifetime = 7 * day

// ErrNoUndo means that no earlier values are kept for a call.
var ErrNoUndo = errors.New("nothing is kept to undo that call: it changed nothing, was already undone, or is more than seven days old")

// SaveUndo keeps a call's earlier values, in place of any kept before.
func (l *Log) SaveUndo(id string, data []byte) error {
	path, ok := l.undoPath(id)
	if !ok {
		return fmt.Errorf("%q is not a call id", id)
	}
	err := os.MkdirAll(l.undoDir, 0o700)
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data)) // a new file is owner-only
	}
	if err != nil {
		return fmt.Errorf("cannot keep the earlier values in %s: %w", l.undoDir, err)
	}
	return nil
}

// LoadUndo returns what SaveUndo kept, or ErrNoUndo.
func (l *Log) LoadUndo(id string) ([]byte, error) {
	path, ok := l.undoPath(id)
	if !ok {
		return nil, ErrNoUndo
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && undoExpired(info) {
		return nil, ErrNoUndo
	}
	return os.ReadFile(path)
}

// DropUndo forgets a call's earlier values, if there are any.
func (l *Log) DropUndo(id string) error {
	path, ok := l.undoPath(id)
	if !ok {
		return nil
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// undoPath reports false for an id that could name a file elsewhere.
func (l *Log) undoPath(id string) (string, bool) {
	id = NormalizeID(id)
	plain := strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-") == ""
	return filepath.Join(l.undoDir, "call-"+id+".json"), plain && id != "" && len(id) <= maxFieldLength
}

func undoExpired(info fs.FileInfo) bool { return time.Since(info.ModTime()) > UndoLifetime }

// pruneUndo runs with each day's first call. A file that cannot go now goes the next time.
func (l *Log) pruneUndo() {
	files, _ := os.ReadDir(l.undoDir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && undoExpired(info) {
			_ = os.Remove(filepath.Join(l.undoDir, file.Name()))
		}
	}
}
