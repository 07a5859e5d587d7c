package safe_test

import (
	"errors"
	"testing"

	"backlog-mcp/internal/safe"
)

func TestAPanicIsTheGroupsErrorAndStopsTheOthers(t *testing.T) {
	group, ctx := safe.WithContext(t.Context())
	group.Go(func() error {
		<-ctx.Done()
		return ctx.Err()
	})
	group.Go(func() error { panic("bug") })
	if err := group.Wait(); !errors.Is(err, safe.ErrPanic) {
		t.Errorf("got %v", err)
	}
}
