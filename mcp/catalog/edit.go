package catalog

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

// itemKind is how one kind of item is read and saved, as field values.
type itemKind struct {
	read func(ctx context.Context, session *backlog.Session, path string) (fieldValues, error)
	save func(ctx context.Context, session *backlog.Session, path string, form url.Values) (fieldValues, error)
}

// itemKindOf knows every kind of item whose fields can be edited and put back.
func itemKindOf(kind string) itemKind {
	switch kind {
	case "issue":
		return patchable(issueValues)
	case "comment":
		return patchable(commentValues)
	case "wiki":
		return patchable(wikiValues)
	case "document":
		return itemKind{readDocument, saveDocument}
	case "pull_request":
		return patchable(pullRequestValues)
	case "pull_request_comment":
		return itemKind{readPullRequestComment, patchable(commentValues).save}
	case "milestone":
		return milestoneKind()
	case "project":
		return patchable(projectValues)
	case "watching":
		return patchable(watchingValues)
	}
	return itemKind{}
}

// patchable is a kind of item that has a GET and a PATCH at one path.
func patchable[T any](values func(context.Context, *backlog.Session, T) (fieldValues, error)) itemKind {
	return itemKind{
		read: func(ctx context.Context, session *backlog.Session, path string) (fieldValues, error) {
			item, err := backlog.Get[T](ctx, session, path)
			if err != nil {
				return nil, err
			}
			return values(ctx, session, item)
		},
		save: func(ctx context.Context, session *backlog.Session, path string, form url.Values) (fieldValues, error) {
			item, err := backlog.Send[T](ctx, session, backlog.Write{Method: http.MethodPatch, Path: path, Form: form})
			if err != nil {
				return nil, err
			}
			saved, err := values(ctx, session, item)
			if err != nil {
				return nil, &backlog.Error{Kind: backlog.KindOf(err), Message: err.Error(), MayHaveHappened: true}
			}
			return saved, nil
		},
	}
}

// trustedFor is how long a read stands for a field that is simply overwritten.
// It spares a quick batch a second read of each item.
const trustedFor = 3 * time.Second

// edit is a planned change of one item's fields.
type edit struct {
	kind, path      string
	project         backlog.Project
	key, title, url string
	current, wanted fieldValues
	// extra is sent beside the fields. It may be filled until the change is applied.
	extra url.Values
	// overwrites marks new values that owe nothing to the current ones.
	overwrites bool
	// patched is the parameter, if any, whose new text was made from the current one by edits.
	patched string
	// saved, if set, sees what Backlog saved.
	saved func(fieldValues)
}

// change gives the dialog, the request and the undo from the same edits.
func (e edit) change(call *tool.Call) tool.Change {
	edits, planned := e.current.editsTo(e.wanted), time.Now()
	return tool.Change{
		Action: approval.Update, Kind: e.kind, Project: e.project, Key: e.key, Title: e.title,
		Fields: edits.shown(), Unchanged: len(edits) == 0, Undo: e.undo(edits),
		Verify: func(ctx context.Context) error {
			planned = time.Now()
			return e.expect(ctx, call.Backlog, e.current)
		},
		Recheck: func(ctx context.Context) error {
			if len(edits) == 0 || e.overwrites && time.Since(planned) < trustedFor {
				return nil
			}
			return e.expect(ctx, call.Backlog, slice.Map(edits, func(edit fieldEdit) fieldValue { return edit.Before }))
		},
		Apply: func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			form := edits.form()
			maps.Copy(form, e.extra)
			saved, err := itemKindOf(e.kind).save(ctx, session, e.path, form)
			if err != nil {
				return tool.Item{}, err
			}
			if e.saved != nil {
				e.saved(saved)
			}
			made := e.asSaved(edits, saved)
			changed := slices.DeleteFunc(slices.Clone(made), func(edit fieldEdit) bool { return edit.Before.same(edit.After) })
			return tool.Item{URL: e.url, Changes: changed.reported(), Undo: new(e.undo(made))}, nil
		},
	}
}

// expect fails unless the item still has the given values.
func (e edit) expect(ctx context.Context, session *backlog.Session, expected fieldValues) error {
	now, err := itemKindOf(e.kind).read(ctx, session, e.path)
	if err != nil {
		return err
	}
	if differing := now.editsTo(expected); len(differing) > 0 {
		return backlog.Errorf(backlog.Conflict, "%s changed meanwhile (%s), so it was left as it is. Read it again, then retry.", e.key, differing.names())
	}
	return nil
}

// asSaved returns the edits with the values that Backlog made of them. Fields
// that the change brought with it join them, since undoing it takes them away.
func (e edit) asSaved(planned fieldEdits, saved fieldValues) fieldEdits {
	made := slices.Clone(planned)
	for i, edit := range made {
		if after := saved.like(edit.After); !after.same(edit.After) {
			made[i].After = after
		}
	}
	for _, after := range saved {
		if e.current.index(after.Param) < 0 && e.wanted.index(after.Param) < 0 {
			made = append(made, fieldEdit{after.absent(), after})
		}
	}
	return made
}

func (e edit) undo(edits fieldEdits) tool.Undo {
	if len(edits) == 0 {
		return tool.Undo{}
	}
	return undoSteps(undoStep{Kind: fieldsStep, Item: e.kind, Path: e.path, ProjectID: e.project.ID, Key: e.key, Title: e.title, Edits: edits})
}
