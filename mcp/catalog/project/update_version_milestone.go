package project

import (
	"context"
	"slices"

	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var updateVersionMilestone = tool.Write(tool.Spec{
	Name:        "update_version_milestone",
	Description: "Change a milestone or version.",
	Purpose:     "Change a milestone",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	milestoneRef
	milestoneFields
	TextVersion string    `json:"text_version"`
	Archived    tool.Flag `json:"archived"`
	Clear       []string  `json:"clear"`
	tool.Repeatable
}) ([]change.Change, error) {
	c, current, err := in.find(ctx, call, change.Update)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted(ctx, call)
	if err != nil {
		return nil, err
	}
	if err := draft.CheckNotNone(record.Description, current.Values.Get(record.Description).Text, in.Description); err != nil {
		return nil, err
	}
	clearable := []record.Field{record.Description, record.StartDate, record.ReleaseDate}
	for _, name := range in.Clear {
		i := slices.IndexFunc(clearable, func(field record.Field) bool { return text.SameWord(field.Name, name) })
		if i < 0 || !wanted.Get(clearable[i]).IsEmpty() {
			return nil, tool.BadInput("clear takes description, start_date and due_date, each only if it is not also given.")
		}
		wanted.Set(clearable[i], record.Value{})
	}
	setArchived(&wanted, in.Archived)
	if len(wanted) == 0 {
		return nil, draft.NothingGiven()
	}
	c.Edits = change.Edits(current.Values, wanted)
	c.Clash = draft.CheckTextVersion(current, c.Edits, in.TextVersion, "get_project")
	for i, edit := range c.Edits {
		typed := map[record.Field]string{record.StartDate: in.StartDate, record.ReleaseDate: in.DueDate}[edit.Field]
		if days, isRelative := draft.DaysToMove(typed); isRelative {
			edit.Adjust = &change.Adjustment{Plus: float64(days)}
			c.Edits[i], _ = draft.Preview(edit)
			wanted.Set(edit.Field, c.Edits[i].After)
		}
	}
	// The first of two values for a field is the one that counts.
	after := slices.Concat(wanted, current.Values)
	return []change.Change{c}, draft.CheckPeriod(after.Get(record.StartDate), after.Get(record.ReleaseDate))
})
