package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// buffered is one write that the entities API held back, as a call of a built-in tool.
// It makes one change, so "#1" in its arguments is the issue that the first write creates.
type buffered struct {
	toolCall
	// Target is the key or id of what it changes, or words for what is new.
	Target string `json:"target"`
	// Creates marks a new issue or page. These come first.
	Creates bool `json:"creates"`
	// Read is set for an update of an issue that the script has read.
	Read *issueRead `json:"read"`
	// PageVersion is that of the text of a wiki page that the script replaces.
	PageVersion string `json:"pageVersion"`
}

// issueRead says which of the bridge's copies of an issue the script based an update on.
type issueRead struct {
	// Copy is the latest copy that the script has. Fields says from which copy it read each field.
	Copy   int         `json:"copy"`
	Fields []fieldRead `json:"fields"`
}

type fieldRead struct {
	Key      string `json:"key"`
	CustomID int64  `json:"customId"`
	Copy     int    `json:"copy"`
}

// made is what a write created.
type made struct {
	ID  int64  `json:"id"`
	Key string `json:"key"`
}

// send makes the waiting writes now, as one approval, for a script that needs their outcome.
func (b *Bridge) send(ctx context.Context, writes []buffered) ([]made, error) {
	planned, err := b.plan(ctx, writes)
	if err != nil {
		return nil, err
	}
	report, err := b.commitNow(ctx, planned)
	return slice.Map(report.Items, func(item change.Item) made { return made{item.ID, item.Key} }), err
}

// sendAtEnd plans the writes that are left when a script ends. Finish commits them.
func (b *Bridge) sendAtEnd(ctx context.Context, writes []buffered) (_ struct{}, err error) {
	b.last, err = b.plan(ctx, writes)
	return struct{}{}, err
}

// plan turns writes into changes with the built-in tools' own planners.
func (b *Bridge) plan(ctx context.Context, writes []buffered) (tool.Send, error) {
	send := tool.Send{ReadAt: time.Now()}
	if len(writes) > change.MaxPerCall {
		return send, tool.BadInput("The script made %d changes, and the limit is %d at once, so none was sent. "+
			"Do the rest in another call, or with ctx.invokeAsync.", len(writes), change.MaxPerCall)
	}
	var keys []string
	for _, write := range writes {
		if key, isIssue := backlog.IssueKey(write.Target); isIssue {
			keys = append(keys, key)
		}
	}
	issues, err := b.session.IssuesInBulk(ctx, slices.Compact(slices.Sorted(slices.Values(keys))))
	if err != nil {
		return send, err
	}
	defer func() { b.call.Sending = tool.Sending{} }()
	creations := 0
	for creations < len(writes) && writes[creations].Creates {
		creations++
	}
	for _, wave := range [][]buffered{writes[:creations], writes[creations:]} {
		b.call.Sending = tool.Sending{Planned: send.Changes, Issues: issues}
		changes, err := backlog.Each(ctx, wave, b.planOne)
		if err != nil {
			return send, fmt.Errorf("%w\nNone of the waiting changes was sent.", err)
		}
		send.Changes = append(send.Changes, changes...)
	}
	return send, nil
}

func (b *Bridge) planOne(ctx context.Context, write buffered) (change.Change, error) {
	changes, err := b.call.Plan(ctx, write.Tool, write.Arguments)
	if err == nil && len(changes) != 1 {
		err = tool.BadInput("A write of the entities API must make one change.")
	}
	if err == nil && write.Read != nil {
		err = b.holdToRead(ctx, &changes[0], *write.Read)
	}
	if err == nil && write.PageVersion != "" {
		err = holdToPage(&changes[0], write.PageVersion)
	}
	if err != nil {
		return change.Change{}, fmt.Errorf("%s: %w", write.Target, err)
	}
	return changes[0], nil
}

// holdToRead lets a change replace a value that the script read, and any long text, only
// while Backlog still has what the script saw. That stands in for a text_version.
func (b *Bridge) holdToRead(ctx context.Context, c *change.Change, read issueRead) error {
	c.Clash = nil
	for i, edit := range c.Edits {
		copied, wasRead := read.copyOf(edit.Field)
		if edit.Adjust != nil || !wasRead && edit.Field.Type != record.LongText {
			continue
		}
		if copied < 0 || copied >= len(b.copies) {
			return tool.BadInput("The script was never given that issue.")
		}
		seen, err := record.OfIssue(ctx, b.session, b.copies[copied])
		if err != nil {
			return err
		}
		if !seen.Values.Get(edit.Field).Same(edit.Before) {
			return changedAfterRead(edit.Field)
		}
		c.Edits[i].Guarded, c.Edits[i].Computed = true, true
	}
	return nil
}

// holdToPage is holdToRead for the text of a wiki page.
func holdToPage(c *change.Change, version string) error {
	for i, edit := range c.Edits {
		if edit.Field != record.Content {
			continue
		}
		if backlog.PageVersion(edit.Before.Text) != version {
			return changedAfterRead(edit.Field)
		}
		c.Edits[i].Computed = true
	}
	return nil
}

func changedAfterRead(field record.Field) error {
	return backlog.Errorf(backlog.Conflict,
		"%s changed after the script read it, and writing it would lose that change. Run the tool again.", field.Name)
}

func (r issueRead) copyOf(field record.Field) (copied int, wasRead bool) {
	for _, read := range r.Fields {
		isCustom := field.Param == record.Custom(backlog.Item{ID: read.CustomID}, 0).Param
		if isCustom || read.CustomID == 0 && read.Key == field.Name {
			return read.Copy, true
		}
	}
	return r.Copy, false
}
