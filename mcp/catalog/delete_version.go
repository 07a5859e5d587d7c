package catalog

import (
	"context"
	"net/http"

	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

var deleteVersion = tool.Write(tool.Spec{
	Name:        "delete_version",
	Purpose:     "Delete a milestone (always asks)",
	Description: "Delete a milestone or version for good. Always asks the user.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in milestoneRef) ([]tool.Change, error) {
	milestone, err := in.edit(ctx, call)
	if err != nil {
		return nil, err
	}
	milestone.wanted = slice.Map(milestone.current, fieldValue.absent)
	change := milestone.change(call)
	change.Action, change.Apply = approval.Delete, request(http.MethodDelete, milestone.path, nil)
	change.Undo = stays("The milestone %q was deleted for good, also from its issues.", milestone.key)
	return []tool.Change{change}, nil
})
