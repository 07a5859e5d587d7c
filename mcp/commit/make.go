package commit

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
)

// attempt is one change on its way to Backlog, while it has the item's turn.
type attempt struct {
	*run
	index int
	// change has real ids in place of those of issues that the proposal creates.
	change change.Change
	// targetIsNew marks an item that the proposal itself created. Its values are not checked for conflicts.
	targetIsNew bool
	outcome     change.Outcome
	// leaveBy is the latest that a write may be sent without reading the item again. It is zero if the write needs no read.
	leaveBy time.Time
	writer  record.Writer
}

// makeOne makes the change at an index, and records what became of it.
// An outcome that stays unsettled means that the change can be tried again later.
func (r *run) makeOne(ctx context.Context, index int) error {
	a := &attempt{run: r, index: index, outcome: r.proposal.Outcome(index)}
	a.writer = record.NewWriter(r.client.Sender(r.session, func(project backlog.Project) error { return a.mayLeave(ctx, project) }))
	if err := a.fillInNewIssues(); err != nil {
		return a.conclude(err)
	}
	if err := a.mayWrite(); err != nil {
		return err
	}
	endTurn, err := r.takeTurn(ctx, a.change.Target)
	if err != nil {
		return err
	}
	defer endTurn()
	return a.conclude(a.steps(ctx))
}

func (a *attempt) steps(ctx context.Context) error {
	if a.outcome.Result == change.Unknown && !a.outcome.WasSaved() {
		if err := a.lookForEarlierWrite(ctx); err != nil {
			return err
		}
	}
	if !a.outcome.WasSaved() && a.change.Saves() {
		if err := a.save(ctx); err != nil {
			return err
		}
	}
	if err := a.link(ctx); err != nil {
		return err
	}
	return a.withdrawComment(ctx)
}

func (a *attempt) fillInNewIssues() (err error) {
	planned := a.proposal.Changes[a.index]
	_, a.targetIsNew = change.CreatorOf(planned.Target.ID)
	a.change = a.proposal.Made(a.index)
	planned.WithIssueIDs(func(creator int) int64 {
		if !a.proposal.Outcome(creator).WasSaved() {
			err = backlog.Errorf(backlog.Conflict, "It needs the new issue %q, which was not created.", a.proposal.Changes[creator].Title)
		}
		return 0
	})
	return err
}

// conclude records the outcome of the steps, which ended with err.
func (a *attempt) conclude(err error) error {
	o := &a.outcome
	madeSomething := o.WasSaved() && !a.change.AsAsked || len(o.Links) > 0
	switch {
	case mayHaveHappened(err):
		o.Result = change.Unknown
		if o.WasSaved() {
			err = fmt.Errorf("%s is saved. %w", a.name(), err)
		}
	case err != nil && !change.IsAboutItem(err):
		// What is saved so far is in the outcome, so a later attempt goes on from there.
		if o.Result == change.Unknown && o.At.IsZero() && !o.WasSaved() {
			o.Result = change.NotTried
		}
		// A try that got nowhere leaves no line, so that the journal shows how long the batch has stood still.
		if reflect.DeepEqual(*o, a.proposal.Outcome(a.index)) {
			return err
		}
		return errors.Join(err, a.record())
	case err != nil && madeSomething:
		o.Result = change.Partial
		err = fmt.Errorf("%s is saved and needs no repeat, but not all that goes with it. %w", a.name(), err)
	case err != nil:
		o.Result = change.Failed
	case len(o.NotSaved) > 0:
		o.Result = change.Partial
		err = notSaved(o.NotSaved, "The rest is saved and needs no repeat.")
	case o.Result == change.AlreadyDone, !madeSomething && !o.Repeats.IsZero():
		o.Result = change.AlreadyDone
	case madeSomething:
		o.Result = change.Done
	default:
		o.Result = change.Unchanged
	}
	if err != nil {
		o.Error = err.Error()
	}
	if recordErr := a.record(); recordErr != nil && err == nil {
		return fmt.Errorf("%s was changed, and needs no repeat. %w", a.name(), recordErr)
	}
	return err
}

func (a *attempt) name() string {
	for _, name := range []string{a.outcome.Key, a.change.Key} {
		if name != "" {
			return name
		}
	}
	return "The " + kindWords(a.change.Target.Kind)
}

func kindWords(kind record.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }

func (a *attempt) record() error { return a.Proposals.SetOutcome(a.proposal, a.index, a.outcome) }

// recordAsSent is called before a write leaves, so that a kill cannot hide it from undo or from the next attempt.
func (a *attempt) recordAsSent() error {
	a.outcome.Result = change.Unknown
	if err := a.record(); err != nil {
		return cannotStore(err)
	}
	a.watcher.Undoable(a.proposal.CanUndo())
	return nil
}

// link adds and removes related issues, each by a request of its own.
func (a *attempt) link(ctx context.Context) error {
	wanted := slices.DeleteFunc(slices.Clone(a.change.Links), func(link change.Link) bool { return link.AsAsked })
	if len(wanted) == 0 {
		return nil
	}
	issueID := max(a.change.Target.ID, a.outcome.Saved.ID)
	related, err := a.session.RelatedIssues(ctx, strconv.FormatInt(issueID, 10))
	if err != nil {
		return err
	}
	for _, link := range wanted {
		if slices.Contains(backlog.IDs(related), link.Issue.ID) == link.Add {
			continue
		}
		before := a.outcome.Links
		a.outcome.Links = append(slices.Clip(before), link)
		if err := a.recordAsSent(); err != nil {
			return err
		}
		err := whileSending(ctx, func(ctx context.Context) error { return a.writer.Link(ctx, issueID, link.Issue.ID, link.Add) })
		if err != nil && !mayHaveHappened(err) {
			a.outcome.Links = before
		}
		if err != nil {
			return fmt.Errorf("The link to %s: %w", link.Issue.Name, err)
		}
	}
	return nil
}

func mayHaveHappened(err error) bool {
	failure, ok := errors.AsType[*backlog.Error](err)
	return ok && failure.MayHaveHappened
}
