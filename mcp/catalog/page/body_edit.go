package page

import (
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// bodyEdit is the ways to change the text of a wiki page or a document.
type bodyEdit struct {
	Edits   []change.Replacement `json:"edits" doc:"Each find must match exactly once"`
	Append  string               `json:"append"`
	Content string               `json:"content" doc:"Whole new text; needs version"`
	Version string               `json:"version" doc:"From the last part of a read"`
}

func (e bodyEdit) isEmpty() bool { return len(e.Edits) == 0 && e.Append == "" && e.Content == "" }

// addTo puts the edit of a page's text into a change. reader is the tool that reads the page.
func (e bodyEdit) addTo(call *tool.Call, c *change.Change, page record.Record, textFormat, reader string) error {
	if e.isEmpty() {
		return nil
	}
	old, version := page.Values.Get(record.Content), text.Fold(e.Version)
	edit := change.Edit{Field: record.Content, Before: old, Guarded: version != ""}
	switch {
	case e.Content == "":
		edit.Adjust = &change.Adjustment{Replacements: e.Edits, Append: e.Append, AsParagraph: page.Ref.Kind == record.Document}
		edit, _ = draft.Preview(edit)
	case len(e.Edits) > 0 || e.Append != "":
		return tool.BadInput("content replaces the whole text, so it cannot go with edits or append. Pass one or the other.")
	case version == "":
		return tool.BadInput("Nothing was changed: content replaces the whole text, so it needs the version that the last part of %s gives. "+
			"Read to the end first, or use edits or append, which leave the rest alone.", reader)
	default:
		edit.After = record.Text(record.WithLineEnd(e.Content, change.LineEndOf(old.Text)))
	}
	if version != "" && version != page.TextVersion && edit.Changes() {
		c.Clash = backlog.Errorf(backlog.Conflict, "Nothing was changed: the text has changed since that version was read, or the version is not from %s. "+
			"Read it again to the end, and redo the change on the new text.", reader)
	}
	c.Edits = append(c.Edits, edit)
	return draft.CheckWriting(call, textFormat, edit)
}

// partsAsked keeps, of the changes of one page, those that an argument was given for.
func partsAsked(parts ...change.Change) []change.Change {
	return slices.DeleteFunc(parts, func(part change.Change) bool { return len(part.Edits)+len(part.Files) == 0 })
}
