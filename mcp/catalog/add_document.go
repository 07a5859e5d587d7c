package catalog

import (
	"context"
	"net/http"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

var addDocument = tool.Write(tool.Spec{
	Name:        "add_document",
	Purpose:     "Create a document",
	Description: "Create a document from Markdown.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	Title   string `json:"title" arg:"required"`
	Content string `json:"content"`
	Emoji   string `json:"emoji"`
	Parent  string `json:"parent" arg:"ref" doc:"Document id or URL"`
	AddLast bool   `json:"add_last" doc:"Last among its siblings, not first"`
}) ([]tool.Change, error) {
	project, err := resolve.ProjectToAddTo(ctx, call, in.Project, resolve.DocumentFeature)
	if err != nil {
		return nil, err
	}
	title := strings.TrimSpace(in.Title)
	if title == "" {
		return nil, tool.BadInput("The argument title is required.")
	}
	values := fieldValues{plainValue("title", "title", title), plainValue("emoji", "emoji", strings.TrimSpace(in.Emoji)), longValue("content", "content", in.Content)}
	if in.Parent != "" {
		parent, itsProject, err := resolve.Document(ctx, call.Backlog, in.Parent)
		if err != nil {
			return nil, err
		}
		if itsProject.ID != project.ID {
			return nil, tool.BadInput("The parent is in %s, not in %s. A document goes under one of its own project.", itsProject.Key, project.Key)
		}
		under := plainValue("parent", "parentId", parent.ID)
		under.Label = parent.Title
		values = append(values, under)
	}
	change, form := pageCreation(project, "document", title, values...)
	if form.Set("projectId", view.IDText(project)); in.AddLast {
		form.Set("addLast", "true")
	}
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		document, err := backlog.Send[backlog.Document](ctx, session, backlog.Write{Method: http.MethodPost, Path: "/documents", Form: form})
		if err != nil {
			return tool.Item{}, err
		}
		return tool.Item{Key: document.ID, URL: session.DocumentURL(project.Key, document.ID)}, nil
	}
	return []tool.Change{change}, nil
})
