package tool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/settings"
)

// timeToApply is kept back from the approval, so that a late yes can still be carried out.
const timeToApply = 5 * time.Second

// Change is one planned write: what the user is shown, and how to make it.
type Change struct {
	Action approval.Action
	Kind   string
	// Project is the one that changes, or the zero Project.
	Project backlog.Project
	// Key names the item in the report, as "APP-3" does. Title joins it in the dialog.
	Key, Title string
	Fields     []approval.Field
	AlwaysAsk  bool
	// Unchanged marks an item that is already as asked. Nothing is sent for it.
	Unchanged bool
	// Verify, if set, fails when the item is no longer as it was shown. It
	// runs after the user has been asked.
	Verify func(context.Context) error
	// Apply sends the change, through a session that can write to Project only.
	Apply func(context.Context, *backlog.Session) (Item, error)
}

// What became of an item.
const (
	Done      = "done"
	Unchanged = "unchanged"
	Failed    = "failed"
	NotTried  = "not tried"
)

// Item is one line of a Report. Commit fills in Result and Error.
type Item struct {
	Key    string `json:"key,omitempty"`
	URL    string `json:"url,omitempty"`
	Result string `json:"result"`
	Error  string `json:"error,omitempty"`
}

// Report is what became of each change, in order.
type Report struct {
	Items []Item `json:"items"`
}

// Commit is the only way to write: it checks every change against the access
// settings, asks the user once if need be, and applies them one at a time.
func (c *Call) Commit(ctx context.Context, changes []Change) (Report, error) {
	asked, err := c.authorize(ctx, changes)
	if err != nil {
		return Report{}, err
	}
	if asked {
		for _, change := range changes {
			if change.Verify == nil || change.Unchanged {
				continue
			}
			if err := change.Verify(ctx); err != nil {
				return Report{}, err
			}
		}
	}
	var report Report
	var firstErr, stop error
	for i, change := range changes {
		item := Item{Key: change.Key, Result: Unchanged}
		switch {
		case change.Unchanged:
		case stop != nil:
			item.Result = NotTried
		default:
			item, err = c.apply(ctx, change, asked)
			if firstErr == nil {
				firstErr = err
			}
			if endsBatch(err) {
				stop = err
			}
			c.Progress(i+1, len(changes))
		}
		report.Items = append(report.Items, item)
	}
	return report, firstErr
}

func (c *Call) apply(ctx context.Context, change Change, asked bool) (Item, error) {
	item, err := change.Apply(ctx, c.Backlog.WithWrites(func(project backlog.Project) error {
		// An upload's first step belongs to no project.
		if project.ID != 0 && project.ID != change.Project.ID {
			return refuse("read_only", "The item has moved to another project, so nothing was changed. Read it again.")
		}
		space, err := c.currentSpace()
		if err != nil {
			return err
		}
		if level := space.Level(change.Project); level < settings.Ask || level == settings.Ask && !asked {
			return refuse("read_only", "The user lowered the access level during the call, so this change was not made.")
		}
		return nil
	}))
	if item.Key == "" {
		item.Key = change.Key
	}
	item.Result = Done
	if err != nil {
		item.Result, item.Error = Failed, err.Error()
	}
	return item, err
}

// endsBatch tells a fault of the whole call from one of a single item.
func endsBatch(err error) bool {
	switch backlog.KindOf(err) {
	case backlog.Rejected, backlog.NotFound, backlog.Conflict, backlog.Forbidden, backlog.BadInput:
		return false
	default:
		return err != nil
	}
}

// authorize reports whether the user was asked, and fails unless every change may be made.
func (c *Call) authorize(ctx context.Context, changes []Change) (asked bool, err error) {
	if !c.tool.Writes {
		return false, refuse("read_only", c.tool.Name+" declares readOnlyHint, so it cannot change anything.")
	}
	space, err := c.currentSpace()
	if err != nil {
		return false, err
	}
	request := approval.Request{ID: c.ID, Client: c.Caller.Client, Tool: c.tool.Name, Space: space.URL, Demo: space.Demo}
	for _, change := range changes {
		level := space.Level(change.Project)
		if level < settings.Ask {
			if change.Project.ID == 0 {
				return false, readOnly("The space")
			}
			return false, readOnly("Project " + change.Project.Key)
		}
		if change.Unchanged {
			continue
		}
		alwaysAsk := change.AlwaysAsk || change.Action == approval.Delete
		asked = asked || level == settings.Ask || alwaysAsk
		request.Changes = append(request.Changes, approval.Change{
			Action: change.Action, Kind: change.Kind, ProjectID: change.Project.ID, Project: change.Project.Key,
			Target: change.Key + " " + change.Title, Fields: change.Fields, AlwaysAsk: alwaysAsk,
		})
	}
	if c.logErr != nil && len(request.Changes) > 0 {
		return false, refuse("no_log", fmt.Sprintf("Nothing was changed, because the activity log cannot be written: %v. The user can free some disk space or mend the folder's permissions.", c.logErr))
	}
	if !asked {
		return false, nil
	}
	if deadline, ok := ctx.Deadline(); ok {
		request.Deadline = deadline.Add(-timeToApply)
	}
	return true, notApproved(approval.Ask(ctx, c.pipeline.config.Store.Home(), request))
}

func notApproved(err error) error {
	switch {
	case errors.Is(err, approval.ErrDenied):
		return &Refusal{activity.Denied, "denied", "The user denied the change, so nothing was changed. Do not retry unless they ask."}
	case errors.Is(err, approval.ErrNoApp):
		return &Refusal{activity.Denied, "no_app", "Nothing was changed: this needs the user's approval, and the backlog-mcp app is not running. Ask the user to open it, then retry."}
	case errors.Is(err, approval.ErrNoAnswer):
		return &Refusal{activity.Denied, "no_answer", "Nothing was changed: the user did not answer the approval dialog in time. Ask them to watch for it, then retry."}
	case err != nil:
		return fmt.Errorf("nothing was changed: %w", err)
	}
	return nil
}
