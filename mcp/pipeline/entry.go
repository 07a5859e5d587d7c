package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
	"backlog-mcp/settings/keychain"
)

// entry returns the call's line for the activity log, while it runs.
func (c *call) entry() activity.Entry {
	entry := activity.Entry{
		ID: c.ID, Time: c.started, Client: c.caller.Client, Transport: c.caller.Transport, Tool: c.tool.Name,
		Space: c.Space.URL, Demo: c.Space.Demo || c.pipeline.config.Spaces.DemoOnly(), Outcome: activity.Running,
	}
	entry.Undoable, entry.Undoes = c.undoable, c.undoes
	entry.Arguments, entry.Page = c.asked, c.page
	entry.SetTargets(c.Targets())
	entry.Origins = c.Origins()
	return entry
}

// finish fits the tool's answer to the budget and logs the outcome.
func (c *call) finish(value any, err error) result.Result {
	answer := result.Render(value, err)
	if remark := c.Remark(); remark != "" {
		answer.AddRemark("note", remark)
	}
	answer.RemoveInvisible()
	if c.Backlog != nil && err == nil {
		if unread := c.Backlog.Unreadable(); unread != "" {
			answer.AddRemark("data_warning", unread)
		}
	}
	answer.ID, answer.Console = c.ID, c.Console()
	answer.Structured = answer.Structured && c.tool.Structured

	entry := c.entry()
	entry.Outcome, entry.Reason = OutcomeOf(answer.Err)
	if c.unfinished != "" && answer.Err == nil {
		answer.Unfinished = c.unfinished
	}
	// A repeat of a batch that is still running has done all that it will.
	if strings.HasPrefix(answer.Unfinished, c.ID) {
		entry.Outcome, entry.Reason = activity.Waiting, activity.ReasonInBackground
	}
	entry.Duration, entry.Bytes = time.Since(c.started), len(answer.Text)
	c.noteAnswer(&entry, answer)
	if answer.Image != nil {
		entry.Bytes += len(answer.Image.Data)
	}
	if c.Backlog != nil {
		usage := c.Backlog.Usage()
		entry.Requests, entry.Writes = usage.Requests, usage.Writes
		if rate := usage.Rate; rate.Limit > 0 {
			entry.Rate = &activity.Rate{Bucket: rate.Bucket, Remaining: rate.Remaining, Limit: rate.Limit, Reset: rate.Reset}
		}
	}
	if err := c.pipeline.config.Log.Append(entry); err != nil {
		slog.Warn("a call is missing from the activity log", "tool", c.tool.Name, "cause", err)
	}
	return answer
}

// noteAnswer reads the finished result, so that no tool has to tell the log what it returned.
func (c *call) noteAnswer(entry *activity.Entry, answer result.Result) {
	switch {
	case answer.IsError:
	case c.tool.Package != "":
		entry.NoteCustom(answer.Text)
	case !c.tool.Writes:
		entry.NoteRead(answer.Text)
	}
}

// OutcomeOf gives an error the outcome and reason that the log stores, which hold no text from Backlog.
func OutcomeOf(err error) (outcome activity.Outcome, reason string) {
	refused := refusal.ReasonOf(err)
	failure, fromBacklog := errors.AsType[*backlog.Error](err)
	switch {
	case err == nil:
		return activity.OK, ""
	case refused == refusal.Waiting:
		return activity.Waiting, ""
	case refused.IsDenial():
		return activity.Denied, string(refused)
	case refused != "":
		return activity.Refused, string(refused)
	case fromBacklog && failure.MayHaveHappened:
		return activity.Error, "outcome_unknown"
	case errors.Is(err, context.Canceled):
		return activity.Cancelled, ""
	case fromBacklog && failure.Kind == backlog.Hidden:
		return activity.Refused, string(failure.Kind)
	case fromBacklog:
		return activity.Error, cmp.Or(failure.Fault, string(failure.Kind))
	case errors.Is(err, context.DeadlineExceeded):
		return activity.Error, string(backlog.Timeout)
	case errors.Is(err, keychain.ErrUnusable):
		return activity.Error, "keychain"
	case errors.Is(err, settings.ErrNoKey):
		return activity.Error, "no_key"
	case errors.Is(err, settings.ErrUnreadable):
		return activity.Error, "settings"
	}
	return activity.Error, "failed"
}
