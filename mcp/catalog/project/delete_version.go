package project

import (
	"context"

	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var deleteVersion = tool.Write(tool.Spec{
	Name:        "delete_version",
	Description: "Delete a milestone or version for good. Always asks the user.",
	Purpose:     "Delete a milestone (always asks)",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in milestoneRef) ([]change.Change, error) {
	c, current, err := in.find(ctx, call, change.Delete)
	c.Edits = draft.Deletion(current.Values)
	return []change.Change{c}, err
})
