package catalog

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

var addWiki = tool.Write(tool.Spec{
	Name:        "add_wiki",
	Description: "Create a wiki page in the project's text_format.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project    string `json:"project" arg:"required,ref"`
	Name       string `json:"name" arg:"required" doc:"/ nests it; a [tag] prefix tags it"`
	Content    string `json:"content" arg:"required"`
	MailNotify bool   `json:"mail_notify"`
}) ([]tool.Change, error) {
	project, err := projectToAddTo(ctx, call, in.Project, wikiFeature)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.Name)
	if name == "" {
		return nil, tool.BadInput("The argument name is required.")
	}
	change, form := pageCreation(project, "wiki", name, plainValue("name", "name", name), longValue("content", "content", in.Content))
	form.Set("projectId", idText(project))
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

var updateWiki = tool.Write(tool.Spec{
	Name:        "update_wiki",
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
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	target := edit{
		kind: "wiki", path: backlog.Path("/wikis/%s", page.ID), project: project, key: "wiki " + idText(page), title: page.Name, url: call.Backlog.WikiURL(page.ID),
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

func notifyByMail(wanted bool, change *tool.Change, form url.Values) {
	if wanted {
		form.Set("mailNotify", "true")
		change.Fields = append(change.Fields, approval.Field{Name: "mail_notify", New: "true"})
		change.Undo = joinUndo(change.Undo, stays("Notifications were already sent."))
	}
}

func wikiValues(_ context.Context, _ *backlog.Session, page backlog.Wiki) (fieldValues, error) {
	return fieldValues{wikiName(page.Name, page.Tags), longValue("content", "content", page.Content)}, nil
}

// wikiName keeps a page's tags, unless name brings its own: Backlog sets them by this prefix alone.
func wikiName(name string, tags []backlog.Item) fieldValue {
	if len(tags) > 0 && !strings.HasPrefix(name, "[") {
		name = "[" + strings.Join(slices.Sorted(slices.Values(backlog.Names(tags))), "][") + "] " + name
	}
	return plainValue("name", "name", name)
}
