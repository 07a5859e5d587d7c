package catalog

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

var updateWiki = tool.Write(tool.Spec{
	Name:        "update_wiki",
	Purpose:     "Edit a wiki page",
	Description: "Edit, append to or rename a wiki page.",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Wiki string `json:"wiki" arg:"required,ref"`
	bodyEdit
	Name       string   `json:"name"`
	Files      []string `json:"files" doc:"Local paths to attach"`
	MailNotify bool     `json:"mail_notify"`
}) ([]tool.Change, error) {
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
	text, err := in.apply(page.Content, "get_wiki", lineGap)
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	target := edit{
		kind: "wiki", path: backlog.Path("/wikis/%s", page.ID), project: project, key: "wiki " + view.IDText(page), title: page.Name, url: call.Backlog.WikiURL(page.ID),
		wanted: fieldValues{longValue("content", "content", text)}, extra: url.Values{},
	}
	target.current, _ = wikiValues(ctx, call.Backlog, page)
	if name != "" {
		target.wanted = append(target.wanted, wikiName(name, page.Tags))
	}
	change := withExtras(target.change(call), func(change *tool.Change) {
		notifyByMail(in.MailNotify, change, target.extra)
		if len(page.Tags) == 0 && strings.HasPrefix(name, "[") {
			change.Undo = joinUndo(change.Undo, stays("The tags that %s was given may stay.", target.key))
		}
	})
	attach := attaching(target, files, func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		form := url.Values{}
		if err := files.send(ctx, session, form); err != nil {
			return tool.Item{}, err
		}
		_, err := backlog.Send[[]backlog.Attachment](ctx, session, backlog.Write{Method: http.MethodPost, Path: target.path + "/attachments", Form: form})
		return tool.Item{}, err
	})
	return changesMade(change, attach), checkNotation(project, text, page.Content)
})
