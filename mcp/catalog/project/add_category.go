package project

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addCategory = tool.Write(tool.Spec{
	Name:        "add_category",
	Description: "Add categories to a project.",
	Purpose:     "Add categories",
	Idempotent:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string         `json:"project" arg:"required,ref"`
	Name    tool.OneOrMany `json:"name" arg:"required"`
	tool.Repeatable
}) (changes []change.Change, err error) {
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
		c := draft.Creation(record.Category, project, "", record.Values{draft.Text(record.Name, name)})
		c.Key, c.AsAsked = name, slices.Contains(taken, text.Fold(name))
		changes = append(changes, c)
		taken = append(taken, text.Fold(name))
	}
	return changes, nil
})
