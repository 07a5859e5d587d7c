package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

const (
	// timeForOneWrite must be left for a write to start, since one that is cut off has no known outcome.
	timeForOneWrite = 2 * time.Second
	// batchMargin is kept back from a batch, which may use all its time, so that its report is not late.
	batchMargin = 3 * time.Second
	// graceAfterCancel lets a write that is on its way come back with its outcome.
	graceAfterCancel = 3 * time.Second
	// stillFresh is how old a read may be and still stand for the item's state.
	stillFresh       = time.Second
	parallelVerifies = 8
)

// Change is one planned write: what the user is shown, and how to make it.
type Change struct {
	Action approval.Action
	Kind   string
	// Project is the one that changes, or the zero Project.
	Project backlog.Project
	// Linked are others that the change shows in, whose levels count too.
	Linked []backlog.Project
	// Key names the item in the report, as "APP-3" does. Title joins it in the dialog.
	Key, Title string
	Fields     []approval.Field
	AlwaysAsk  bool
	// Unchanged marks an item that is already as asked. Nothing is sent for it.
	Unchanged bool
	// Notes tell the model what it may not expect.
	Notes []string
	// Verify, if set, fails when the item is no longer as it was shown. It
	// runs after the user has been asked, before the call's first write.
	Verify func(context.Context) error
	// Recheck, if set, fails when the write would overwrite an edit made since
	// the plan. It runs after any wait, just before the write leaves.
	Recheck func(context.Context) error
	// Undo is kept before the write leaves, so that it outlives a kill.
	Undo Undo
	// Apply sends the change, through a session that can write to Project only.
	// If it fails after a part was saved, its Item has the Undo for that part.
	Apply func(context.Context, *backlog.Session) (Item, error)
}

func (c Change) projects() []backlog.Project {
	projects := []backlog.Project{c.Project}
	for _, linked := range c.Linked {
		if !slices.ContainsFunc(projects, func(known backlog.Project) bool { return known.ID == linked.ID }) {
			projects = append(projects, linked)
		}
	}
	return projects
}

// batch is the changes of one Commit on their way out.
type batch struct {
	call  *Call
	asked bool
	// readAt is when the items were last read, until the first write.
	readAt time.Time
}

// Commit is the only way to write: it checks every change against the access
// settings, asks the user once if need be, and applies them one at a time.
// A Report that comes with an error still says what was done.
func (c *Call) Commit(ctx context.Context, changes []Change) (Report, error) {
	if deadline, ok := ctx.Deadline(); ok && len(changes) > 1 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-batchMargin))
		defer cancel()
	}
	asked, err := c.authorize(ctx, changes)
	if err != nil {
		return Report{}, err
	}
	run := batch{call: c, asked: asked, readAt: c.started}
	if asked {
		run.readAt = time.Now()
		if err := verify(ctx, changes); err != nil {
			return Report{}, fmt.Errorf("Nothing was changed. %w", err)
		}
	}
	firstSlot, err := c.reserveUndo(changes)
	if err != nil {
		return Report{}, err
	}

	var report Report
	var firstErr, stop error
	for i, change := range changes {
		item := Item{Key: change.Key, Result: NotTried}
		switch {
		case change.Unchanged:
			item.Result = Unchanged
		case stop == nil:
			item, err = run.apply(ctx, change, firstSlot+i)
			if endsBatch(err) {
				stop, firstErr = err, err
				report.Stopped = whyStopped(err)
			} else if firstErr == nil {
				firstErr = err
			}
		}
		if item.Result == Done || item.Result == Unchanged {
			report.note(change.Notes...)
			report.note(item.Notes...)
		}
		if item.Key == "" && item.Result != Done {
			item.Place, item.Summary = i+1, text.Shorten(change.Title, longestTitle)
		}
		report.Items = append(report.Items, item)
		c.noteChange(change, item)
		if item.Result != NotTried {
			c.Progress(i+1, len(changes))
		}
	}
	return report, firstErr
}

func verify(ctx context.Context, changes []Change) error {
	var group safe.Group
	group.SetLimit(parallelVerifies)
	for _, change := range changes {
		if change.Verify != nil && !change.Unchanged {
			group.Go(func() error { return change.Verify(ctx) })
		}
	}
	return group.Wait()
}

