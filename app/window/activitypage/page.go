//go:build !headless

// Package activitypage is the live log in sentences, with the details of a call and its undo.
package activitypage

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
)

// Page is the Activity page.
type Page struct {
	Shell     *shell.Shell
	Calls     *state.Calls
	Log       *activity.Log
	Proposals *proposal.Store
	Commits   *commit.Committer
	Pipeline  *pipeline.Pipeline
}

// view is the list, with the details of the selected call below it.
type view struct {
	*Page
	list *ui.List
	// selected and newest are call ids, which stay put while rows arrive.
	selected, newest string
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, callID string) ui.Object {
	v := &view{Page: p, selected: callID}
	v.list = ui.NewList(30, v.newRow)
	v.list.OnSelected = func(index int) { v.choose(p.Calls.At(index).ID) }
	s.Each(v.updateList)
	table := ui.Grow(ui.Sheet(ui.Layers(v.list, v.emptyState(s))))
	return ui.Pad(12, 24, ui.Column(8, v.glance(s), v.toolbar(s), table, v.details(s), v.footer(s)))
}

func (v *view) choose(id string) {
	v.selected = id
	v.Shell.Redraw()
}

func (v *view) updateList() {
	above := max(v.Calls.Index(v.newest), 0)
	v.newest = ""
	if v.Calls.Len() > 0 {
		v.newest = v.Calls.At(0).ID
	}
	v.list.Update(v.Calls.Len(), above, v.Calls.Index(v.selected))
}

func (v *view) newRow() ui.ListRow {
	const longestDetail = 40
	when, what, detail, outcome := ui.Note("").OneLine(), ui.Body("").OneLine(), ui.Code(""), ui.Note("")
	row := ui.Row(12, ui.Width(72, when), ui.Grow(what), detail, outcome)
	return ui.ListRow{Content: ui.Pad(0, 14, row), Show: func(index int) {
		if index >= v.Calls.Len() {
			return
		}
		call := v.Calls.At(index)
		main, values := sentence.Split(call.Sentence)
		when.Set(words.Clock(call.Time))
		what.Set(main)
		detail.Set(text.Shorten(values, longestDetail))
		outcome.SetToned(v.outcome(call))
		row.Layout.Layout(row.Objects, row.Size())
	}}
}

func (v *view) outcome(call *feed.Call) (string, ui.Tone) {
	facts := call.Facts()
	switch {
	case v.Calls.IsUndone(call.ID):
		return i18n.T("Undone"), ui.Neutral
	case facts.Kind == feed.Access:
		return i18n.T("Access"), ui.Accent
	case facts.Kind == feed.Changed && facts.Outcome == activity.OK:
		return i18n.T("Changed"), ui.Accent
	case facts.Kind == feed.Changed && facts.Outcome != activity.Waiting && facts.Outcome != activity.Running:
		return i18n.T("Partly changed"), ui.Warn
	}
	tone := map[activity.Outcome]ui.Tone{
		activity.Running: ui.Accent, activity.Waiting: ui.Warn, activity.Refused: ui.Bad, activity.Denied: ui.Bad, activity.Error: ui.Bad,
	}[facts.Outcome]
	return words.Outcome(facts.Outcome, facts.Reason), tone
}

func (v *view) emptyState(s *state.Scope) ui.Object {
	type emptiness struct{ reading, none, noMatch bool }
	return shell.Live(s, func() emptiness {
		return emptiness{!v.Calls.Complete, v.Calls.Total() == 0, v.Calls.Len() == 0}
	}, func(now emptiness) ui.Object {
		switch {
		case !now.noMatch:
			return nil
		case now.reading:
			return ui.Empty(theme.HistoryIcon(), i18n.T("Reading the log…"), "", nil)
		case now.none:
			return ui.Empty(theme.HistoryIcon(), i18n.T("No calls yet"),
				i18n.T("Everything that AI clients do in Backlog shows here."),
				ui.NewButton(i18n.T("Set up a client"), func() { v.Shell.Open(place.Clients.Top()) }))
		}
		return ui.Empty(theme.SearchIcon(), i18n.T("No call matches"), i18n.T("Try other words, or show every call."),
			ui.NewButton(i18n.T("Clear the filter"), func() {
				v.Calls.SetFilter(feed.Filter{})
				v.Shell.Open(place.Activity.Top())
			}))
	})
}

func (v *view) footer(s *state.Scope) ui.Object {
	count := ui.Note("").OneLine()
	state.OnChange(s, func() string {
		switch {
		case !v.Calls.Complete:
			return i18n.T("Reading the log…")
		case v.Calls.Len() == v.Calls.Total():
			return i18n.T("Entries: %s", i18n.Number(v.Calls.Total()))
		}
		return i18n.T("Entries: %s of %s", i18n.Number(v.Calls.Len()), i18n.Number(v.Calls.Total()))
	}, count.Set)
	return ui.Row(12, ui.Width(200, count), ui.Grow(v.rateLimit(s)), v.exportButton(s))
}

func (v *view) rateLimit(s *state.Scope) ui.Object {
	limit := ui.Note("").OneLine().Aligned(fyne.TextAlignTrailing)
	var expiry *time.Timer
	state.OnChange(s, func() activity.Rate { return v.Calls.TightestRate(time.Now()) }, func(rate activity.Rate) {
		if expiry != nil {
			expiry.Stop()
		}
		if rate.Limit == 0 {
			limit.Set("")
			return
		}
		tone := ui.Neutral
		if rate.Remaining*5 < rate.Limit {
			tone = ui.Warn
		}
		limit.SetToned(i18n.T("Backlog's rate limit: %d of %d left until %s", rate.Remaining, rate.Limit, words.Clock(rate.Reset)), tone)
		expiry = v.Shell.After(time.Until(rate.Reset), v.Shell.Redraw)
	})
	return limit
}
