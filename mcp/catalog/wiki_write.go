package catalog

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

var updateWiki = tool.Write(tool.Spec{
	Name:        "update_wiki",
	Description: "Edit, append to or rename a wiki page.",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Wiki string `json:"wiki" arg:"required,ref"`
	bodyEdit
	Name       string `json:"name"`
	MailNotify bool   `json:"mail_notify"`
}) ([]tool.Change, error) {
	name := strings.TrimSpace(in.Name)
	if in.isEmpty() && name == "" {
		return nil, tool.BadInput("Nothing to change. Pass edits, append, content, name or files.")
	}
	page, project, err := findWiki(ctx, call.Backlog, in.Wiki)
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
	// A new name keeps the page's tags, unless it brings its own.
	if name != "" && !strings.HasPrefix(name, "[") {
		name = taggedName(name, page.Tags)
	}
	item := editableWiki(call.Backlog, page, project)
	edits := slices.Concat(item.setText("name", name), item.set("content", pageValue{Sent: text}))
	return changesMade(item.change(call, edits, mailForm(in.MailNotify))), nil
})

func mailForm(notify bool) url.Values {
	return url.Values{"mailNotify": {strconv.FormatBool(notify)}}
}

// taggedName is a name as Backlog takes it: tags are set by a prefix, and by nothing else.
func taggedName(name string, tags []backlog.Item) string {
	if len(tags) == 0 || strings.HasPrefix(name, "[") {
		return name
	}
	return "[" + strings.Join(backlog.Names(tags), "][") + "] " + name
}

func loadWiki(ctx context.Context, session *backlog.Session, ref string) (editable, error) {
	page, project, err := findWiki(ctx, session, ref)
	return editableWiki(session, page, project), err
}

func editableWiki(session *backlog.Session, page backlog.Wiki, project backlog.Project) editable {
	id := strconv.FormatInt(page.ID, 10)
	return editable{
		kind: wikiKind, ref: id, project: project, key: "wiki " + id, title: page.Name, url: session.WikiURL(page.ID),
		fields: map[string]pageValue{"name": {Sent: taggedName(page.Name, page.Tags)}, "content": {Sent: page.Content}},
		save: func(ctx context.Context, session *backlog.Session, edits []pageEdit, extra url.Values) (editable, error) {
			saved, err := backlog.Send[backlog.Wiki](ctx, session, backlog.Write{Method: http.MethodPatch, Path: backlog.Path("/wikis/%s", id), Form: editForm(edits, extra, nil)})
			return editableWiki(session, saved, project), err
		},
	}
}
