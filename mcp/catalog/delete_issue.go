package catalog

import (
	"context"
	"net/http"

	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

var deleteIssue = tool.Write(tool.Spec{
	Name:        "delete_issue",
	Purpose:     "Delete issues (always asks)",
	Description: "Delete issues for good. Always asks the user.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Issues []string `json:"issues" arg:"required,ref"`
}) ([]tool.Change, error) {
	targets, err := readTargets(ctx, call, in.Issues, nil)
	return slice.Map(targets, func(issue targetIssue) tool.Change {
		return tool.Change{
			Action: approval.Delete, Kind: "issue", Project: issue.project, Key: issue.Key, Title: issue.Summary,
			Fields: []approval.Field{{Name: "status", Old: issue.Status.Name}, {Name: "description", Old: issue.Description, Long: true}},
			Verify: issue.unchanged(call), Undo: stays("%s was deleted for good.", issue.Key),
			Apply: request(http.MethodDelete, issuePath(issue.ID), nil),
		}
	}), err
})
