package commit

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
)

const (
	// headStart lets a new server answer its client's handshake first.
	headStart = 250 * time.Millisecond
	// claimPoll is how soon a batch is taken over from a process that has ended, or goes on after being held back.
	claimPoll = time.Second
	// keyRetry spares the keychain and Backlog while a proposal's key is not at hand.
	keyRetry = time.Minute
	// longestBackoff is the longest pause after a fault that is likely to pass.
	longestBackoff = 30 * time.Second
)

// ErrNotHere means that this process cannot make a proposal, though another may.
var ErrNotHere = errors.New("it can be made only with the key of the user who proposed it, which this process does not hold")

// Serve makes allowed proposals and the rest of long batches, until ctx ends. It does nothing while there are none.
func (c *Committer) Serve(ctx context.Context) {
	if pause(ctx, headStart) != nil {
		return
	}
	c.Proposals.Prune()
	changed := make(chan struct{}, 1)
	wake := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	var running safe.Group
	defer func() { _ = running.Wait() }()
	running.Go(func() error {
		if err := c.Proposals.Watch(ctx, wake); err != nil {
			slog.Warn("allowed proposals wait for another process", "cause", err)
		}
		return nil
	})
	var attended sync.Map
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-hourly.C:
			c.Proposals.Prune()
		}
		for _, id := range c.Proposals.OpenIDs() {
			if _, busy := attended.Load(id); busy || c.Proposals.StateOf(id) != proposal.Running {
				continue
			}
			attended.Store(id, true)
			running.Go(func() error {
				c.attend(ctx, id)
				attended.Delete(id)
				wake()
				return nil
			})
		}
	}
}

// attend keeps trying to make a proposal until it no longer runs. Another process may make it instead.
func (c *Committer) attend(ctx context.Context, id string) {
	for ctx.Err() == nil && c.Proposals.StateOf(id) == proposal.Running {
		wait := claimPoll
		err := c.carryOn(ctx, id, Watcher{})
		if err != nil && refusal.ReasonOf(err) == "" && !errors.Is(err, errClaimed) {
			wait = keyRetry
		}
		if err != nil {
			_ = pause(ctx, wait)
		}
	}
}

var errClaimed = errors.New("another process is making it")

// carryOn makes the rest of a running proposal, through rate limits and passing faults.
// It returns nil once the proposal no longer runs.
func (c *Committer) carryOn(ctx context.Context, id string, watcher Watcher) error {
	release, claimed := c.Proposals.TryClaim(id)
	if !claimed {
		return errClaimed
	}
	defer release()
	p, err := c.Proposals.Get(id)
	if err != nil || p.State != proposal.Running {
		return err
	}
	if !p.OutlivesCall() {
		return c.Proposals.Enter(p, proposal.Stopped, "Its call has ended.")
	}
	// A process whose environment narrows the access leaves the proposal to the others.
	if pending := p.Pending(); len(pending) > 0 {
		if err := c.mayMake(p, pending[0]); err != nil {
			return err
		}
	}
	session, err := c.sessionFor(ctx, p.Plan)
	if err != nil {
		return err
	}
	r, err := c.newRun(p, session, watcher)
	if err != nil {
		return err
	}
	err = r.toTheEnd(ctx)
	if p.State != proposal.Running {
		c.Proposals.Log(p)
		return nil
	}
	return err
}

// toTheEnd makes every change that is left, with no call's deadline to keep.
func (r *run) toTheEnd(ctx context.Context) error {
	for backoff := time.Second; ; backoff = min(2*backoff, longestBackoff) {
		err := r.makeAll(ctx)
		switch {
		case err == nil:
			_, err = r.finish(ctx)
			return err
		case errors.Is(err, errNowAsks):
			return r.Proposals.Enter(r.proposal, proposal.Waiting, "")
		case !isPassing(err) || pause(ctx, backoff) != nil:
			return err
		}
	}
}

// sessionFor returns a session for stored changes, if this process holds the key of the user who proposed them.
func (c *Committer) sessionFor(ctx context.Context, plan proposal.Plan) (*backlog.Session, error) {
	served, err := c.accessNow(plan)
	if err != nil {
		return nil, err
	}
	if !c.servesDemoOf(plan) {
		return nil, ErrNotHere
	}
	client, err := c.Spaces.ClientAt(served.URL)
	if err != nil {
		return nil, err
	}
	guard := served.Guard()
	guard.MaySend = func() error {
		_, err := c.accessNow(plan)
		return err
	}
	session := client.Session(guard)
	ctx, cancel := context.WithTimeout(ctx, timeForOneChange)
	defer cancel()
	me, err := session.Myself(ctx)
	if err == nil && me.ID != plan.UserID {
		err = ErrNotHere
	}
	return session, err
}

// ownDemo returns the name of this process's demo space.
func (c *Committer) ownDemo() string {
	name := c.Spaces.DemoID()
	c.demoLock.Do(func() { c.demoLock.release, _ = c.items.TryLock("demo " + name) })
	return name
}

// servesDemoOf is false only for a plan in the demo space of another process that still runs.
// Once that process has ended, any demo space will do, since all start with the same data.
func (c *Committer) servesDemoOf(plan proposal.Plan) bool {
	if plan.Demo == "" || plan.Demo == c.Spaces.DemoID() {
		return true
	}
	release, ended := c.items.TryLock("demo " + plan.Demo)
	if ended {
		release()
	}
	return ended
}

// Finish waits until a running proposal is over, and makes it if no other process does.
// It is for a command, so cancelling ctx stops the proposal for good.
func (c *Committer) Finish(ctx context.Context, id string, progress func(done, total int)) (change.Report, error) {
	p, err := c.Proposals.Get(id)
	if err != nil {
		return change.Report{}, err
	}
	for err == nil && p.State == proposal.Running {
		err = c.carryOn(ctx, id, Watcher{Progress: progress})
		if errors.Is(err, errClaimed) {
			progress(p.Counts())
			err = pause(ctx, 4*answerPoll)
		}
		if ctx.Err() != nil {
			err = ctx.Err()
			_ = c.Proposals.Stop(p) // It fails only if the proposal has just ended by itself.
		}
		err = errors.Join(err, c.Proposals.Refresh(p))
	}
	report := p.Report(time.Local)
	if err != nil && report.Stopped == "" {
		report.Stopped = err.Error()
	}
	if err == nil && p.State == proposal.Stopped {
		err = errStopped
	}
	if err == nil {
		err = firstError(report)
	}
	return report, err
}

func firstError(report change.Report) error {
	for _, item := range report.Items {
		if item.Error != "" {
			return errors.New(item.Error)
		}
	}
	return nil
}
