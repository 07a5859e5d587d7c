package project

import (
	"context"

	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addVersionMilestone = tool.Write(tool.Spec{
	Name:        "add_version_milestone",
	Description: "Add a milestone or version.",
	Purpose:     "Add a milestone",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	milestoneFields
	tool.Repeatable
}) ([]change.Change, error) {
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted(ctx, call)
	if err != nil {
		return nil, err
	}
	if !wanted.Has(record.Name) {
		return nil, tool.BadInput("The argument name is required.")
	}
	existing, err := call.Backlog.Versions(project.Key).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	c := draft.Creation(record.Milestone, project, "", wanted)
	c.Key = wanted.Get(record.Name).Text
	for _, other := range existing {
		if text.Fold(other.Name) == text.Fold(c.Key) {
			c.Clash = tool.BadInput("%s already has %q. update_version_milestone changes it.", project.Key, other.Name)
		}
	}
	return []change.Change{c}, draft.CheckPeriod(wanted.Get(record.StartDate), wanted.Get(record.ReleaseDate))
})
