//go:build !headless

package activitypage

import (
	"context"
	"net/url"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/review"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
)

// details shows the selected call. What the list does not hold is read from the log and the change record.
func (v *view) details(s *state.Scope) ui.Object {
	type selection struct {
		call   *feed.Call
		undone bool
	}
	head, pane := ui.NewSlot(), review.NewPane()
	sheet := ui.Grow(ui.Sheet(ui.Column(0, head.Box, ui.Rule(), ui.Grow(pane.Content))))
	state.OnChange(s, func() selection {
		return selection{v.Calls.Find(v.selected), v.Calls.IsUndone(v.selected)}
	}, func(now selection) {
		sheet.Hidden = now.call == nil
		ui.MakeRoom(sheet)
		if now.call == nil {
			return
		}
		head.Set(v.head(now.call, story{}))
		pane.Set(review.Text{})
		state.Background(v.Shell.Loop, func(context.Context) (story, error) { return v.readStory(now.call.ID) }, func(told story, err error) {
			switch {
			case v.Calls.Find(v.selected) != now.call:
			case err != nil:
				head.Set(ui.Column(0, v.head(now.call, story{}), ui.Pad(8, 14, shell.ErrorNotice(ui.Bad, err))))
			default:
				head.Set(v.head(now.call, told))
				pane.Set(told.text)
			}
		})
	})
	return sheet
}

func (v *view) head(call *feed.Call, told story) ui.Object {
	word, tone := v.outcome(call)
	toReview := ui.NewButton(i18n.T("Review…"), func() { v.Shell.Open(place.Review.At(told.openProposal)) }).Primary()
	undo := ui.NewButton(i18n.T("Undo…"), func() { v.askToUndo(call.ID) }).WithIcon(theme.ContentUndoIcon())
	hide := ui.NewButton("", func() { v.choose("") }).Quiet().WithIcon(theme.CancelIcon())
	return ui.Pad(8, 14, ui.Row(8, ui.Badge(tone, word), ui.Grow(ui.Strong(call.Sentence).OneLine()),
		v.openButton(told), ui.When(told.openProposal != "", toReview), ui.When(told.canUndo, undo), hide))
}

func (v *view) openButton(told story) ui.Object {
	address, err := url.Parse(told.address)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return nil
	}
	return ui.NewButton(i18n.T("Open in Backlog"), func() {
		if told.entry.Demo {
			v.Shell.Toast(i18n.T("The demo space has no web pages. With a real space, this opens %s.", told.address))
			return
		}
		v.Shell.OpenURL(address)
	})
}
