package catalog

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

type addCommentInput struct {
	Issue   string   `json:"issue" arg:"required,ref"`
	Content string   `json:"content" arg:"required"`
	Notify  []string `json:"notify"`
	Files   []string `json:"files"`
}

var addIssueComment = tool.Write(tool.Spec{
	Name:        "add_issue_comment",
	Purpose:     "Comment on an issue",
	Description: "Comment on an issue. Notifies those in notify, and any @Full Name.",
}, func(ctx context.Context, call *tool.Call, in addCommentInput) ([]tool.Change, error) {
	if isEmptyText(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	issue, err := readTarget(ctx, call, in.Issue)
	if err != nil {
		return nil, err
	}
	return newComment{
		kind: "comment", content: in.Content, notify: in.Notify, files: in.Files,
		on:     edit{path: issuePath(issue.ID), project: issue.project, key: issue.Key, title: issue.Summary, url: call.Backlog.IssueURL(issue.Key)},
		verify: issue.unchanged(call), undo: commentMayStay(issue.Key),
		undoSaved: func(saved backlog.Comment) tool.Undo {
			return undoSteps(undoStep{Kind: commentStep, ProjectID: issue.ProjectID, Key: issue.Key, IssueID: issue.ID, OtherID: saved.ID, Text: saved.Content})
		},
	}.plan(ctx, call)
})
