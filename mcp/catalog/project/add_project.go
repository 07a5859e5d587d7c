package project

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addProject = tool.Write(tool.Spec{
	Name:        "add_project",
	Description: "Create a project. Needs name and key.",
	Purpose:     "Create a project",
}, func(_ context.Context, call *tool.Call, in struct {
	projectFields
	tool.Repeatable
}) ([]change.Change, error) {
	if err := call.MayChange(backlog.Project{}); err != nil {
		return nil, err
	}
	wanted, err := in.wanted(call)
	if err != nil {
		return nil, err
	}
	if !wanted.Has(record.Name) || !wanted.Has(record.ProjectKey) {
		return nil, tool.BadInput("The arguments name and key are required.")
	}
	c := draft.Creation(record.Project, backlog.Project{}, wanted.Get(record.Name).Text, wanted)
	c.Key = wanted.Get(record.ProjectKey).Text
	c.URL = call.Backlog.URL() + backlog.Path("/projects/%s", c.Key)
	return []change.Change{c}, nil
})
