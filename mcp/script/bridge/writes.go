package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/tool"
)

const maxSentLength = 8000

// mayChange lets a script's assignment fail at its own line, not at the end.
func (b *Bridge) mayChange(ctx context.Context, in query) (bool, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err == nil {
		err = b.call.MayChange(project)
	}
	return err == nil, err
}

// write runs a built-in tool that writes, at once.
func (b *Bridge) write(ctx context.Context, in toolCall) (change.Report, error) {
	readAt := time.Now()
	changes, err := b.call.Plan(ctx, in.Tool, in.Arguments)
	if err != nil {
		return change.Report{}, err
	}
	return b.commitNow(ctx, tool.Send{Changes: changes, ReadAt: readAt})
}

// commitNow fails unless every change is made, since the script goes on as if it were.
func (b *Bridge) commitNow(ctx context.Context, send tool.Send) (change.Report, error) {
	send.NeedsOutcome = true
	report, err := b.commit(ctx, send)
	if err == nil && !report.IsWhole() {
		err = withWhatWasNotDone(errors.New("The user left some of the changes out, or an earlier call is still making them."), send, report)
	}
	report.Ungrouped = true
	return report, err
}

// Finish commits the script's last changes, with the effects to apply after them. Like a built-in tool's,
// the changes may be left waiting or running. hasChanges is false if there are none, and then nothing is done.
func (b *Bridge) Finish(ctx context.Context, effects json.RawMessage, beforeAsking func()) (report change.Report, hasChanges bool, err error) {
	if len(b.last.Changes) == 0 {
		return report, false, nil
	}
	b.last.Effects = effects
	b.last.BeforeAsking = beforeAsking
	report, err = b.commit(ctx, b.last)
	return report, true, err
}

func (b *Bridge) commit(ctx context.Context, send tool.Send) (change.Report, error) {
	if b.denial != nil {
		return change.Report{}, b.denial
	}
	report, err := b.call.Host.Commit(ctx, send)
	if refusal.ReasonOf(err).IsDenial() || report.Count(change.Denied) > 0 {
		b.denial = cmp.Or(err, errLeftOut)
	}
	for i, item := range report.Items {
		switch item.Result {
		case change.Done, change.Partial:
			b.sent = append(b.sent, inBrief(send.Changes[i], item))
		case change.Unknown:
			b.sent = append(b.sent, "perhaps "+inBrief(send.Changes[i], item)+", whose reply was lost")
		}
		b.Repeated = b.Repeated || item.AlreadyDone != ""
	}
	if err != nil && len(report.Items) > 1 && report.Count(change.Waiting) == 0 {
		err = withWhatWasNotDone(err, send, report)
	}
	return report, err
}

var errLeftOut = refusal.New(refusal.Denied, "The user left some of the tool's changes out, so it may make no more. Do not retry unless they ask.")

// withWhatWasNotDone adds to an error the changes that were not made, grouped by why.
func withWhatWasNotDone(err error, send tool.Send, report change.Report) error {
	var reasons []string
	left := map[string][]string{}
	for i, item := range report.Items {
		switch item.Result {
		case change.Failed, change.NotTried, change.Denied, change.Running:
			reason := cmp.Or(item.Error, string(item.Result))
			if left[reason] == nil {
				reasons = append(reasons, reason)
			}
			left[reason] = append(left[reason], inBrief(send.Changes[i], item))
		}
	}
	if len(reasons) == 0 {
		return err
	}
	groups := slice.Map(reasons, func(reason string) string {
		if reason == err.Error() {
			return strings.Join(left[reason], ", ")
		}
		return fmt.Sprintf("%s (%s)", strings.Join(left[reason], ", "), reason)
	})
	return fmt.Errorf("%w\nNot done: %s.", err, text.Shorten(strings.Join(groups, "; "), maxSentLength))
}

func inBrief(c change.Change, item change.Item) string {
	name, kind := cmp.Or(item.Key, text.Shorten(c.Title, 40)), string(c.Target.Kind)
	if c.Action == change.Create && c.Target.Kind.IsComment() {
		return "comment on " + name
	}
	return fmt.Sprintf("%s %s %s", c.Action, kind, strings.TrimPrefix(name, kind+" "))
}

// WithWhatWasSent adds to an error the changes that stand in spite of it.
func (b *Bridge) WithWhatWasSent(err error) error {
	if len(b.sent) == 0 {
		return err
	}
	return fmt.Errorf("%w\nThese changes (%d) had already reached Backlog and were not taken back, so do not repeat them: %s.",
		err, len(b.sent), text.Shorten(strings.Join(b.sent, "; "), maxSentLength))
}
