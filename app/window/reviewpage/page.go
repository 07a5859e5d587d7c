//go:build !headless

// Package reviewpage lists the changes that wait for the user or are being made, and shows one of them.
package reviewpage

import (
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/review"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/proposal"
)

// Page is the Review page.
type Page struct{ *review.Desk }

// Label is the page's name in the sidebar, with the count of what waits.
func (p *Page) Label() string {
	if count := len(p.Proposals.Waiting); count > 0 {
		return i18n.T("%s (%s)", i18n.T("Review"), i18n.Number(count))
	}
	return i18n.T("Review")
}

type view struct {
	*Page
	// selected stays on a proposal that has ended, until its panel has nothing left to tell.
	selected string
	open     []*proposal.Proposal
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, id string) ui.Object {
	v := &view{Page: p, selected: id}
	s.Each(func() {
		v.open = slices.Concat(p.Proposals.Waiting, p.Proposals.Running)
		if v.selected == "" && len(v.open) > 0 {
			v.selected = v.open[0].ID
		}
	})
	type choice struct {
		id     string
		loaded bool
	}
	list := v.list(s)
	body := shell.Nested(s, func() choice { return choice{v.selected, p.Proposals.Readings > 0} }, func(now choice, inner *state.Scope) ui.Object {
		switch {
		case !now.loaded:
			return nil
		case now.id == "":
			return v.empty()
		}
		return v.panel(now.id).Build(inner)
	})
	return ui.Pad(16, 24, ui.Column(12, list, ui.Grow(body)))
}

func (v *view) panel(id string) *review.Panel {
	return &review.Panel{Desk: v.Desk, ID: id, OnDone: func(made bool) {
		if made {
			v.Shell.Toast(i18n.T("The changes were made. Activity has them, with Undo."))
		}
		if v.selected == id {
			v.selected = ""
			v.Shell.Redraw()
		}
	}}
}

func (v *view) empty() ui.Object {
	return ui.Empty(theme.ConfirmIcon(), i18n.T("Nothing is waiting for you"),
		i18n.T("A change that needs your approval waits here for seven days, also while the app is closed."),
		ui.NewButton(i18n.T("See what was done"), func() { v.Shell.Open(place.Activity.Top()) }))
}

// list is there only while there is more than one to choose from.
func (v *view) list(s *state.Scope) ui.Object {
	const rowHeight, mostRows = 28, 4
	list := ui.NewList(rowHeight, v.newRow)
	list.OnSelected = func(index int) {
		v.selected = v.open[index].ID
		v.Shell.Redraw()
	}
	type shape struct{ readings, selected int }
	state.OnChange(s, func() shape {
		return shape{v.Proposals.Readings, slices.IndexFunc(v.open, func(open *proposal.Proposal) bool { return open.ID == v.selected })}
	}, func(now shape) { list.Update(len(v.open), 0, now.selected) })
	return shell.Live(s, func() int { return min(len(v.open), mostRows) }, func(rows int) ui.Object {
		return ui.When(rows > 1, ui.Height(float32(rows*rowHeight+12), ui.Sheet(list)))
	})
}

func (v *view) newRow() ui.ListRow {
	when, what, stage := ui.Note("").OneLine(), ui.Body("").OneLine(), ui.Note("").OneLine()
	content := ui.Pad(0, 12, ui.Row(10, ui.Width(76, when), ui.Grow(what), ui.Width(90, stage)))
	return ui.ListRow{Content: content, Show: func(index int) {
		if index >= len(v.open) {
			return
		}
		open := v.open[index]
		when.Set(words.Clock(open.At))
		what.Set(sentence.Proposal(open))
		if open.State == proposal.Waiting {
			stage.SetToned(i18n.T("Waiting"), ui.Warn)
		} else {
			stage.SetToned(i18n.T("Running"), ui.Accent)
		}
	}}
}
