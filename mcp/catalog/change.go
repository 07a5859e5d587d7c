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

// pageCreation returns the change that makes a new item, without its Apply, and the form to send.
func pageCreation(project backlog.Project, kind, title string, values ...fieldValue) (tool.Change, url.Values) {
	edits := fieldValues{}.editsTo(values)
	return tool.Change{
		Action: approval.Create, Kind: kind, Project: project, Title: title, Fields: edits.shown(),
		Undo: stays("The new %s %q stays: undo removes nothing that others may have started to use.", strings.ReplaceAll(kind, "_", " "), title),
	}, edits.form()
}

// attaching returns the change that attaches files to an item by a request of their own.
func attaching(to edit, files uploads, send applyFunc) tool.Change {
	change := tool.Change{Action: approval.Upload, Kind: to.kind, Project: to.project, Key: to.key, Title: to.title, Unchanged: true}
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		if _, err := send(ctx, session); err != nil {
			return tool.Item{}, err
		}
		return tool.Item{URL: to.url, Changes: []tool.FieldChange{{Field: "files", To: files.names()}}}, nil
	}
	files.addTo(&change)
	return change
}

// withExtras lets add put more into an edit that changes something, and keeps
// what that says about undo when the edit's own record replaces the plan's.
func withExtras(change tool.Change, add func(*tool.Change)) tool.Change {
	if change.Unchanged {
		return change
	}
	add(&change)
	apply, staying := change.Apply, tool.Undo{Stays: change.Undo.Stays}
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		item, err := apply(ctx, session)
		if item.Undo != nil {
			item.Undo = new(joinUndo(*item.Undo, staying))
		}
		return item, err
	}
	return change
}

// changesMade drops the changes that do nothing, but for one if that is all there is.
func changesMade(changes ...tool.Change) []tool.Change {
	made := slices.DeleteFunc(slices.Clone(changes), func(change tool.Change) bool { return change.Unchanged })
	if len(made) == 0 {
		return changes[:1]
	}
	return made
}

// creation adds something that has a name to one of a project's lists.
func creation(kind string, project backlog.Project, path string, values fieldValues) tool.Change {
	name, edits := values.text("name"), fieldValues{}.editsTo(values)
	return tool.Change{
		Action: approval.Create, Kind: kind, Project: project, Key: name, Fields: edits.shown(),
		Undo:  stays("The new %s %q stays, since issues may use it by now.", kind, name),
		Apply: request(http.MethodPost, path, edits.form()),
	}
}

// applyFunc is the type of tool.Change.Apply.
type applyFunc = func(context.Context, *backlog.Session) (tool.Item, error)

// request is a write whose reply is of no interest.
func request(method, path string, form url.Values) applyFunc {
	return func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		_, err := backlog.Send[struct{}](ctx, session, backlog.Write{Method: method, Path: path, Form: form})
		return tool.Item{}, err
	}
}

// maxBatch is twice what a paid plan lets a user write in a minute.
const maxBatch = 300

func checkBatchSize(items int) error {
	if items > maxBatch {
		return tool.BadInput("One call changes at most %d items, and this one has %d. Split the work into several calls.", maxBatch, items)
	}
	return nil
}
