package page

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

type updateDocumentInput struct {
	Document string `json:"document" arg:"required,ref"`
	bodyEdit
	Title      string   `json:"title"`
	Emoji      string   `json:"emoji"`
	AddTags    []string `json:"add_tags"`
	RemoveTags []string `json:"remove_tags"`
	Files      []string `json:"files" doc:"Full local paths"`
	tool.Repeatable
}

var updateDocument = tool.Write(tool.Spec{
	Name:        "update_document",
	Description: "Edit, append to or rename a document.",
	Purpose:     "Edit a document",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updateDocumentInput) ([]change.Change, error) {
	heading := draft.Given(draft.Line(record.Title, in.Title), draft.Line(record.Emoji, in.Emoji))
	if in.isEmpty() && len(heading)+len(in.AddTags)+len(in.RemoveTags)+len(in.Files) == 0 {
		return nil, tool.BadInput("Nothing to change was given. Pass edits, append, content, title, emoji, tags or files.")
	}
	document, project, err := resolve.Document(ctx, call.Backlog, in.Document)
	if err != nil {
		return nil, err
	}
	if err := call.MayChange(project); err != nil {
		return nil, err
	}
	if document.BodyIsStale && !in.isEmpty() {
		return nil, backlog.Errorf(backlog.Conflict, "Nothing was changed. %s The user can edit it in Backlog.", resolve.StaleBody)
	}
	added, removed, err := in.tags(document)
	if err != nil {
		return nil, err
	}
	// Backlog takes the text, the heading, new tags, old tags and each file by a request of its own.
	current := record.OfDocument(document)
	part := func(wanted record.Values) change.Change {
		return change.Change{
			Action: change.Update, Target: current.Ref, Project: change.In(project), Edits: change.Edits(current.Values, wanted),
			Key: document.ID, Title: document.Title, URL: call.Backlog.DocumentURL(project.Key, document.ID),
		}
	}
	parts := []change.Change{part(nil), part(heading), part(added), part(removed)}
	if err := in.addTo(call, &parts[0], current, "", "get_document"); err != nil {
		return nil, err
	}
	uploads, err := draft.ReadUploads(call, in.Files)
	for _, file := range uploads.Files {
		attach := part(nil)
		uploads.AddTo(&attach)
		attach.Action, attach.Files = change.Attach, []change.File{file}
		parts = append(parts, attach)
	}
	return partsAsked(parts...), err
})

func (in updateDocumentInput) tags(document backlog.Document) (added, removed record.Values, err error) {
	for _, name := range slices.DeleteFunc(in.AddTags, draft.IsBlank) {
		name = strings.TrimSpace(name)
		if i := slices.IndexFunc(document.Tags, func(tag backlog.Item) bool { return text.Fold(tag.Name) == text.Fold(name) }); i >= 0 {
			name = document.Tags[i].Name
		}
		added.Set(record.Tag(name), record.Text(name))
	}
	for _, name := range in.RemoveTags {
		tag, err := backlog.Match(document.Tags, name, "tag of the document")
		if err != nil {
			return nil, nil, err
		}
		removed.Set(record.Tag(tag.Name), record.Value{})
	}
	return added, removed, nil
}
