package catalog

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type updateWatchingInput struct {
	Issues []string `json:"issues" arg:"required,ref"`
	Note   string   `json:"note"`
	Action string   `json:"action" enum:"watch,stop,mark_read,clear_note"`
}

var updateWatching = tool.Write(tool.Spec{
	Name:        "update_watching",
	Purpose:     "Start or stop watching issues",
	Description: "Watch issues (the default), or change their watchings.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in updateWatchingInput) ([]tool.Change, error) {
	if in.Note != "" && in.Action != "" && in.Action != "watch" {
		return nil, tool.BadInput("note goes only with the action watch.")
	}
	targets, err := readTargets(ctx, call, in.Issues, nil)
	if err != nil {
		return nil, err
	}
	watchings, err := watchingsOf(ctx, call.Backlog, backlog.IDs(targets))
	for _, issue := range targets {
		if in.Note != "" && isCutCopy(in.Note, watchings[issue.ID].Note) {
			return nil, tool.BadInput("The note on %s is longer than the part that was sent back, and replacing it would lose the rest. The user can edit it in Backlog, or you can use clear_note first.", issue.Key)
		}
	}
	return slice.Map(targets, func(issue targetIssue) tool.Change { return in.change(call, issue, watchings[issue.ID]) }), err
})

// watchingsOf returns the user's watchings of some issues, by issue id.
func watchingsOf(ctx context.Context, session *backlog.Session, issueIDs []int64) (map[int64]backlog.Watching, error) {
	me, err := session.Myself(ctx)
	if err != nil {
		return nil, err
	}
	watchings := map[int64]backlog.Watching{}
	for ids := range slices.Chunk(issueIDs, backlog.MaxPageSize) {
		query := result.OffsetQuery(0, backlog.MaxPageSize)
		query["issueId[]"] = slice.Map(ids, func(id int64) string { return fmt.Sprint(id) })
		page, err := session.Watchings(ctx, me.ID, query)
		if err != nil {
			return nil, err
		}
		for _, watching := range page.Items {
			watchings[watching.Issue.ID] = watching
		}
	}
	return watchings, nil
}

func watchingValues(_ context.Context, _ *backlog.Session, watching backlog.Watching) (fieldValues, error) {
	return noteValue(watching.Note), nil
}

func noteValue(note string) fieldValues { return fieldValues{plainValue("note", "note", note)} }

func watchingPath(watching backlog.Watching) string {
	return backlog.Path("/watchings/%s", watching.ID)
}

func startWatching(issueID int64, note string) applyFunc {
	form := url.Values{"issueIdOrKey": {fmt.Sprint(issueID)}}
	if note != "" {
		form.Set("note", note)
	}
	return request(http.MethodPost, "/watchings", form)
}

// change plans the action for one issue. watching is zero if the user does not watch it.
func (in updateWatchingInput) change(call *tool.Call, issue targetIssue, watching backlog.Watching) tool.Change {
	change := tool.Change{Action: approval.Update, Kind: "watching", Project: issue.project, Key: issue.Key, Title: issue.Summary}
	step := undoStep{Kind: watchingStep, ProjectID: issue.ProjectID, Key: issue.Key, IssueID: issue.ID}
	switch watch := in.Action == "" || in.Action == "watch"; {
	case watching.ID == 0 && watch:
		step.Added, step.Text = true, in.Note
		change.Action, change.Undo, change.Apply = approval.Create, undoSteps(step), startWatching(issue.ID, in.Note)
		change.Fields = append([]approval.Field{{Name: "watching", Old: "false", New: "true"}}, noteValue("").editsTo(noteValue(in.Note)).shown()...)
	case watching.ID == 0:
		change.Unchanged, change.Notes = true, []string{"The user does not watch " + issue.Key + "."}
	case in.Action == "stop":
		step.Text = watching.Note
		change.Undo, change.Apply = undoSteps(step), request(http.MethodDelete, watchingPath(watching), nil)
		change.Fields = append([]approval.Field{{Name: "watching", Old: "true", New: "false"}}, noteValue(watching.Note).editsTo(noteValue("")).shown()...)
	case in.Action == "mark_read":
		change.Unchanged, change.Fields, change.Undo = !watching.Unread(), markedRead(), staysRead()
		change.Apply = request(http.MethodPost, watchingPath(watching)+"/markAsRead", nil)
	case watch && in.Note == "":
		change.Unchanged = true
	default:
		return edit{
			kind: "watching", path: watchingPath(watching), project: issue.project, key: issue.Key, title: issue.Summary,
			current: noteValue(watching.Note), wanted: noteValue(in.Note), overwrites: true,
		}.change(call)
	}
	return change
}

func (p undoPlan) watching(ctx context.Context, project backlog.Project, step undoStep) (tool.Change, error) {
	watchings, err := watchingsOf(ctx, p.call.Backlog, []int64{step.IssueID})
	if err != nil {
		return tool.Change{}, err
	}
	watching, watched := watchings[step.IssueID]
	if values, reverted := p.items[watchingPath(watching)]; reverted {
		watching.Note = values.text("note")
	}
	change := tool.Change{Action: approval.Update, Kind: "watching", Project: project, Key: step.Key, Unchanged: watched != step.Added}
	switch {
	case !step.Added:
		change.Apply = startWatching(step.IssueID, step.Text)
	case watched && watching.Note != step.Text:
		return change, editedSince("The note on " + step.Key)
	default:
		change.Apply = request(http.MethodDelete, watchingPath(watching), nil)
	}
	return change, nil
}
