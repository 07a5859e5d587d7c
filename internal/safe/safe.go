// Package safe turns a panic into an error. Every goroutine starts through it,
// since a panic that nothing recovers would end the whole process.
package safe

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ErrPanic stands for a recovered panic, whose details go to the process's own log.
var ErrPanic = errors.New("backlog-mcp hit a bug of its own. If the call was to change something, check Backlog before repeating it")

// Do runs work and returns its error, or ErrPanic.
func Do(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("recovered from a panic", "fault", fault, "stack", string(debug.Stack()))
			err = ErrPanic
		}
	}()
	return work()
}

// Go runs work in a goroutine that nobody waits for. A panic is only logged.
func Go(work func()) {
	go func() {
		_ = Do(func() error {
			work()
			return nil
		})
	}()
}

// Start runs work in a goroutine, and returns the function that waits for its result.
func Start[T any](work func() (T, error)) (await func() (T, error)) {
	var value T
	var group Group
	group.Go(func() (err error) {
		value, err = work()
		return err
	})
	return func() (T, error) {
		err := group.Wait()
		return value, err
	}
}

// Group is an errgroup.Group in which a panic is an error. Its zero value is ready to use.
type Group struct {
	group  errgroup.Group
	cancel context.CancelCauseFunc
	once   sync.Once
	first  error
}

// WithContext returns a group, and a context that ends at its first error or when Wait returns.
func WithContext(ctx context.Context) (*Group, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Group{cancel: cancel}, ctx
}

// SetLimit makes Go wait while that many functions are running.
func (g *Group) SetLimit(limit int) { g.group.SetLimit(limit) }

// Go runs work in a goroutine of its own.
func (g *Group) Go(work func() error) {
	g.group.Go(func() error {
		err := Do(work)
		if err != nil {
			g.fail(err)
		}
		return err
	})
}

// Wait waits for every function, and returns the first error.
func (g *Group) Wait() error {
	_ = g.group.Wait()
	if g.cancel != nil {
		g.cancel(nil)
	}
	return g.first
}

func (g *Group) fail(err error) {
	g.once.Do(func() {
		g.first = err
		if g.cancel != nil {
			g.cancel(err)
		}
	})
}
