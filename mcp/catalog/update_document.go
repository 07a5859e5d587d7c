package catalog

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

type updateDocumentInput struct {
	Document string `json:"document" arg:"required,ref"`
	bodyEdit
	Title      string   `json:"title"`
	Emoji      string   `json:"emoji"`
	AddTags    []string `json:"add_tags"`
	RemoveTags []string `json:"remove_tags"`
	Files      []string `json:"files" doc:"Local paths to attach"`
}

var updateDocument = tool.Write(tool.Spec{
	Name:        "update_document",
	Purpose:     "Edit a document",
	Description: "Edit, append to or rename a document.",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updateDocumentInput) ([]tool.Change, error) {
	in.Title, in.Emoji = strings.TrimSpace(in.Title), strings.TrimSpace(in.Emoji)
	if in.isEmpty() && len(in.Title)+len(in.Emoji)+len(in.AddTags)+len(in.RemoveTags)+len(in.Files) == 0 {
		return nil, tool.BadInput("Nothing to change was given. Pass edits, append, content, title, emoji, tags or files.")
	}
	document, project, err := resolve.Document(ctx, call.Backlog, in.Document)
	if err != nil {
		return nil, err
	}
	if err := call.MayChange(project); err != nil {
		return nil, err
	}
	requests, err := in.requests(document)
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	target := edit{
		kind: "document", path: backlog.Path("/documents/%s", document.ID), project: project, key: document.ID, title: document.Title,
		url: call.Backlog.DocumentURL(project.Key, document.ID), current: documentValues(document),
	}
	changes := slice.Map(requests, func(wanted fieldValues) tool.Change {
		part := target
		part.wanted = wanted
		// Undo sends only fields that the item had, so a new tag is there beforehand, empty.
		part.current = fieldValues(slice.Map(wanted, fieldValue.cleared)).with(target.current...)
		return part.change(call)
	})
	for _, file := range files {
		changes = append(changes, attaching(target, uploads{file}, func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			_, err := backlog.Send[backlog.Attachment](ctx, session, backlog.Write{Method: http.MethodPost, Path: target.path + "/attachments", File: &file.File})
			return tool.Item{}, err
		}))
	}
	return changesMade(changes...), nil
})

// requests groups the wanted values as Backlog takes them: the text, the heading, new tags, old tags.
func (in updateDocumentInput) requests(document backlog.Document) ([]fieldValues, error) {
	if document.BodyIsStale && !in.isEmpty() {
		return nil, backlog.Errorf(backlog.Conflict, "Nothing was changed. %s The user can edit it in Backlog.", resolve.StaleBody)
	}
	typed, err := in.apply(document.Body, "get_document", paragraphGap)
	if err != nil {
		return nil, err
	}
	var body, added, removed fieldValues
	if !in.isEmpty() {
		body = fieldValues{longValue("content", "content", typed)}
	}
	for _, name := range in.RemoveTags {
		tag, err := backlog.Match(document.Tags, name, "tag of the document")
		if err != nil {
			return nil, err
		}
		removed = removed.with(tagValue(tag.Name).cleared())
	}
	for _, name := range in.AddTags {
		known := slices.ContainsFunc(document.Tags, func(tag backlog.Item) bool { return text.Fold(tag.Name) == text.Fold(name) })
		if name = strings.TrimSpace(name); !known && name != "" {
			added = added.with(tagValue(name))
		}
	}
	heading := fieldValues{plainValue("title", "title", cmp.Or(in.Title, document.Title)), plainValue("emoji", "emoji", cmp.Or(in.Emoji, document.Emoji))}
	return []fieldValues{body, heading, added, removed}, nil
}

// tagParam makes each tag a field of its own, so that an edit leaves the others alone.
const tagParam = "tag:"

func tagValue(name string) fieldValue { return plainValue("tag", tagParam+name, name) }

func documentValues(document backlog.Document) fieldValues {
	values := fieldValues{plainValue("title", "title", document.Title), plainValue("emoji", "emoji", document.Emoji)}
	if !document.BodyIsStale {
		values = append(values, longValue("content", "content", document.Body))
	}
	return append(values, slice.Map(backlog.Names(document.Tags), tagValue)...)
}

func readDocument(ctx context.Context, session *backlog.Session, path string) (fieldValues, error) {
	document, err := backlog.Get[backlog.Document](ctx, session, path)
	return documentValues(document), err
}

// saveDocument sends one of the groups that requests makes.
func saveDocument(ctx context.Context, session *backlog.Session, path string, form url.Values) (fieldValues, error) {
	write := backlog.Write{Method: http.MethodPatch, Path: path, Form: form}
	switch {
	case form.Has("title") || form.Has("emoji"):
		document, err := backlog.Send[backlog.Document](ctx, session, write)
		return fieldValues{plainValue("title", "title", document.Title), plainValue("emoji", "emoji", document.Emoji)}, err
	case !form.Has("content"):
		return saveDocumentTags(ctx, session, path, form)
	}
	write.Path += "/content"
	document, err := backlog.Send[backlog.Document](ctx, session, write)
	// Backlog rewrites the Markdown, and undo must know the result, which the reply may lack or have stale.
	if err == nil && (document.BodyIsStale || document.Body == "" && form.Get("content") != "") {
		if document, err = backlog.Get[backlog.Document](ctx, session, path); err != nil {
			err = &backlog.Error{Kind: backlog.KindOf(err), Message: err.Error(), MayHaveHappened: true}
		}
	}
	if document.BodyIsStale {
		document.Body = form.Get("content")
	}
	return fieldValues{longValue("content", "content", document.Body)}, err
}

func saveDocumentTags(ctx context.Context, session *backlog.Session, path string, form url.Values) (saved fieldValues, err error) {
	write := backlog.Write{Method: http.MethodDelete, Path: path + "/tags", Form: url.Values{}}
	for _, param := range slices.Sorted(maps.Keys(form)) {
		name := strings.TrimPrefix(param, tagParam)
		if form.Get(param) != "" {
			write.Method = http.MethodPost
		}
		write.Form.Add("tagNames[]", name)
		saved = append(saved, plainValue("tag", param, form.Get(param)))
	}
	_, err = backlog.Send[[]backlog.Item](ctx, session, write)
	return saved, err
}
