package worker

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// spareLifetime spans the pauses of a user's conversation, and then gives the memory back.
const spareLifetime = 5 * time.Minute

// Program is a kind of child. Each child holds one conversation and ends.
type Program struct {
	name  string
	slots chan struct{}

	mu sync.Mutex
	// spare is a child that has started and waits for work.
	spare       *Child
	spareExpiry *time.Timer
	// keepers counts the callers of KeepSpare that have not stopped.
	keepers int
}

// NewProgram declares what a child runs, and how many may run at once. Call it
// for a package-level variable, so that the child knows the program too.
//
// Give the program a new name whenever its messages change. A parent whose file
// was upgraded while it ran then gets ErrUpgraded, and never a misread message.
func NewProgram(name string, maxAtOnce int, main func(*Parent)) *Program {
	programs[name] = main
	return &Program{name: name, slots: make(chan struct{}, maxAtOnce)}
}

// Run starts a child and lets talk converse with it. The child is ended when talk returns, or ctx ends.
func (p *Program) Run(ctx context.Context, limits Limits, talk func(*Child) error) error {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return fmt.Errorf("%d other workers were busy, so this one never started: %w", cap(p.slots), ctx.Err())
	}
	child, err := p.start(ctx, limits)
	if err != nil {
		return fmt.Errorf("the worker process did not start: %w. If backlog-mcp was moved or upgraded, restart the AI client", err)
	}
	defer child.end()
	stopWatching := context.AfterFunc(ctx, child.kill)
	defer stopWatching()
	return talk(child)
}

func (p *Program) start(ctx context.Context, limits Limits) (*Child, error) {
	if spare := p.takeSpare(); spare != nil {
		if spare.begin(ctx, limits) == nil {
			return spare, nil
		}
		spare.end()
	}
	child, err := launch(p.name)
	if err != nil {
		return nil, err
	}
	// If it has already gone, the first Receive says why.
	_ = child.begin(ctx, limits)
	return child, nil
}

// KeepSpare makes StartSpare work until stop is called. Only a process that stays up gains from it.
func (p *Program) KeepSpare() (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.keepers++
	return func() {
		p.mu.Lock()
		p.keepers--
		p.mu.Unlock()
		p.dropSpare()
	}
}

// StartSpare starts the next Run's child ahead of time, since starting a process is most of what short work costs.
func (p *Program) StartSpare() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spare != nil || p.keepers == 0 {
		return
	}
	spare, err := launch(p.name)
	if err != nil {
		// The next Run tries again, and reports it.
		return
	}
	p.spare = spare
	p.spareExpiry = time.AfterFunc(spareLifetime, p.dropSpare)
}

func (p *Program) takeSpare() *Child {
	p.mu.Lock()
	defer p.mu.Unlock()
	spare := p.spare
	if spare != nil {
		p.spare = nil
		p.spareExpiry.Stop()
	}
	return spare
}

func (p *Program) dropSpare() {
	if spare := p.takeSpare(); spare != nil {
		spare.end()
	}
}
