package statefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 2 * time.Millisecond

// Lock waits until no other goroutine or process holds the lock file at path, and takes it.
// The file and its folder are created if need be. The system frees the lock when its process ends.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		unlock, held, err := TryLock(path)
		if held || err != nil {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("cannot lock %s: %w", filepath.Base(path), ctx.Err())
		case <-time.After(lockRetry):
		}
	}
}

// TryLock is Lock without the wait. held is false if someone else has the lock.
func TryLock(path string) (unlock func(), held bool, err error) {
	lock := flock.New(path)
	held, err = lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), ownerOnlyFolder); err != nil {
			return nil, false, err
		}
		held, err = lock.TryLock()
	}
	if !held {
		return nil, false, err
	}
	return func() { _ = lock.Unlock() }, true, nil
}
