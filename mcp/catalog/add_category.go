package catalog

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

var addCategory = tool.Write(tool.Spec{
	Name:        "add_category",
	Purpose:     "Add categories",
	Description: "Add categories to a project.",
	Idempotent:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string         `json:"project" arg:"required,ref"`
	Name    tool.OneOrMany `json:"name" arg:"required"`
}) (changes []tool.Change, err error) {
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	existing, err := call.Backlog.Categories(project.Key).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	taken := slice.Map(backlog.Names(existing), text.Fold)
	for _, name := range slice.Map(in.Name, strings.TrimSpace) {
		if name == "" {
			return nil, tool.BadInput("A category needs a name.")
		}
		change := creation("category", project, backlog.Path("/projects/%s/categories", project.ID), fieldValues{plainValue("name", "name", name)})
		change.Unchanged = slices.Contains(taken, text.Fold(name))
		changes, taken = append(changes, change), append(taken, text.Fold(name))
	}
	return changes, checkBatchSize(len(changes))
})
