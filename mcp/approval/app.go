// Package approval knows whether the app is there to ask the user, and what the user has allowed in advance.
package approval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrAlreadyRunning means that another app holds this home folder.
var ErrAlreadyRunning = errors.New("backlog-mcp is already running")

// claimPatience covers an app that is just quitting, and a server that is just checking for one.
const claimPatience = 500 * time.Millisecond

func appLock(home string) *flock.Flock { return flock.New(filepath.Join(home, "run", "app.lock")) }

// Lock makes this process the app of home, so that calls wait for its user's answers.
// It fails with ErrAlreadyRunning if another process is. The system frees the lock however this one ends.
func Lock(home string) (unlock func(), err error) {
	lock := appLock(home)
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), claimPatience)
	defer cancel()
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrAlreadyRunning
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", lock.Path(), err)
	}
	// Grants end with the app that gave them.
	if err := RevokeGrants(home); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() { _ = lock.Unlock() }, nil
}

// AppIsRunning reports whether an app is there to show proposals.
func AppIsRunning(home string) bool {
	lock := appLock(home)
	// A shared lock lets any number of servers check at once.
	free, err := lock.TryRLock()
	if free {
		_ = lock.Unlock()
	}
	return !free && err == nil
}
