package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

// The time that is kept back from the approval, so that a late yes can still be carried out.
const (
	timeToApply     = 5 * time.Second
	timeForEachItem = 300 * time.Millisecond
	mostTimeToApply = 20 * time.Second
)

// MayAsk fails when no app is running that could show an approval dialog.
func (c *Call) MayAsk() error {
	if approval.Running(c.Folders.Home) {
		return nil
	}
	return notApproved(approval.ErrNoApp)
}

// authorize reports whether the user was asked, and fails unless every change may be made.
func (c *Call) authorize(ctx context.Context, changes []Change) (asked bool, err error) {
	space, err := c.runner.CurrentSpace()
	if err != nil {
		return false, err
	}
	request := approval.Request{ID: c.ID, Client: c.Client, Tool: c.tool.Name, Space: space.URL, Demo: space.Demo}
	for _, change := range changes {
		for _, project := range change.projects() {
			if err := c.mayChange(space, project); err != nil {
				return false, err
			}
			if !change.Unchanged {
				shown := change.shownIn(project)
				asked = asked || space.Level(project) == settings.Ask || shown.AlwaysAsk
				request.Changes = append(request.Changes, shown)
			}
		}
	}
	if c.runner.LogErr() != nil && len(request.Changes) > 0 {
		return false, refusal.New(refusal.NoLog, fmt.Sprintf("Nothing was changed, because the activity log cannot be written: %v. The user can free some disk space or mend the folder's permissions.", c.runner.LogErr()))
	}
	if !asked || c.byUser {
		return false, nil
	}
	if deadline, ok := ctx.Deadline(); ok {
		request.Deadline = deadline.Add(-min(timeToApply+time.Duration(len(changes))*timeForEachItem, mostTimeToApply))
	}
	err = approval.Ask(ctx, c.Folders.Home, request)
	if _, stopped := c.runner.CurrentSpace(); err != nil && stopped != nil { // switching off closes the dialog
		return true, stopped
	}
	return true, notApproved(err)
}

func (c Change) shownIn(project backlog.Project) approval.Change {
	return approval.Change{
		Action: c.Action, Kind: c.Kind, ProjectID: project.ID, Project: project.Key,
		Target: strings.TrimSpace(c.Key + " " + c.Title), Fields: c.Fields, AlwaysAsk: c.AlwaysAsk || c.Action == approval.Delete,
	}
}

func notApproved(err error) error {
	switch {
	case errors.Is(err, approval.ErrDenied):
		return refusal.New(refusal.Denied, "The user denied the change, so nothing was changed. Do not retry unless they ask.")
	case errors.Is(err, approval.ErrNoApp):
		return refusal.New(refusal.NoApp, "Nothing was changed: this needs the user's approval, and the backlog-mcp desktop app is not running. Ask the user to open it, then retry.")
	case errors.Is(err, approval.ErrNoAnswer):
		return refusal.New(refusal.NoAnswer, "Nothing was changed: the user did not answer the approval dialog in time. Ask them to watch for it, then retry.")
	case err != nil:
		return fmt.Errorf("Nothing was changed: %w", err)
	}
	return nil
}
