package issue

import (
	"context"

	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var updateIssueComment = tool.Write(tool.Spec{
	Name:        "update_issue_comment",
	Description: "Replace or delete one of the user's own comments.",
	Purpose:     "Edit or delete your own comment",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Issue       string    `json:"issue" arg:"required,ref"`
	CommentID   int64     `json:"comment_id" doc:"Unless issue is the comment's URL"`
	Content     string    `json:"content"`
	TextVersion string    `json:"text_version"`
	Delete      tool.Flag `json:"delete"`
}) ([]change.Change, error) {
	deletes := in.Delete == tool.Yes
	if draft.IsBlank(in.Content) != deletes {
		return nil, tool.BadInput("Pass either content or delete.")
	}
	id, err := draft.CommentID(call, in.Issue, in.CommentID, "get_issue_comments")
	if err != nil {
		return nil, err
	}
	issue, err := draft.NewIssues(call).Target(ctx, in.Issue)
	if err != nil {
		return nil, err
	}
	c, comment, err := draft.OwnComment(ctx, call, issue.Change(call, change.Update), id)
	if err != nil {
		return nil, err
	}
	if deletes {
		c.Action, c.Edits = change.Delete, draft.Deletion(comment.Values)
		return []change.Change{c}, nil
	}
	edit := draft.CommentEdit{Content: in.Content, TextVersion: in.TextVersion, Reader: "get_issue_comments", Adder: "add_issue_comment"}
	return edit.Apply(call, c, comment, issue.Project)
})
