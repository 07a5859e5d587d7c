package statefile

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"
)

func TestALockHasOneHolderAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while it is held: %v", err)
	}
	unlock()
	unlock, held, err := TryLock(path)
	if !held {
		t.Fatalf("once it is free: %v", err)
	}
	unlock()
}
