package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// UndoName is the tool that the log shows for an undo. No client can call it.
const UndoName = "undo"

// UndoSteps returns the steps that Undo would take, newest first. It asks Backlog nothing.
func (p *Pipeline) UndoSteps(id string) ([]json.RawMessage, error) {
	stored, err := tool.LoadUndo(p.config.Log, id)
	if err != nil {
		return nil, err
	}
	steps, _, _ := stored.Steps()
	return steps, nil
}

// Undo takes back what the call with this id changed, and says what it did and
// what stays. It is for the user's own request, and so shows no dialog. One
// that is cut short goes on where it stopped when it is run again.
func (p *Pipeline) Undo(ctx context.Context, caller Caller, id string) (undone tool.Undone, err error) {
	id = activity.NormalizeID(id)
	stored, err := tool.LoadUndo(p.config.Log, id)
	original, missing := p.config.Log.Find(id)
	if errors.Is(err, activity.ErrNoUndo) && errors.Is(missing, activity.ErrNoEntry) {
		err = tool.BadInput("No call has the id %q. `backlog-mcp log` shows the ids.", text.Shorten(id, 40))
	}
	if err == nil && stored.Space.Demo && stored.Pipeline != p.config.Spaces.DemoID() {
		err = refusal.New(refusal.OtherDemo, "That call changed the demo space in another process's memory, which cannot be reached from here. The demo is fresh again each time a process starts.")
	}
	if err != nil {
		return undone, p.refuse(caller, UndoName, err).Err
	}
	// The steps go by the ids of projects that the call could change, whose keys may since have been renamed.
	stored.Space.OnlyProjects = nil
	caller.Filter, caller.Within = Filter{}, &stored.Space
	undo := func(ctx context.Context, call *tool.Call, _ json.RawMessage) (any, error) {
		call.SetTarget(cmp.Or(original.Target, id))
		if original.Targets != nil {
			call.SetTarget(original.Targets...)
		}
		undone, err = stored.Run(ctx, call, p.config.Undo)
		return result.Text(undone.Summary), err
	}
	answer := p.Run(ctx, caller, tool.Custom(tool.Spec{Name: UndoName}, true, nil, undo), nil)
	return undone, answer.Err
}
