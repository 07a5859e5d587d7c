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

var addWiki = tool.Write(tool.Spec{
	Name:        "add_wiki",
	Purpose:     "Create a wiki page",
	Description: "Create a wiki page in the project's text_format.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project    string `json:"project" arg:"required,ref"`
	Name       string `json:"name" arg:"required" doc:"/ nests it; a [tag] prefix tags it"`
	Content    string `json:"content" arg:"required"`
	MailNotify bool   `json:"mail_notify"`
}) ([]tool.Change, error) {
	project, err := resolve.ProjectToAddTo(ctx, call, in.Project, resolve.WikiFeature)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.Name)
	if name == "" {
		return nil, tool.BadInput("The argument name is required.")
	}
	change, form := pageCreation(project, "wiki", name, plainValue("name", "name", name), longValue("content", "content", in.Content))
	form.Set("projectId", view.IDText(project))
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		page, err := backlog.Send[backlog.Wiki](ctx, session, backlog.Write{Method: http.MethodPost, Path: "/wikis", Form: form})
		if err != nil {
			return tool.Item{}, err
		}
		return tool.Item{ID: page.ID, URL: session.WikiURL(page.ID)}, nil
	}
	notifyByMail(in.MailNotify, &change, form)
	return []tool.Change{change}, checkNotation(project, in.Content, "")
})
