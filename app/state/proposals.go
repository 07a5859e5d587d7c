package state

import (
	"context"
	"slices"
	"sync"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/proposal"
)

// Proposals is the changes that wait for the user or are being made, and the grants that spare them the question.
type Proposals struct {
	// Waiting and Running are oldest first. They are replaced at each reading, never edited.
	Waiting, Running []*proposal.Proposal
	Grants           []approval.Grant
	// Readings counts how often they were read. It is 0 until the first time.
	Readings int

	// Store may be used off the loop.
	Store *proposal.Store

	loop    *Loop
	log     *activity.Log
	home    string
	changed chan struct{}
	// known caches the open proposals, so that a batch's plan is read only once. Only follow uses it.
	known map[string]*proposal.Proposal

	mu sync.Mutex
	// afterReading holds the callbacks for the next reading that starts.
	afterReading []func()
}

func newProposals(loop *Loop, store *proposal.Store, log *activity.Log, home string) *Proposals {
	return &Proposals{Store: store, loop: loop, log: log, home: home, changed: make(chan struct{}, 1)}
}

// Find returns a proposal that waits or runs, or nil.
func (p *Proposals) Find(id string) *proposal.Proposal {
	for _, open := range slices.Concat(p.Waiting, p.Running) {
		if open.ID == id {
			return open
		}
	}
	return nil
}

// AfterReading has the proposals read afresh, and then calls then on the loop.
func (p *Proposals) AfterReading(then func()) {
	p.mu.Lock()
	p.afterReading = append(p.afterReading, then)
	p.mu.Unlock()
	p.wake()
}

func (p *Proposals) wake() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// RevokeGrants has every change ask again.
func (p *Proposals) RevokeGrants(done func(error)) {
	p.loop.Do(func(context.Context) error { return approval.RevokeGrants(p.home) }, done)
}

// GrantText says what a grant allows.
func GrantText(grant approval.Grant) string {
	where := grant.Project.Key
	if where == "" {
		where = backlog.Host(grant.Space)
	}
	return i18n.T("%s may change %s without asking until %s.", words.Client(grant.Client), where, grant.Until.Local().Format("15:04"))
}

func (p *Proposals) follow(ctx context.Context) {
	const pause = 100 * time.Millisecond // lets a batch's many changes gather into one reading
	// Each watch calls wake once it is ready. If a watch fails, the folder cannot hold proposals either.
	safe.Go(func() { _ = p.Store.Watch(ctx, p.wake) })
	safe.Go(func() { _ = approval.WatchGrants(ctx, p.home, p.wake) })
	for {
		due := p.read()
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
		case <-due:
		}
		time.Sleep(pause)
	}
}

// read runs off the loop. due fires when to read again even if no file changes. It is nil if nothing is open.
func (p *Proposals) read() (due <-chan time.Time) {
	p.mu.Lock()
	waitingForIt := p.afterReading
	p.afterReading = nil
	p.mu.Unlock()

	var waiting, running []*proposal.Proposal
	for _, open := range p.unfinished() {
		switch {
		case open.State == proposal.Waiting:
			waiting = append(waiting, open)
		case open.Listed:
			running = append(running, open)
		}
	}
	grants := approval.Grants(p.home)
	p.loop.Post(func() {
		p.Waiting, p.Running, p.Grants = waiting, running, grants
		p.Readings++
		for _, then := range waitingForIt {
			then()
		}
	})

	// Things run out by the wall clock, and a timer stands still while a laptop sleeps.
	next := time.Minute
	for _, open := range waiting {
		if !open.Deadline.IsZero() {
			next = min(next, time.Until(open.Deadline))
		}
	}
	for _, grant := range grants {
		next = min(next, time.Until(grant.Until))
	}
	switch {
	case len(running) > 0:
		return time.After(time.Second)
	case len(waiting)+len(grants) > 0:
		return time.After(max(next, time.Second))
	}
	return nil
}

// unfinished returns copies of the open proposals, oldest first.
func (p *Proposals) unfinished() (copies []*proposal.Proposal) {
	earlier := p.known
	p.known = map[string]*proposal.Proposal{}
	for _, id := range p.Store.OpenIDs() {
		var err error
		open := earlier[id]
		if open == nil {
			open, err = p.Store.Get(id)
		} else {
			err = p.Store.Refresh(open)
		}
		if err == nil && open.State.IsOpen() {
			p.known[id] = open
			copies = append(copies, open.Clone())
		}
	}
	slices.SortFunc(copies, func(a, b *proposal.Proposal) int { return a.At.Compare(b.At) })
	return copies
}
