package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// write plans a built-in tool's changes and has them made.
func (c *call) write(ctx context.Context, bound tool.Bound) (any, error) {
	c.Backlog.PrefetchMyself(ctx)
	changes, err := bound.Plan(ctx, c.Call)
	if err != nil {
		return nil, err
	}
	return c.Commit(ctx, tool.Send{Changes: changes, ReadAt: c.started})
}

// Commit implements tool.ScriptHost. A built-in tool's changes come the same way.
func (c *call) Commit(ctx context.Context, send tool.Send) (change.Report, error) {
	if !c.tool.Writes {
		return change.Report{}, tool.DeclaredReadOnly(c.tool.Name)
	}
	request, err := c.request(send)
	if err != nil {
		return change.Report{}, err
	}
	report, err := c.pipeline.config.Commits.Commit(ctx, request)
	if report.ID != "" {
		c.stored++
	}
	for i, planned := range send.Changes {
		var item change.Item
		if i < len(report.Items) {
			item = report.Items[i]
		}
		c.NoteChange(planned, item)
		if planned.Target.Kind == record.Wiki || planned.Target.Kind == record.Document {
			c.page = planned.Title
		}
	}
	c.unfinished = report.HeldBy(change.Running)
	return report, err
}

func (c *call) request(send tool.Send) (commit.Request, error) {
	if c.logErr != nil {
		return commit.Request{}, refusal.New(refusal.NoLog, fmt.Sprintf(
			"Nothing was changed, because the activity log cannot be written: %v. The user can free some disk space or mend the folder's permissions.", c.logErr))
	}
	couldUndo := c.undoable
	return commit.Request{
		Plan: proposal.Plan{
			ID: proposal.PartID(c.ID, c.stored+1), Call: c.ID, Client: c.caller.Client, Transport: c.caller.Transport, Tool: c.tool.Name,
			Arguments: c.arguments, Space: c.Space, Changes: send.Changes, Effects: send.Effects,
		},
		Session: c.Backlog, ReadAt: send.ReadAt, NeedsOutcome: send.NeedsOutcome, BeforeAsking: send.BeforeAsking,
		Watcher: commit.Watcher{Progress: c.Progress, Undoable: func(undoable bool) { c.setUndoable(couldUndo || undoable) }},
	}, nil
}

// setUndoable logs the call again when it first can be undone, since one that is killed gets no last line.
func (c *call) setUndoable(undoable bool) {
	isNews := undoable && !c.undoable
	c.undoable = undoable
	if !isNews {
		return
	}
	if err := c.pipeline.config.Log.Append(c.entry()); err != nil {
		slog.Warn("the activity log does not show that a call can be undone", "cause", err)
	}
}

// Proposals implements tool.Runner.
func (c *call) Proposals(ctx context.Context, id string) ([]change.Status, error) {
	return c.pipeline.config.Commits.Statuses(ctx, c.Backlog, c.Space, id)
}

// CallToTheEnd is Call for a command, which waits for a batch that outlasts its call. caller must have Progress.
func (p *Pipeline) CallToTheEnd(ctx context.Context, caller Caller, name string, raw json.RawMessage) result.Result {
	answer := p.Call(ctx, caller, name, raw)
	if answer.Unfinished == "" {
		return answer
	}
	report, err := p.config.Commits.Finish(ctx, answer.Unfinished, caller.Progress)
	if _, isBuiltin := findNamed(p.config.Tools, name); !isBuiltin && err == nil && report.IsWhole() {
		// A custom tool's own answer has now come true.
		answer.Note, answer.Unfinished = "", ""
		return answer
	}
	ended := result.Render(report, err)
	ended.ID, ended.Console = answer.ID, answer.Console
	return ended
}