func (b *batch) apply(ctx context.Context, change Change, slot int) (Item, error) {
	if err := b.call.keepUndo(slot, change.Undo); err != nil {
		return Item{Key: change.Key, Result: NotTried}, err
	}
	sending, done := outliveCancel(ctx)
	defer done()
	item, err := change.Apply(sending, b.call.Backlog.WithWrites(func(project backlog.Project) error {
		return b.mayWrite(ctx, change, project)
	}))
	if item.Key == "" {
		item.Key = change.Key
	}
	err = explainDuplicate(err, change.Kind)
	failure, _ := errors.AsType[*backlog.Error](err)
	if item.Undo != nil && b.call.keepUndo(slot, *item.Undo) != nil {
		item.Notes = append(item.Notes, "The record for undo could not be completed.")
	}
	switch {
	case err == nil:
		item.Result = Done
	case failure != nil && failure.MayHaveHappened:
		item.Result, item.Error = Unknown, err.Error()
	case item.Undo != nil:
		item.Result, item.Error = Failed, err.Error()
	case wasHeldBack(err):
		item.Result = NotTried
		b.call.dropUndo(slot)
	default:
		item.Result, item.Error = Failed, err.Error()
		b.call.dropUndo(slot)
	}
	return item, err
}

// explainDuplicate words Backlog's bare message key, as in "error.duplicate : name".
func explainDuplicate(err error, kind string) error {
	if backlog.KindOf(err) != backlog.Rejected {
		return err
	}
	found := regexp.MustCompile(`(?i)error\.[\w.]*duplicate[\w.]*(?: : (\w+))?`).FindStringSubmatch(err.Error())
	if found == nil {
		return err
	}
	field := cmp.Or(found[1], "name")
	return fmt.Errorf("Another %s already has that %s. Choose a different %[2]s, or change the existing one. %w", kind, field, err)
}

// outliveCancel returns a context that ends a little later than a cancelled ctx.
func outliveCancel(ctx context.Context) (context.Context, func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(graceAfterCancel, cancel) })
	release := func() {}
	if deadline, ok := ctx.Deadline(); ok {
		longer, release = context.WithDeadline(longer, deadline)
	}
	return longer, func() { stop(); release(); cancel() }
}

var errNoTime = backlog.Errorf(backlog.Timeout, "The call's time ran out before the change was sent.")

// mayWrite has the last word before a request leaves.
func (b *batch) mayWrite(ctx context.Context, change Change, project backlog.Project) error {
	// An upload's first step belongs to no project.
	if project.ID != 0 && project.ID != change.Project.ID {
		return refusal.New(refusal.ReadOnly, "The item has moved to another project, so it was not changed. Read it again.")
	}
	if project.ID != 0 && change.Recheck != nil && time.Since(b.readAt) > stillFresh {
		if err := change.Recheck(ctx); err != nil {
			return err
		}
	}
	b.readAt = time.Time{}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < timeForOneWrite {
		return errNoTime
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	space, err := b.call.runner.CurrentSpace()
	if err != nil {
		return err
	}
	for _, project := range change.projects() {
		if level := space.Level(project); level < settings.Ask || level == settings.Ask && !b.asked && !b.call.byUser {
			return refusal.New(refusal.ReadOnly, "The user lowered the access level during the call, so the change was not made.")
		}
	}
	return nil
}

// wasHeldBack reports whether an error came before Backlog considered the write.
func wasHeldBack(err error) bool {
	_, refused := errors.AsType[*refusal.Error](err)
	kind := backlog.KindOf(err)
	return refused || kind == backlog.RateLimited || kind == backlog.Timeout || errors.Is(err, context.Canceled)
}

// endsBatch tells a fault of the whole call from one of a single item.
func endsBatch(err error) bool {
	switch backlog.KindOf(err) {
	case backlog.Rejected, backlog.NotFound, backlog.Hidden, backlog.Conflict, backlog.Forbidden, backlog.BadInput:
		return false
	default:
		return err != nil
	}
}

func whyStopped(err error) string {
	why := err.Error()
	if errors.Is(err, context.Canceled) {
		why = "The call was cancelled."
	}
	return why + " Items that are done need no repeat."
}
