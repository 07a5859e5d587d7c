// Package commit is the only code that writes to Backlog. It checks changes
// against the access settings, stores them, waits for approval where that is
// needed, and makes them one at a time. Built-in tools, scripts, approved
// proposals and undo all take this one way.
package commit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Config is what a Committer is made of.
type Config struct {
	Home      string
	Proposals *proposal.Store
	Spaces    *space.Registry
	// ApplyEffects does what a custom tool left for after its changes. created has the id that each change made.
	ApplyEffects func(ctx context.Context, effects json.RawMessage, created []int64) error
}

// Committer makes the changes of one process. It is safe for concurrent use.
type Committer struct {
	Config
	receipts proposal.Notes[receipt]
	items    proposal.Notes[itemNote]
	// undoSteps has, for a call whose undo was cut short, the steps that are done.
	undoSteps proposal.Notes[[]string]
	// writing holds one token for each space's URL, since Backlog asks for one write at a time.
	writing sync.Map
	// demoLock is held for good, to show other processes that this one's demo space still exists.
	demoLock struct {
		sync.Once
		release func()
	}
}

// New returns a Committer. It touches no file.
func New(config Config) *Committer {
	return &Committer{
		Config:    config,
		receipts:  proposal.NotesOf[receipt](config.Proposals, "receipts"),
		items:     proposal.NotesOf[itemNote](config.Proposals, "items"),
		undoSteps: proposal.NotesOf[[]string](config.Proposals, "undo"),
	}
}

// Request is changes that a running call wants made.
type Request struct {
	// Plan has who asks, in which space, and for what.
	Plan    proposal.Plan
	Session *backlog.Session
	// ReadAt is when the call began to read the values that the changes replace.
	ReadAt time.Time
	// NeedsOutcome marks a script that goes on afterwards. Its changes are made now or never.
	NeedsOutcome bool
	// BeforeAsking, if set, is called before the wait for the user.
	BeforeAsking func()
	Watcher      Watcher
}

// Watcher hears how a run goes. Either function may be nil.
type Watcher struct {
	Progress func(done, total int)
	// Undoable hears whether there is now anything to undo.
	Undoable func(bool)
}

// Commit makes a call's changes, or leaves them waiting or running. A Report that
// comes with an error still says what was done.
func (c *Committer) Commit(ctx context.Context, request Request) (change.Report, error) {
	plan := request.Plan
	if err := change.CheckCount(len(plan.Changes)); err != nil {
		return change.Report{}, err
	}
	served, err := c.authorize(plan)
	if err != nil {
		return change.Report{}, err
	}
	me, err := request.Session.Myself(ctx)
	if err != nil {
		return change.Report{}, err
	}
	plan.At, plan.UserID = time.Now(), me.ID
	if served.Demo {
		plan.Demo = c.ownDemo()
	}
	if request.NeedsOutcome {
		plan.Deadline, _ = ctx.Deadline()
	}
	release, err := c.Proposals.Claim(ctx, plan.ID)
	if err != nil {
		return change.Report{}, cannotStore(err)
	}
	defer release()
	request.Plan = plan
	p, denial, err := c.propose(ctx, request, served)
	if err != nil {
		return change.Report{}, err
	}
	if p.State == proposal.Waiting {
		if request.BeforeAsking != nil {
			request.BeforeAsking()
		}
		if err := c.awaitAnswer(ctx, p); err != nil {
			return change.Report{ID: p.ID}, withEarlierDenial(err, denial)
		}
	}
	run, err := c.newRun(p, request.Session, request.Watcher)
	if err != nil {
		return change.Report{}, err
	}
	if !p.Asked {
		run.trustPlan(request.ReadAt)
	}
	return run.inCall(ctx)
}

// authorize fails unless every change is in a project that may be written to, with or without approval.
func (c *Committer) authorize(plan proposal.Plan) (space.Served, error) {
	served, err := c.accessNow(plan)
	if err != nil {
		return served, err
	}
	for _, planned := range plan.Changes {
		for _, project := range planned.Projects() {
			if err := served.MayChange(project.Backlog()); err != nil {
				return served, err
			}
		}
	}
	return served, nil
}

// accessNow reads the switch and the settings, and returns the lower of the access then and now.
func (c *Committer) accessNow(plan proposal.Plan) (space.Served, error) {
	state, err := c.Spaces.State()
	if err != nil {
		return space.Served{}, err
	}
	if !state.On {
		return space.Served{}, refusal.ErrOff
	}
	served, err := state.Space(plan.Space.URL)
	return served.Narrow(plan.Space), err
}

// propose stores the plan, without what earlier calls have already made or proposed.
// denial is a recent proposal of the same changes that the user denied, or nil.
func (c *Committer) propose(ctx context.Context, request Request, served space.Served) (p, denial *proposal.Proposal, err error) {
	plan := request.Plan
	asks := func(planned change.Change) bool { return asksFirst(served, planned) }
	mayGoAhead := !slices.ContainsFunc(plan.Changes, asks)
	repeats, unlock, err := c.findRepeats(ctx, request, mayGoAhead)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	plan.Changes = repeats.changes
	if err := preview(plan.Changes, repeats.known); err != nil {
		return nil, nil, err
	}
	var pending []change.Change
	for i, planned := range plan.Changes {
		if !planned.DoesNothing() && !repeats.isSettled(i) {
			pending = append(pending, planned)
		}
	}
	start := proposal.Start{State: proposal.Running, Known: repeats.known}
	if slices.ContainsFunc(pending, asks) {
		start.Approved = approval.Granted(c.Home, plan, pending)
		if !start.Approved {
			start.State = proposal.Waiting
		}
	}
	if start.State == proposal.Waiting && !plan.Deadline.IsZero() && !approval.AppIsRunning(c.Home) {
		return nil, nil, errNoApp
	}
	plan.Listed = start.State == proposal.Waiting || len(pending) > 1
	p, err = c.Proposals.Add(plan, start)
	if err == nil {
		err = c.keepReceipts(plan.ID, repeats)
	}
	if err != nil {
		return nil, nil, cannotStore(err)
	}
	return p, repeats.denial, nil
}

func asksFirst(served space.Served, planned change.Change) bool {
	return planned.NeedsApproval() || slices.ContainsFunc(planned.Projects(), func(project change.Project) bool {
		return served.Level(project.Backlog()) == settings.Ask
	})
}

// preview works out each new value that builds on an old one, for the user to see.
// It fails, naming every item, where that cannot be done or a change clashes with what Backlog holds.
func preview(changes []change.Change, known map[int]change.Outcome) error {
	var problems change.Problems
	for i, planned := range changes {
		_, wasSentBefore := known[i]
		if !wasSentBefore {
			problems.Add(planned.Key, planned.Clash)
		}
		changes[i].Edits = slices.Clone(planned.Edits)
		for j, edit := range planned.Edits {
			shown, err := edit.On(edit.Before)
			if err == nil {
				changes[i].Edits[j] = shown
			} else if !wasSentBefore && planned.Clash == nil {
				problems.Add(planned.Key, err)
			}
		}
	}
	return problems.Err(len(changes))
}

func cannotStore(err error) error {
	if backlog.KindOf(err) != "" || refusal.ReasonOf(err) != "" {
		return err
	}
	return refusal.New(refusal.NoLog, fmt.Sprintf(
		"The change was not made, because its record cannot be kept: %v. The user can free some disk space or mend the folder's permissions.", err))
}
