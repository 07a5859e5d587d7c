package catalog

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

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
