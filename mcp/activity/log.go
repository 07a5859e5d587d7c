package activity

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"backlog-mcp/settings/statefile"
)

const lockTimeout = 10 * time.Second

// Log is the activity log of one home folder. It is safe for concurrent use,
// also by several processes.
type Log struct {
	dir    string
	limits limits

	mu      sync.Mutex
	segment string // the file of this process's last append
}

// Open returns the log under home. It touches no file.
func Open(home string) *Log {
	return &Log{
		dir:    filepath.Join(home, "activity"),
		limits: limits{segmentSize: segmentSize, totalSize: maxTotalSize},
	}
}

// Dir returns the folder that holds the log's files.
func (l *Log) Dir() string { return l.dir }

// Append adds a line. A call is appended twice with one ID: as Running, then with its outcome.
func (l *Log) Append(entry Entry) error {
	if entry.ID == "" {
		return errors.New("an activity entry needs an id")
	}
	data, err := encodeLine(entry)
	if err != nil {
		return fmt.Errorf("encode an activity entry: %w", err)
	}
	return l.locked(func() error {
		file, size, err := l.openSegment()
		if err != nil {
			return err
		}
		return errors.Join(appendLine(file, size, data), file.Close())
	})
}

// locked runs write while no other goroutine or process writes to the folder.
func (l *Log) locked(write func() error) error {
	// The wait for other goroutines counts too, or a queue of them would each wait in turn.
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()

	unlock, err := statefile.Lock(ctx, filepath.Join(l.dir, "lock"))
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another backlog-mcp process holds it and seems to be suspended")
	}
	if err == nil {
		defer unlock()
		err = write()
	}
	if err != nil {
		return fmt.Errorf("cannot write the activity log in %s: %w", l.dir, err)
	}
	return nil
}

// appendLine writes data as a line of its own at the end of a file of the given size.
func appendLine(file *os.File, size int64, data []byte) error {
	if size > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], size-1); err != nil {
			return err
		}
		if last[0] != '\n' { // a writer was killed in mid-line
			data = append([]byte{'\n'}, data...)
		}
	}
	if _, err := file.WriteAt(data, size); err != nil {
		_ = file.Truncate(size) // a full disk takes part of a line; if that stays, the next writer ends it
		return err
	}
	return nil
}
