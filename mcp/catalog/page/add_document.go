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

var addDocument = tool.Write(tool.Spec{
	Name:        "add_document",
	Description: "Create a document from Markdown.",
	Purpose:     "Create a document",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	Title   string `json:"title" arg:"required"`
	Content string `json:"content"`
	Emoji   string `json:"emoji"`
	Parent  string `json:"parent" arg:"ref" doc:"Document id or URL"`
	AddLast bool   `json:"add_last" doc:"Last among its siblings, not first"`
	tool.Repeatable
}) ([]change.Change, error) {
	project, err := resolve.ProjectToAddTo(ctx, call, in.Project, resolve.DocumentFeature)
	if err != nil {
		return nil, err
	}
	title := strings.TrimSpace(in.Title)
	if title == "" {
		return nil, tool.BadInput("The argument title is required.")
	}
	values := draft.Given(draft.Text(record.Title, title), draft.Line(record.Emoji, in.Emoji), draft.Text(record.Content, in.Content))
	if in.Parent != "" {
		parent, itsProject, err := resolve.Document(ctx, call.Backlog, in.Parent)
		if err != nil {
			return nil, err
		}
		if itsProject.ID != project.ID {
			return nil, tool.BadInput("The parent is in %s, not in %s. A document goes under one of its own project.", itsProject.Key, project.Key)
		}
		values.Set(record.ParentDocument, record.Value{Text: parent.ID, Label: parent.Title})
	}
	if in.AddLast {
		values.Set(record.AddLast, record.Bool(true))
	}
	c := draft.Creation(record.Document, project, title, values)
	return []change.Change{c}, draft.CheckWriting(call, "", change.Edit{Field: record.Content, After: record.Text(in.Content)})
})
