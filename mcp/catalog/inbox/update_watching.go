package inbox

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

type updateWatchingInput struct {
	Issues []string `json:"issues" arg:"required,ref"`
	Note   string   `json:"note"`
	Action string   `json:"action" enum:"watch,stop,mark_read,clear_note"`
}

var updateWatching = tool.Write(tool.Spec{
	Name:        "update_watching",
	Description: "Watch issues (the default), or change their watchings.",
	Purpose:     "Start or stop watching issues",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in updateWatchingInput) (changes []change.Change, err error) {
	if in.Note != "" && !in.watches() {
		return nil, tool.BadInput("note goes only with the action watch.")
	}
	targets, err := draft.NewIssues(call).Targets(ctx, in.Issues)
	if err != nil {
		return nil, err
	}
	watchings, err := record.Watchings(ctx, call.Backlog, backlog.IDs(targets))
	for _, issue := range targets {
		changes = append(changes, in.change(issue.Change(call, change.Update), watchings[issue.ID]))
	}
	return changes, err
})

func (in updateWatchingInput) watches() bool { return in.Action == "" || in.Action == "watch" }

// change turns a change of an issue into that of its watching, which is zero if the user does not watch it.
func (in updateWatchingInput) change(c change.Change, watching backlog.Watching) change.Change {
	current := record.OfWatching(c.Target.ID, watching)
	c.Target = current.Ref
	wanted := record.Values{{Field: record.Watched, Value: record.Bool(in.Action != "stop")}}
	switch {
	case watching.ID == 0 && !in.watches():
		c.Notes = []string{"The user does not watch " + c.Key + "."}
		return c
	case in.Action == "mark_read":
		c.Action, c.AsAsked = change.MarkRead, !watching.Unread()
		return c
	case in.Note != "" || !in.watches():
		wanted.Set(record.Note, record.Text(in.Note))
	}
	if in.Note != "" && in.Note != watching.Note && view.IsLonger(watching.Note, view.LongestCell) {
		c.Clash = tool.BadInput("The note on %s is longer than any tool shows, and replacing it would lose the rest. "+
			"The user can edit it in Backlog, or you can use clear_note first.", c.Key)
	}
	c.Edits = change.Edits(current.Values, wanted)
	return c
}
