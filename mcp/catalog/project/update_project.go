package project

import (
	"context"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var updateProject = tool.Write(tool.Spec{
	Name:        "update_project",
	Description: "Change a project's settings.",
	Purpose:     "Change a project's settings",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	projectFields
	Archived tool.Flag `json:"archived"`
}) ([]change.Change, error) {
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted(call)
	if err != nil {
		return nil, err
	}
	setArchived(&wanted, in.Archived)
	if len(wanted) == 0 {
		return nil, draft.NothingGiven()
	}
	current, err := record.Read(ctx, call.Backlog, record.Ref{Kind: record.Project, ID: project.ID})
	return []change.Change{{
		Action: change.Update, Target: current.Ref, Project: change.In(project),
		Key: project.Key, Title: project.Name, Edits: change.Edits(current.Values, wanted),
	}}, err
})
