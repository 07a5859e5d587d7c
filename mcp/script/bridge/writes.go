package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/tool"
)

const (
	maxSentLength = 8000
)

// mayChange lets a script's assignment fail at its own line, not at the end.
func (b *Bridge) mayChange(ctx context.Context, in query) (bool, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err == nil {
		err = b.call.MayChange(project)
	}
	return err == nil, err
}

// write runs a built-in tool that writes, at once.
func (b *Bridge) write(ctx context.Context, in toolCall) (tool.Report, error) {
	release, err := b.takeTurn(ctx, in)
	if err != nil {
		return tool.Report{}, err
	}
	defer release()
	changes, err := b.call.Plan(ctx, in.Tool, in.Arguments)
	if err != nil {
		return tool.Report{}, err
	}
	return b.commit(ctx, changes)
}

func (b *Bridge) commit(ctx context.Context, changes []tool.Change) (tool.Report, error) {
	if b.denial != nil {
		return tool.Report{}, b.denial
	}
	report, err := b.call.Commit(ctx, changes)
	if refusal, ok := errors.AsType[*refusal.Error](err); ok && refusal.Reason.IsDenial() {
		b.denial = err
	}
	var reasons []string
	undone := map[string][]string{}
	for i, item := range report.Items {
		change := inBrief(changes[i], item)
		switch item.Result {
		case tool.Done:
			b.sent = append(b.sent, change)
		case tool.Unknown:
			b.sent = append(b.sent, "perhaps "+change+", whose reply was lost")
		case tool.Failed, tool.NotTried:
			reason := cmp.Or(item.Error, item.Result)
			if undone[reason] == nil {
				reasons = append(reasons, reason)
			}
			undone[reason] = append(undone[reason], change)
		}
	}
	if err != nil && len(report.Items) > 1 && len(undone) > 0 {
		groups := mapped(reasons, func(reason string) string {
			if reason == err.Error() {
				return strings.Join(undone[reason], ", ")
			}
			return fmt.Sprintf("%s (%s)", strings.Join(undone[reason], ", "), reason)
		})
		err = fmt.Errorf("%w\nNot done: %s.", err, text.Shorten(strings.Join(groups, "; "), maxSentLength))
	}
	return report, err
}

func inBrief(change tool.Change, item tool.Item) string {
	name := cmp.Or(item.Key, text.Shorten(change.Title, 40))
	if change.Action == approval.Comment {
		return "comment on " + name
	}
	return fmt.Sprintf("%s %s %s", change.Action, change.Kind, strings.TrimPrefix(name, change.Kind+" "))
}

// WithWhatWasSent adds to an error the changes that stand in spite of it.
func (b *Bridge) WithWhatWasSent(err error) error {
	if len(b.sent) == 0 {
		return err
	}
	return fmt.Errorf("%w\nThese changes (%d) had already reached Backlog and were not taken back, so do not repeat them: %s.",
		err, len(b.sent), text.Shorten(strings.Join(b.sent, "; "), maxSentLength))
}
