// Package stored reads and writes the versioned JSON files that custom tools
// keep, which several processes share.
package stored

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"backlog-mcp/settings"
	"backlog-mcp/settings/statefile"
)

const (
	formatVersion = 1
	lockTimeout   = 20 * time.Second
)

type envelope struct {
	Version int             `json:"version"`
	Data    json.RawMessage `json:"data"`
}

// Read returns a file's value, or the zero T if there is no such file.
func Read[T any](path string) (value T, err error) {
	data, err := statefile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	var file envelope
	if data, err = settings.DecodeText(data); err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err == nil && file.Version > formatVersion {
		return value, fmt.Errorf("%s: %w", path, settings.ErrNewer)
	}
	if err == nil {
		err = json.Unmarshal(file.Data, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s cannot be read: %w. Mend it, or move it away to start afresh", path, err)
	}
	return value, nil
}

// Write replaces a file, owner-only, in one step.
func Write(path string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		data, err = json.Marshal(envelope{Version: formatVersion, Data: data})
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return statefile.Replace(path, append(data, '\n'))
}

// Update changes a file's value under a lock. An unreadable file is left as it is.
func Update[T any](path string, change func(*T) error) error {
	return Locked(path, func() error {
		value, err := Read[T](path)
		if err != nil {
			return err
		}
		if err := change(&value); err != nil {
			return err
		}
		return Write(path, value)
	})
}

// Locked runs work while no other goroutine or process holds the lock of path.
func Locked(path string, work func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	unlock, err := statefile.Lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}
