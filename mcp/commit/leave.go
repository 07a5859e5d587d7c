package commit

import (
	"context"
	"errors"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

const (
	// timeForOneWrite must be left for a write to start, since one that is cut off has no known outcome.
	timeForOneWrite = 2 * time.Second
	// graceAfterCancel lets a write that is on its way come back with its outcome.
	graceAfterCancel = 3 * time.Second
)

var (
	errLowered   = refusal.New(refusal.ReadOnly, "The user lowered the access level, so the change was not made.")
	errNowAsks   = refusal.New(refusal.ReadOnly, "The user lowered the access level to ask, so the change was not made.")
	errStaleRead = errors.New("the item was read too long ago")
)

// mayLeave is asked by the API client just before each write leaves, after any wait
// for the rate limit. project is the one that the request itself would change.
func (a *attempt) mayLeave(ctx context.Context, project backlog.Project) error {
	// An upload's first step belongs to no project.
	if project.ID != 0 && project.ID != a.change.Project.ID {
		return backlog.Errorf(backlog.Conflict, "The item has moved to another project, so it was not changed. Read it again.")
	}
	deadline, limited := ctx.Deadline()
	if ctx.Err() != nil || limited && time.Until(deadline) < timeForOneWrite {
		return notInTime(ctx)
	}
	if !a.leaveBy.IsZero() && time.Now().After(a.leaveBy) {
		return errStaleRead
	}
	return a.mayWrite()
}

// mayWrite checks the proposal's state, the switch and the access levels as they are at this moment.
func (a *attempt) mayWrite() error {
	if err := a.Proposals.Refresh(a.proposal); err != nil {
		return cannotStore(err)
	}
	if a.proposal.State != proposal.Running {
		return errStopped
	}
	return a.mayMake(a.proposal, a.index)
}

func (c *Committer) mayMake(p *proposal.Proposal, index int) error {
	served, err := c.accessNow(p.Plan)
	if err != nil {
		return err
	}
	for _, project := range p.Changes[index].Projects() {
		level := served.Level(project.Backlog())
		if level < settings.Ask {
			return errLowered
		}
		if level == settings.Ask && !p.Approved {
			return errNowAsks
		}
	}
	return nil
}

// whileSending runs a write with a context that ends a little later than a cancelled ctx.
func whileSending(ctx context.Context, send func(context.Context) error) error {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(graceAfterCancel, cancel) })
	defer stop()
	if deadline, ok := ctx.Deadline(); ok {
		var release context.CancelFunc
		longer, release = context.WithDeadline(longer, deadline)
		defer release()
	}
	return send(longer)
}
