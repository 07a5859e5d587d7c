package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

// The kinds of editable, as the approval dialog and undo steps name them.
const (
	wikiKind        = "wiki"
	documentKind    = "document"
	pullRequestKind = "pull_request"
	pullCommentKind = "pull_request_comment"
)

// longestReportedDiff keeps a write's answer small: the model wrote the text itself.
const longestReportedDiff = 1000

// editable is a wiki page, a document, a pull request or a comment on one, as
// the fields that can be changed, and changed back.
type editable struct {
	// kind and ref are enough to load it again.
	kind, ref       string
	project         backlog.Project
	key, title, url string
	fields          map[string]pageValue
	// save sends fields by name, and returns the item as Backlog then holds it.
	save func(context.Context, *backlog.Session, []pageEdit, url.Values) (editable, error)
}

// pageValue is a field's value as Backlog takes it and, where that is an id, as people say it.
type pageValue struct {
	Sent  string `json:"sent,omitempty"`
	Label string `json:"label,omitempty"`
}

func (v pageValue) shown() string {
	if v.Label != "" {
		return v.Label
	}
	return v.Sent
}

// pageEdit is one field before and after.
type pageEdit struct {
	Field string    `json:"field"`
	Old   pageValue `json:"old"`
	New   pageValue `json:"new"`
}

func (e pageEdit) isLong() bool { return e.Field == "content" || e.Field == "description" }

// pageStep is what undo keeps of one change.
type pageStep struct {
	Kind  string     `json:"kind"`
	Ref   string     `json:"ref"`
	Edits []pageEdit `json:"edits"`
}

func loadEditable(ctx context.Context, session *backlog.Session, kind, ref string) (editable, error) {
	switch kind {
	case wikiKind:
		return loadWiki(ctx, session, ref)
	}
	return editable{}, fmt.Errorf("a change to a %s cannot be undone by this version", kind)
}

// set returns the edit that gives a field a value, or none if it has that value.
func (e editable) set(field string, value pageValue) []pageEdit {
	if e.fields[field].Sent == value.Sent {
		return nil
	}
	return []pageEdit{{field, e.fields[field], value}}
}

// setText is set for an argument, which is empty when it was not given.
func (e editable) setText(field, text string) []pageEdit {
	if text == "" {
		return nil
	}
	return e.set(field, pageValue{Sent: text})
}

// change plans one request that makes edits. extra goes into its form too.
func (e editable) change(call *tool.Call, edits []pageEdit, extra url.Values) tool.Change {
	stillAsPlanned := func(ctx context.Context) error {
		now, err := loadEditable(ctx, call.Backlog, e.kind, e.ref)
		if err != nil {
			return err
		}
		for _, edit := range edits {
			if now.fields[edit.Field].Sent != edit.Old.Sent {
				return backlog.Errorf(backlog.Conflict, "Someone changed the %s of %s meanwhile, and their edit is kept. Read it again, then retry.", edit.Field, e.key)
			}
		}
		return nil
	}
	change := e.heading(approval.Update)
	change.Unchanged, change.Undo = len(edits) == 0, e.undo(edits)
	change.Verify, change.Recheck = stillAsPlanned, stillAsPlanned
	change.Fields = mapped(edits, func(edit pageEdit) approval.Field {
		return approval.Field{Name: edit.Field, Old: edit.Old.shown(), New: edit.New.shown(), Long: edit.isLong()}
	})
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		saved, err := e.save(ctx, session, edits, extra)
		if err != nil {
			return tool.Item{}, err
		}
		// Backlog rewrites mentions and Markdown, and undo must know the text that it really holds.
		made := slices.Clone(edits)
		for i, edit := range made {
			if value, known := saved.fields[edit.Field]; known {
				made[i].New = value
			}
		}
		undo := e.undo(made)
		return tool.Item{URL: e.url, Changes: mapped(made, reportedEdit), Undo: &undo}, nil
	}
	return change
}

// heading returns a change to the item, with nothing in it yet.
func (e editable) heading(action approval.Action) tool.Change {
	kind := e.kind
	if kind == pullCommentKind {
		kind = "comment"
	}
	return tool.Change{Action: action, Kind: kind, Project: e.project, Key: e.key, Title: e.title}
}

func (e editable) undo(edits []pageEdit) tool.Undo {
	if len(edits) == 0 {
		return tool.Undo{}
	}
	step, _ := tool.Encode(pageStep{e.kind, e.ref, edits}) // strings always encode
	return tool.Undo{Steps: []json.RawMessage{step}}
}

func reportedEdit(edit pageEdit) tool.FieldChange {
	if edit.isLong() {
		return tool.FieldChange{Field: edit.Field, Diff: textDiff(edit.Old.Sent, edit.New.Sent, longestReportedDiff)}
	}
	return tool.FieldChange{Field: edit.Field, From: edit.Old.shown(), To: edit.New.shown()}
}

// editForm returns extra with the edits, under the parameters' names where those differ.
func editForm(edits []pageEdit, extra url.Values, parameters map[string]string) url.Values {
	form := url.Values{}
	for name, values := range extra {
		form[name] = values
	}
	for _, edit := range edits {
		name, differs := parameters[edit.Field]
		if !differs {
			name = edit.Field
		}
		form.Set(name, edit.New.Sent)
	}
	return form
}

// planPageUndo returns the change that takes a step back, unless someone has changed one of its fields since.
func planPageUndo(ctx context.Context, call *tool.Call, raw json.RawMessage) (tool.Change, error) {
	var step pageStep
	if err := json.Unmarshal(raw, &step); err != nil {
		return tool.Change{}, err
	}
	item, err := loadEditable(ctx, call.Backlog, step.Kind, step.Ref)
	if err != nil {
		return tool.Change{}, err
	}
	var back []pageEdit
	for _, edit := range step.Edits {
		if now := item.fields[edit.Field].Sent; now != edit.New.Sent && now != edit.Old.Sent {
			return tool.Change{}, backlog.Errorf(backlog.Conflict, "The %s of %s has been changed since, and undo would overwrite that.", edit.Field, item.key)
		}
		back = append(back, item.set(edit.Field, edit.Old)...)
	}
	return item.change(call, back, nil), nil
}

// changesMade drops the changes that do nothing, but for one if that is all there is.
func changesMade(changes ...tool.Change) []tool.Change {
	made := slices.DeleteFunc(slices.Clone(changes), func(change tool.Change) bool { return change.Unchanged })
	if len(made) == 0 {
		return changes[:1]
	}
	return made
}
