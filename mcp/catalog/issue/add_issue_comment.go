package issue

import (
	"context"

	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addIssueComment = tool.Write(tool.Spec{
	Name:        "add_issue_comment",
	Description: "Comment on an issue. Notifies those in notify, and any @Name.",
	Purpose:     "Comment on an issue",
}, func(ctx context.Context, call *tool.Call, in struct {
	Issue string `json:"issue" arg:"required,ref"`
	draft.NewComment
}) ([]change.Change, error) {
	issue, err := draft.NewIssues(call).Target(ctx, in.Issue)
	if err != nil {
		return nil, err
	}
	return in.On(ctx, call, issue.Change(call, change.Update), issue.Project)
})
