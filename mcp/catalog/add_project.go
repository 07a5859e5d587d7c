package catalog

import (
	"context"
	"net/http"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

var addProject = tool.Write(tool.Spec{
	Name:        "add_project",
	Purpose:     "Create a project",
	Description: "Create a project. Needs name and key.",
}, func(_ context.Context, call *tool.Call, in projectFields) ([]tool.Change, error) {
	if err := call.MayChange(backlog.Project{}); err != nil {
		return nil, err
	}
	wanted, err := in.wanted()
	if err != nil {
		return nil, err
	}
	if wanted.text("name") == "" || wanted.text("key") == "" {
		return nil, tool.BadInput("The arguments name and key are required.")
	}
	key, edits := wanted.text("key"), fieldValues{}.editsTo(wanted)
	return []tool.Change{{
		Action: approval.Create, Kind: "project", Key: key, Title: wanted.text("name"), Fields: edits.shown(),
		Undo: stays("The new project %s stays: backlog-mcp never deletes a project.", key),
		Apply: func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			_, err := request(http.MethodPost, "/projects", edits.form())(ctx, session)
			if err != nil {
				return tool.Item{}, err
			}
			return tool.Item{URL: session.URL() + backlog.Path("/projects/%s", key)}, nil
		},
	}}, call.MayUseKey(key)
})
