package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// UndoName is the tool that the log shows for an undo. No client can call it.
const UndoName = "undo"

// Undo takes back what the call with this id changed, and says what it did and what stays.
// It is for the user's own request, so it asks for no approval and has no deadline.
func (p *Pipeline) Undo(ctx context.Context, caller Caller, id string) (undone commit.Undone, err error) {
	c := p.newCall(caller, tool.Custom(tool.Spec{Name: UndoName}, true, nil, nil))
	err = safe.Do(func() (err error) {
		undone, err = c.undo(ctx, activity.NormalizeID(id))
		return err
	})
	return undone, c.finish(result.Text(undone.Summary), err).Err
}

func (c *call) undo(ctx context.Context, id string) (none commit.Undone, err error) {
	commits := c.pipeline.config.Commits
	state, err := c.pipeline.stateIfOn()
	if err != nil {
		return none, err
	}
	if err := commits.StopForUndo(ctx, id); err != nil {
		return none, err
	}
	plan, err := commits.PlanUndo(id)
	original, missing := c.pipeline.config.Log.Find(id)
	switch {
	case errors.Is(err, commit.ErrNoUndo) && errors.Is(missing, activity.ErrNoEntry):
		return none, tool.BadInput("No call has the id %q. `backlog-mcp log` shows the ids.", text.Shorten(id, 40))
	case err != nil:
		return none, err
	case plan.Demo != "" && plan.Demo != c.pipeline.config.Spaces.DemoID():
		return none, commit.ErrOtherDemo
	}
	// The changes go by the ids of projects that the call could change, whose keys may since have been renamed.
	plan.Space.OnlyProjects = nil
	c.caller.Filter, c.caller.Within = Filter{}, &plan.Space
	if _, err := c.admit(state, nil); err != nil {
		return none, err
	}
	c.SetTarget(cmp.Or(original.Target, id))
	if original.Targets != nil {
		c.SetTarget(undoneAmong(original.Targets, plan)...)
	}
	c.logErr = c.pipeline.config.Log.Append(c.entry())
	request, err := c.request(tool.Send{})
	if err != nil {
		return none, err
	}
	request.Plan.Undoes = id
	undone, err := commits.Undo(ctx, plan, request)
	if err == nil {
		c.undoes = id
	}
	return undone, err
}

// undoneAmong leaves out the issues that a batch named and never changed.
func undoneAmong(targets []string, plan commit.UndoPlan) []string {
	undone := map[string]bool{}
	for _, step := range plan.Changes {
		undone[step.Key] = true
	}
	kept := slices.DeleteFunc(slices.Clone(targets), func(target string) bool {
		_, isIssue := backlog.IssueKey(target)
		return isIssue && !undone[target]
	})
	if len(kept) == 0 {
		return targets
	}
	return kept
}
