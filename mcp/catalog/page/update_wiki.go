package page

import (
	"context"
	"fmt"
	"strings"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var updateWiki = tool.Write(tool.Spec{
	Name:        "update_wiki",
	Description: "Edit, append to or rename a wiki page.",
	Purpose:     "Edit a wiki page",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Wiki string `json:"wiki" arg:"required,ref"`
	bodyEdit
	Name       string   `json:"name"`
	Files      []string `json:"files" doc:"Full local paths"`
	MailNotify bool     `json:"mail_notify"`
	tool.Repeatable
}) ([]change.Change, error) {
	name := strings.TrimSpace(in.Name)
	if in.isEmpty() && name == "" && len(in.Files) == 0 {
		return nil, tool.BadInput("Nothing to change was given. Pass edits, append, content, name or files.")
	}
	page, project, err := resolve.Wiki(ctx, call.Backlog, in.Wiki)
	if err != nil {
		return nil, err
	}
	if err := call.MayChange(project); err != nil {
		return nil, err
	}
	current := record.OfWiki(page)
	update := change.Change{
		Action: change.Update, Target: current.Ref, Project: change.In(project),
		Key: fmt.Sprint("wiki ", page.ID), Title: page.Name, URL: call.Backlog.WikiURL(page.ID),
	}
	attach := update
	attach.Action = change.Attach
	if err := in.addTo(call, &update, current, project.TextFormat, "get_wiki"); err != nil {
		return nil, err
	}
	if name != "" {
		renamed := record.Values{{Field: record.Name, Value: record.WikiName(name, page.Tags)}}
		update.Edits = append(update.Edits, change.Edits(current.Values, renamed)...)
	}
	update.Recipients.ByMail = in.MailNotify && update.Saves()
	uploads, err := draft.ReadUploads(call, in.Files)
	uploads.AddTo(&attach)
	return partsAsked(update, attach), err
})
