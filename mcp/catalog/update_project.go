package catalog

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

var updateProject = tool.Write(tool.Spec{
	Name:        "update_project",
	Purpose:     "Change a project's settings",
	Description: "Change a project's settings.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	projectFields
	Archived *bool `json:"archived"`
}) ([]tool.Change, error) {
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted()
	if err != nil {
		return nil, err
	}
	if wanted = wanted.with(archivedValue(in.Archived)...); len(wanted) == 0 {
		return nil, errNothingGiven()
	}
	path := backlog.Path("/projects/%s", project.ID)
	current, err := itemKindOf("project").read(ctx, call.Backlog, path)
	if err != nil {
		return nil, err
	}
	change := edit{kind: "project", path: path, project: project, key: project.Key, title: project.Name, current: current, wanted: wanted, overwrites: true}.change(call)
	return []tool.Change{change}, call.MayUseKey(wanted.text("key"))
})
