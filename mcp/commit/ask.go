package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
)

const (
	// timeToAnswer is kept back from the wait for approval, so that the call's own answer is not late.
	timeToAnswer = 5 * time.Second
	answerPoll   = 50 * time.Millisecond
)

var (
	errNoApp = refusal.New(refusal.NoApp,
		"Nothing was changed: this custom tool needs the user's approval while it runs, and the backlog-mcp app is not running. "+
			"Ask the user to open it, then retry.")
	errNoAnswer = refusal.New(refusal.NoAnswer,
		"Nothing was changed: this custom tool needs the user's approval while it runs, and they did not answer in time. "+
			"Ask them to watch for it, then retry.")
)

// awaitAnswer returns nil once the user has allowed the proposal. It waits only
// while the app is there to show it. A proposal that is not answered stays.
func (c *Committer) awaitAnswer(ctx context.Context, p *proposal.Proposal) error {
	wait := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		wait, cancel = context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
		defer cancel()
	}
	if p.OutlivesCall() && approval.AppIsRunning(c.Home) {
		c.Proposals.Log(p) // so that the Activity page says that it waits, and not that it runs
	}
	var interrupted error
	for p.State == proposal.Waiting && interrupted == nil && wait.Err() == nil && approval.AppIsRunning(c.Home) {
		select {
		case <-wait.Done():
		case <-time.After(answerPoll):
		}
		_, interrupted = c.accessNow(p.Plan)
		if err := c.Proposals.Refresh(p); err != nil {
			return cannotStore(err)
		}
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return errors.Join(ctx.Err(), c.Proposals.Enter(p, proposal.Stopped, "The call was cancelled."))
	case p.State == proposal.Running:
		return nil
	case p.State != proposal.Waiting:
		return denied(p)
	case !p.OutlivesCall():
		return c.withdraw(p, interrupted)
	case interrupted != nil:
		return fmt.Errorf("%w %w", waiting(p), interrupted)
	}
	return waiting(p)
}

// withdraw ends the proposal of a script that cannot wait any longer.
func (c *Committer) withdraw(p *proposal.Proposal, cause error) error {
	if err := c.Proposals.Enter(p, proposal.Stopped, "The custom tool could not wait."); err != nil {
		return cannotStore(err)
	}
	switch {
	case cause != nil:
		return cause
	case !approval.AppIsRunning(c.Home):
		return errNoApp
	}
	return errNoAnswer
}

// waiting returns the answer to a call whose proposal stays, with what else the model should know of its items.
func waiting(p *proposal.Proposal) error {
	var duplicates, others []string
	for i, item := range p.Report(time.Local).Items {
		duplicates = append(duplicates, p.Changes[i].Duplicates...)
		switch name := cmp.Or(item.Key, item.Summary); {
		case item.Proposal != "":
			others = append(others, fmt.Sprintf("%s (%s in proposal %s)", name, item.Result, item.Proposal))
		case item.Result != change.Waiting:
			others = append(others, fmt.Sprintf("%s (%s)", name, item.Result))
		}
	}
	err := waitingAs(p.ID)
	if len(others) > 0 {
		err = fmt.Errorf("%w Not part of it: %s.", err, listSome(others, ", "))
	}
	if len(duplicates) > 0 {
		err = fmt.Errorf("%w It may duplicate: %s.", err, listSome(duplicates, "; "))
	}
	return err
}

// withEarlierDenial tells a model that proposes again what the user said the last time, which it may never have heard.
func withEarlierDenial(err error, denial *proposal.Proposal) error {
	if denial == nil || refusal.ReasonOf(err) != refusal.Waiting {
		return err
	}
	return fmt.Errorf("%w They denied the same a moment ago. %s", err, strings.TrimSpace(denial.Reason))
}

func waitingAs(id string) error {
	return refusal.New(refusal.Waiting, "Nothing is changed yet: proposal "+id+" is waiting for the user's approval, for up to seven days. "+
		"Tell the user so. It needs no repeat; get_changes tells what became of it.")
}

func denied(p *proposal.Proposal) error {
	message := "The user denied the change, so nothing was changed. Do not retry unless they ask."
	if reason := strings.TrimSpace(p.Reason); p.State == proposal.Denied && reason != "" {
		message += " Their reason: " + reason
	}
	return refusal.New(refusal.Denied, message)
}
