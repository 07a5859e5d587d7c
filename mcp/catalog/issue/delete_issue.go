package issue

import (
	"context"

	"backlog-mcp/backlog/record"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var deleteIssue = tool.Write(tool.Spec{
	Name:        "delete_issue",
	Description: "Delete issues for good. Always asks the user.",
	Purpose:     "Delete issues (always asks)",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Issues []string `json:"issues" arg:"required,ref"`
}) ([]change.Change, error) {
	targets, err := draft.NewIssues(call).Targets(ctx, in.Issues)
	if err != nil {
		return nil, err
	}
	return slice.Map(targets, func(issue draft.Issue) change.Change {
		c := issue.Change(call, change.Delete)
		c.Updated = issue.Updated
		c.Edits = draft.Deletion(record.Values{
			{Field: record.Status, Value: record.Chosen(issue.Status)},
			draft.Text(record.Description, issue.Description),
		})
		return c
	}), nil
})
