package page

import (
	"context"
	"strings"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addWiki = tool.Write(tool.Spec{
	Name:        "add_wiki",
	Description: "Create a wiki page in the project's text_format.",
	Purpose:     "Create a wiki page",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project    string `json:"project" arg:"required,ref"`
	Name       string `json:"name" arg:"required" doc:"/ nests it; a [tag] prefix tags it"`
	Content    string `json:"content" arg:"required"`
	MailNotify bool   `json:"mail_notify"`
	tool.Repeatable
}) ([]change.Change, error) {
	project, err := resolve.ProjectToAddTo(ctx, call, in.Project, resolve.WikiFeature)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.Name)
	if name == "" {
		return nil, tool.BadInput("The argument name is required.")
	}
	c := draft.Creation(record.Wiki, project, name, record.Values{draft.Text(record.Name, name), draft.Text(record.Content, in.Content)})
	c.Recipients.ByMail = in.MailNotify
	return []change.Change{c}, draft.CheckWriting(call, project.TextFormat, c.Edits[1])
})
