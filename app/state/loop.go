package state

import (
	"context"
	"sync"
	"time"

	"backlog-mcp/internal/safe"
)

// Loop is the one goroutine that may touch the state. Other goroutines do the
// slow work and hand their results over with Post.
type Loop struct {
	ctx  context.Context
	post func(func())
	// OnChange brings what is in sight up to date.
	OnChange func()

	running   sync.WaitGroup
	pending   int
	lastInRow chan struct{}
}

// NewLoop returns a loop whose work ends with ctx. post must run a function on the loop's goroutine.
func NewLoop(ctx context.Context, post func(func())) *Loop {
	return &Loop{ctx: ctx, post: post, OnChange: func() {}}
}

// Context ends when the process quits.
func (l *Loop) Context() context.Context { return l.ctx }

// Redraw shows a change of the state.
func (l *Loop) Redraw() { l.OnChange() }

// Post runs work on the loop, and then redraws. Call it from other goroutines only.
func (l *Loop) Post(work func()) {
	l.post(func() {
		work()
		l.Redraw()
	})
}

// After posts work once a delay has passed.
func (l *Loop) After(delay time.Duration, work func()) *time.Timer {
	return time.AfterFunc(delay, func() { l.Post(work) })
}

// Go runs work that lasts, such as a watch, until the process quits.
func (l *Loop) Go(work func(context.Context)) {
	l.running.Go(func() {
		_, _ = safely(l.ctx, func(ctx context.Context) (struct{}, error) {
			work(ctx)
			return struct{}{}, nil
		})
	})
}

// Idle reports whether all work of Background and InOrder is done.
func (l *Loop) Idle() bool { return l.pending == 0 }

// Wait gives work that was cancelled a moment to log that.
func (l *Loop) Wait() {
	const grace = 3 * time.Second
	finished := make(chan struct{})
	go func() {
		l.running.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(grace):
	}
}

// Background runs work off the loop, and then done on it.
func Background[Result any](l *Loop, work func(context.Context) (Result, error), done func(Result, error)) {
	l.pending++
	l.running.Go(func() {
		result, err := safely(l.ctx, work)
		l.Post(func() {
			l.pending--
			done(result, err)
		})
	})
}

// InOrder is Background for work that must not overtake earlier work, such as two quick flips of a switch.
func InOrder[Result any](l *Loop, work func(context.Context) (Result, error), done func(Result, error)) {
	previous, finished := l.lastInRow, make(chan struct{})
	l.lastInRow = finished
	l.pending++
	l.running.Go(func() {
		defer close(finished)
		if previous != nil {
			<-previous
		}
		result, err := safely(l.ctx, work)
		l.Post(func() {
			l.pending--
			done(result, err)
		})
	})
}

// Do is InOrder for work that gives only an error.
func (l *Loop) Do(work func(context.Context) error, done func(error)) {
	InOrder(l, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, work(ctx)
	}, func(_ struct{}, err error) { done(err) })
}

// safely turns a panic into an error.
func safely[Result any](ctx context.Context, work func(context.Context) (Result, error)) (result Result, err error) {
	err = safe.Do(func() (err error) {
		result, err = work(ctx)
		return err
	})
	return result, err
}
