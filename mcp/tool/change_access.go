package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/settings"
)

// The time that is kept back from the approval, so that a late yes can still be carried out.
const (
	timeToApply     = 5 * time.Second
	timeForEachItem = 300 * time.Millisecond
	mostTimeToApply = 20 * time.Second
)

// MayChange fails unless the call may write to a project, or to the space for
// the zero Project. Plans call it before they look at anything else.
func (c *Call) MayChange(project backlog.Project) error { return c.mayChange(c.Space, project) }

func (c *Call) mayChange(space ActiveSpace, project backlog.Project) error {
	switch {
	case !c.tool.Writes:
		return refuse("read_only", c.tool.Name+" declares readOnlyHint, so it cannot change anything.")
	case space.Level(project) >= settings.Ask:
		return nil
	case project.ID == 0:
		return readOnly("The space")
	case space.Level(project) == settings.Hidden:
		return refuse("hidden", "The user changed the access settings during the call, so nothing was changed.")
	}
	return readOnly("Project " + project.Key)
}

// MayUseKey fails for a project key that this server would not show.
func (c *Call) MayUseKey(key string) error {
	if only := c.Space.OnlyProjects; key != "" && len(only) > 0 && !slices.Contains(only, key) {
		return refuse("hidden", fmt.Sprintf("Nothing was changed: %s limits this server to %s, so no project can be given the key %s. The user can add the key to that list.",
			settings.ProjectsVariable, strings.Join(only, ", "), key))
	}
	return nil
}

// MayAsk fails when no app is running that could show an approval dialog.
func (c *Call) MayAsk() error {
	if approval.Running(c.pipeline.config.Store.Home()) {
		return nil
	}
	return notApproved(approval.ErrNoApp)
}

// authorize reports whether the user was asked, and fails unless every change may be made.
func (c *Call) authorize(ctx context.Context, changes []Change) (asked bool, err error) {
	space, err := c.currentSpace()
	if err != nil {
		return false, err
	}
	request := approval.Request{ID: c.ID, Client: c.Caller.Client, Tool: c.tool.Name, Space: space.URL, Demo: space.Demo}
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
	if c.logErr != nil && len(request.Changes) > 0 {
		return false, refuse("no_log", fmt.Sprintf("Nothing was changed, because the activity log cannot be written: %v. The user can free some disk space or mend the folder's permissions.", c.logErr))
	}
	if !asked || c.byUser {
		return false, nil
	}
	if deadline, ok := ctx.Deadline(); ok {
		request.Deadline = deadline.Add(-min(timeToApply+time.Duration(len(changes))*timeForEachItem, mostTimeToApply))
	}
	err = approval.Ask(ctx, c.pipeline.config.Store.Home(), request)
	if _, stopped := c.currentSpace(); err != nil && stopped != nil { // switching off closes the dialog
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
		return &RefusalError{activity.Denied, "denied", "The user denied the change, so nothing was changed. Do not retry unless they ask."}
	case errors.Is(err, approval.ErrNoApp):
		return &RefusalError{activity.Denied, "no_app", "Nothing was changed: this needs the user's approval, and the backlog-mcp desktop app is not running. Ask the user to open it, then retry. " +
			"The headless build has no app: there the user can allow changes with `backlog-mcp access` or " + settings.AccessVariable + ", and files with `backlog-mcp uploads add FOLDER`, but has to delete things in Backlog itself."}
	case errors.Is(err, approval.ErrNoAnswer):
		return &RefusalError{activity.Denied, "no_answer", "Nothing was changed: the user did not answer the approval dialog in time. Ask them to watch for it, then retry."}
	case err != nil:
		return fmt.Errorf("Nothing was changed: %w", err)
	}
	return nil
}
