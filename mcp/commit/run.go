package commit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
)

const (
	// batchMargin is kept back from a batch in a call, so that its report is not late.
	batchMargin = 3 * time.Second
	// timeForOneChange bounds a change that is made outside a call. It covers one wait for the rate limit.
	timeForOneChange = 2 * time.Minute
)

var errStopped = refusal.New(refusal.Denied, "The user stopped it, so the rest was not changed. Do not retry unless they ask.")

// run makes the changes of one proposal, whose claim this process holds.
type run struct {
	*Committer
	proposal *proposal.Proposal
	session  *backlog.Session
	client   *backlog.Client
	watcher  Watcher
	// readings has the latest read of each item, by its Ref.
	readings map[string]reading
	// plannedAt is when the plan's Before values were read, if that was in this call.
	plannedAt time.Time
	// lastWrite is when this run's latest write ended.
	lastWrite time.Time
	// firstErr is the error of the first change that failed.
	firstErr error
}

func (c *Committer) newRun(p *proposal.Proposal, session *backlog.Session, watcher Watcher) (*run, error) {
	client, err := c.Spaces.ClientAt(p.Space.URL)
	if watcher.Progress == nil {
		watcher.Progress = func(int, int) {}
	}
	if watcher.Undoable == nil {
		watcher.Undoable = func(bool) {}
	}
	return &run{Committer: c, proposal: p, session: session, client: client, watcher: watcher, readings: map[string]reading{}}, err
}

// inCall makes as much as a call has time for. The rest of a batch goes on in the background.
func (r *run) inCall(ctx context.Context) (change.Report, error) {
	p := r.proposal
	working := ctx
	if deadline, ok := ctx.Deadline(); ok && len(p.Changes) > 1 {
		var cancel context.CancelFunc
		working, cancel = context.WithDeadline(ctx, deadline.Add(-batchMargin))
		defer cancel()
	}
	interrupted := r.makeAll(working)
	cancelled := errors.Is(ctx.Err(), context.Canceled)
	switch {
	case interrupted == nil:
		return r.finish(ctx)
	case !cancelled && p.OutlivesCall() && p.State.IsOpen() && isPassing(interrupted):
		return r.report(ctx), nil
	case !cancelled && p.OutlivesCall() && p.State.IsOpen() && p.Asked:
		held := fmt.Errorf("%w The user allowed proposal %s, and the rest of it is held back until it can be made", interrupted, p.ID)
		return r.reportStopped(ctx, held)
	}
	if err := r.Proposals.Enter(p, proposal.Stopped, whyStopped(interrupted)); err != nil {
		slog.Warn("a stopped batch is not recorded as stopped", "id", p.ID, "cause", err)
	}
	return r.reportStopped(ctx, interrupted)
}

func (r *run) reportStopped(ctx context.Context, cause error) (change.Report, error) {
	report := r.report(ctx)
	report.Stopped = whyStopped(cause) + " Sending the same call again repeats nothing that is done."
	return report, cause
}

// makeAll makes each change that is left. It returns early only for a cause that concerns them all.
func (r *run) makeAll(ctx context.Context) error {
	pending := r.proposal.Pending()
	total := len(r.proposal.Changes)
	for n, index := range pending {
		if err := r.Proposals.Refresh(r.proposal); err != nil {
			return cannotStore(err)
		}
		if r.proposal.State != proposal.Running {
			return errStopped
		}
		limited, cancel := context.WithTimeout(ctx, timeForOneChange)
		err := safe.Do(func() error { return r.makeOne(limited, index) })
		cancel()
		r.watcher.Undoable(r.proposal.CanUndo())
		if r.firstErr == nil && r.proposal.Outcome(index).Error != "" {
			r.firstErr = err
		}
		if err != nil && !r.proposal.Outcome(index).IsSettled() {
			return err
		}
		r.watcher.Progress(total-len(pending)+n+1, total)
	}
	return nil
}

// finish closes a proposal of which nothing is left to try.
func (r *run) finish(ctx context.Context) (change.Report, error) {
	p := r.proposal
	if err := r.Proposals.Enter(p, proposal.Done, ""); err != nil {
		return r.report(ctx), cannotStore(err)
	}
	report := r.report(ctx)
	if p.Undoes != "" {
		return report, r.finishUndo()
	}
	if r.firstErr == nil {
		r.firstErr = firstError(report)
	}
	if r.firstErr != nil {
		return report, r.firstErr
	}
	if id := report.HeldBy(change.Waiting); id != "" {
		return report, waitingAs(id)
	}
	// The journal says Done first, so that a kill here cannot make the effects happen twice.
	isRepeat := report.Count(change.AlreadyDone) > 0 && report.Count(change.Done) == 0
	if p.Effects == nil || p.State != proposal.Done || !report.IsWhole() || isRepeat {
		return report, nil
	}
	created := make([]int64, len(p.Changes))
	for i := range created {
		created[i] = p.Outcome(i).Saved.ID
	}
	return report, r.ApplyEffects(ctx, p.Effects, created)
}

// isPassing reports whether trying again later is likely to help.
func isPassing(err error) bool {
	switch backlog.KindOf(err) {
	case backlog.RateLimited, backlog.Timeout, backlog.Network, backlog.ServerFault:
		return true
	default:
		return errors.Is(err, context.DeadlineExceeded)
	}
}

func whyStopped(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The call was cancelled."
	}
	return err.Error()
}

func (r *run) report(ctx context.Context) change.Report {
	zone := time.Local
	for index := range r.proposal.Changes {
		// Only a repeat's time needs the zone, which may cost a request.
		if r.proposal.Outcome(index).Repeats.IsZero() {
			continue
		}
		if own, err := r.session.Zone(ctx); err == nil {
			zone = own
		}
		break
	}
	return r.proposal.Report(zone)
}
