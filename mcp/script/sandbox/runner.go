package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

const (
	maxChildren = 8
	// spareLifetime spans the pauses of a conversation, and then gives the memory back.
	spareLifetime = 5 * time.Minute
)

// Host answers what a script asks of the parent. Its time is not the script's.
type Host func(ctx context.Context, method string, params json.RawMessage) (any, error)

// Runner starts children, a few at a time. Each does one task and ends.
type Runner struct {
	timeLimit time.Duration
	slots     chan struct{}

	mu sync.Mutex
	// spare is a child that has started and waits for a task, while keepers is above 0.
	spare   *child
	keepers int
}

// NewRunner returns a runner that gives each task so much running time of its own.
func NewRunner(timeLimit time.Duration) *Runner {
	return &Runner{timeLimit: timeLimit, slots: make(chan struct{}, maxChildren)}
}

// Do runs a task in a new child. An error of the script's own making is a *ScriptError.
func (r *Runner) Do(ctx context.Context, task Task, host Host) (_ Outcome, err error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return Outcome{}, fmt.Errorf("%d other scripts were running, so this one never started: %w", maxChildren, ctx.Err())
	}
	first := fromParent{Version: protocolVersion, Task: &task}
	process := r.takeSpare(nil)
	if process != nil && !process.send(first) {
		process.end()
		process = nil
	}
	if process == nil {
		if process, err = start(r.timeLimit); err != nil {
			return Outcome{}, fmt.Errorf("the process for the script did not start: %w. If backlog-mcp was moved or upgraded, restart the AI client", err)
		}
		process.send(first)
	}
	defer process.end()
	defer context.AfterFunc(ctx, process.kill)()
	if task.Run != nil {
		defer func() { go r.startSpare() }()
	}
	return process.serve(ctx, host)
}

// KeepSpare starts the next child after each run, until stop is called.
// Starting a process is most of what a short script costs.
func (r *Runner) KeepSpare() (stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.keepers++
	return func() {
		r.mu.Lock()
		r.keepers--
		r.mu.Unlock()
		r.dropSpare(nil)
	}
}

func (r *Runner) startSpare() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spare != nil || r.keepers == 0 {
		return
	}
	if spare, err := start(r.timeLimit); err == nil {
		r.spare = spare
		spare.expiry = time.AfterFunc(spareLifetime, func() { r.dropSpare(spare) })
	}
}

// takeSpare returns the spare, if there is one and it is the wanted one. nil wants any.
func (r *Runner) takeSpare(wanted *child) *child {
	r.mu.Lock()
	defer r.mu.Unlock()
	spare := r.spare
	if spare == nil || wanted != nil && wanted != spare {
		return nil
	}
	r.spare = nil
	spare.expiry.Stop()
	return spare
}

func (r *Runner) dropSpare(wanted *child) {
	if spare := r.takeSpare(wanted); spare != nil {
		spare.end()
	}
}
