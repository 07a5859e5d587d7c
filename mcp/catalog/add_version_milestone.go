package catalog

import (
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

var addVersionMilestone = tool.Write(tool.Spec{
	Name:        "add_version_milestone",
	Purpose:     "Add a milestone",
	Description: "Add a milestone or version.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	milestoneFields
}) ([]tool.Change, error) {
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted(ctx, call)
	if err != nil {
		return nil, err
	}
	if wanted.text("name") == "" {
		return nil, tool.BadInput("The argument name is required.")
	}
	existing, err := call.Backlog.Versions(project.Key).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(existing, func(other backlog.Version) bool { return text.Fold(other.Name) == text.Fold(in.Name) }); i >= 0 {
		return nil, tool.BadInput("%s already has %q. update_version_milestone changes it.", project.Key, existing[i].Name)
	}
	return []tool.Change{creation("milestone", project, backlog.Path("/projects/%s/versions", project.ID), wanted)}, checkMilestonePeriod(wanted)
})
