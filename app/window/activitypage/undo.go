//go:build !headless

package activitypage

import (
	"context"
	"strings"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/review"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog"
)

// undoChanges is the work of reading what an undo of the call would write.
func (p *Page) undoChanges(call feed.Call) func(context.Context) ([]approval.Change, error) {
	return func(context.Context) ([]approval.Change, error) {
		steps, err := p.Pipeline.UndoSteps(call.ID)
		if err != nil {
			return nil, err
		}
		return catalog.DescribeUndo(steps)
	}
}

// changedFields names the first items with their fields, and counts the rest.
func changedFields(changes []approval.Change, most int, separator string) string {
	var items []string
	for _, change := range changes[:min(len(changes), most)] {
		var names []string
		for _, field := range change.Fields {
			names = append(names, review.FieldName(field.Name))
		}
		items = append(items, i18n.T("%s: %s", text.Shorten(change.Target, 36), words.List(names)))
	}
	if len(changes) > most {
		items = append(items, i18n.T("and %d more", len(changes)-most))
	}
	return strings.Join(items, separator)
}

func (p *Page) undo(call feed.Call) {
	state.Background(p.Shell.Loop, func(ctx context.Context) (review.Text, error) {
		changes, err := p.undoChanges(call)(ctx)
		return review.Describe(changes), err
	}, func(text review.Text, err error) {
		if err != nil {
			p.Shell.ShowError(i18n.T("The change was not undone"), err)
			return
		}
		view := ui.NewTextView()
		view.Set(text.Brief)
		body := ui.Column(10, ui.Body(i18n.T("The earlier values are written back to Backlog. If someone has edited them since, nothing is overwritten.")),
			ui.Height(280, ui.Sheet(view.List)))
		p.Shell.Ask(shell.Wide, i18n.T("Undo this change?"), body, i18n.T("Undo"), (*ui.Button).Primary, func() { p.runUndo(call) })
	})
}

func (p *Page) runUndo(call feed.Call) {
	state.Background(p.Shell.Loop, func(ctx context.Context) (string, error) {
		undone, err := p.Pipeline.Undo(ctx, state.WindowCaller(), call.ID)
		if err != nil {
			return "", err
		}
		changes, err := catalog.DescribeUndo(undone.Steps)
		text := changedFields(changes, 10, "\n")
		if len(changes) == 0 {
			text = i18n.T("Nothing was left to take back.")
		}
		if len(undone.Stays) > 0 {
			text += "\n\n" + i18n.T("Some things stay as they are, such as the history, sent notifications, files, and new or deleted items.")
			if !i18n.Japanese() {
				text += " " + strings.Join(undone.Stays, " ")
			}
		}
		return text, err
	}, func(text string, err error) {
		if err != nil {
			p.Shell.ShowError(i18n.T("The change was not undone"), err)
			return
		}
		p.Shell.Inform(i18n.T("The change was undone"), ui.Body(text))
	})
}
