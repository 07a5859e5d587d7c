package state

import (
	"context"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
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

	loop  *Loop
	store *proposal.Store
	home  string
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
	changed := make(chan struct{}, 1)
	wake := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	// Each watch wakes it once it is ready. One that fails means that the folder cannot hold proposals either.
	safe.Go(func() { _ = p.store.Watch(ctx, wake) })
	safe.Go(func() { _ = approval.WatchGrants(ctx, p.home, wake) })
	for {
		due := p.read()
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-due:
		}
		time.Sleep(pause)
	}
}

// read runs off the loop. It returns when to read again even if no file changes, which with nothing open is never.
func (p *Proposals) read() (due <-chan time.Time) {
	var waiting, running []*proposal.Proposal
	for _, open := range p.store.Unfinished() {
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
