//go:build !headless

// Package activitypage is the live log, with the details of a call and its undo.
package activitypage

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
)

// Page is the Activity page.
type Page struct {
	Shell    *shell.Shell
	Calls    *state.Calls
	Pipeline *pipeline.Pipeline
}

// activityView is the live log, with the details of the selected call below it.
type activityView struct {
	*Page
	list *ui.List
	// selected and newest are call ids, which stay put while rows arrive.
	selected, newest string
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, callID string) ui.Object {
	v := &activityView{Page: p, selected: callID}
	v.list = ui.NewList(32, v.newRow)
	v.list.OnSelected = func(index int) {
		v.selected = p.Calls.At(index).ID
		p.Shell.Redraw()
	}
	s.Each(v.updateList)
	heads := callColumns(ui.Note(i18n.T("Time")), ui.Note(i18n.T("Client")), ui.Note(i18n.T("Tool")),
		ui.Note(i18n.T("Target")), ui.Note(i18n.T("Outcome")), ui.Note(i18n.T("Took")))
	table := ui.Sheet(ui.Column(0, ui.Height(32, heads), ui.Rule(), ui.Grow(ui.Layers(v.list, v.emptyState(s)))))
	details := shell.Live(s, func() feed.Call { return p.Calls.Find(v.selected) }, v.details)
	return ui.Pad(16, 24, ui.Column(10, v.toolbar(s), ui.Grow(table), details, v.footer(s)))
}

func (v *activityView) updateList() {
	above := max(v.Calls.Index(v.newest), 0)
	if v.newest = ""; v.Calls.Len() > 0 {
		v.newest = v.Calls.At(0).ID
	}
	v.list.Update(v.Calls.Len(), above, v.Calls.Index(v.selected))
}

func (v *activityView) setFilter(change func(*feed.Filter)) {
	filter := v.Calls.Filter()
	change(&filter)
	v.Calls.SetFilter(filter)
	v.Shell.Redraw()
	v.list.ScrollToTop()
}

func (v *activityView) toolbar(s *state.Scope) ui.Object {
	filter := v.Calls.Filter()
	search := ui.NewInput(i18n.T("Search by tool, issue key or client"), filter.Search)
	search.OnChanged = func(text string) { v.setFilter(func(f *feed.Filter) { f.Search = text }) }
	search.OnSubmitted = func(string) { v.Shell.Focus(v.list) }
	v.Shell.OnFind = func() { v.Shell.Focus(search) }
	kinds := ui.Choice([]string{i18n.T("All"), i18n.T("Changes"), i18n.T("Problems")}, int(filter.Kind), func(index int) {
		v.setFilter(func(f *feed.Filter) { f.Kind = feed.Kind(index) })
	})
	callers := shell.Live(s, func() []string { return v.Calls.Clients() }, func(names []string) ui.Object {
		names = append([]string{""}, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
		labels := []string{i18n.T("All clients")}
		for _, name := range names[1:] {
			labels = append(labels, text.Shorten(words.Client(name), 40))
		}
		return ui.Select(labels, max(slices.Index(names, v.Calls.Filter().Client), 0), func(index int) {
			v.setFilter(func(f *feed.Filter) { f.Client = names[index] })
		})
	})
	return ui.Row(10, ui.Grow(search), ui.Width(190, callers), kinds)
}

func callColumns(when, client, tool, target, outcome, took *ui.Text) ui.Object {
	return ui.Pad(0, 16, ui.Row(10, ui.Width(76, when.OneLine()), ui.Width(116, client.OneLine()), ui.Grow(tool.OneLine()),
		ui.Grow(target.OneLine()), ui.Width(132, outcome.OneLine()), ui.Width(54, took.OneLine().Aligned(fyne.TextAlignTrailing))))
}

func (v *activityView) newRow() ui.ListRow {
	when, client, tool, target, outcome, took := ui.Note(""), ui.Body(""), ui.Body(""), ui.Body(""), ui.Note(""), ui.Note("")
	return ui.ListRow{Content: callColumns(when, client, tool, target, outcome, took), Show: func(index int) {
		if index >= v.Calls.Len() {
			return
		}
		call := v.Calls.At(index)
		when.Set(words.Clock(call.Time))
		client.Set(words.Client(call.Client))
		tool.Set(call.Tool)
		target.Set(call.Target)
		outcome.SetToned(callOutcome(call))
		if call.Outcome == activity.Running {
			took.Set("")
		} else {
			took.Set(words.Duration(call.Duration))
		}
	}}
}

func callOutcome(call feed.Call) (string, ui.Tone) {
	switch {
	case call.Undone:
		return i18n.T("Undone"), ui.Neutral
	case call.Outcome == activity.OK && call.Writes > 0:
		return i18n.T("Changed"), ui.Accent
	}
	tone := map[activity.Outcome]ui.Tone{
		activity.Running: ui.Accent, activity.OK: ui.Good, activity.Refused: ui.Warn, activity.Denied: ui.Warn, activity.Error: ui.Bad,
	}[call.Outcome]
	return words.Outcome(call.Entry), tone
}

func (v *activityView) emptyState(s *state.Scope) ui.Object {
	type emptiness struct{ loaded, none, noMatch bool }
	return shell.Live(s, func() emptiness {
		return emptiness{v.Calls.Loaded, v.Calls.Total() == 0, v.Calls.Len() == 0}
	}, func(now emptiness) ui.Object {
		switch {
		case !now.loaded:
			return ui.Empty(theme.HistoryIcon(), i18n.T("Reading the log…"), "", nil)
		case now.none:
			return ui.Empty(theme.HistoryIcon(), i18n.T("No calls yet"),
				i18n.T("Everything that AI clients do in Backlog shows here."),
				ui.NewButton(i18n.T("Set up a client"), func() { v.Shell.Open(place.Clients.Top()) }))
		case now.noMatch:
			return ui.Empty(theme.SearchIcon(), i18n.T("No call matches"), i18n.T("Try other words, or show every call."),
				ui.NewButton(i18n.T("Clear the filter"), func() {
					v.Calls.SetFilter(feed.Filter{})
					v.Shell.Open(place.Activity.Top())
				}))
		}
		return nil
	})
}

func (v *activityView) footer(s *state.Scope) ui.Object {
	count, limit := ui.Note("").OneLine(), ui.Note("").OneLine().Aligned(fyne.TextAlignTrailing)
	state.OnChange(s, func() string {
		if v.Calls.Len() == v.Calls.Total() {
			return i18n.T("Calls: %s", i18n.Number(v.Calls.Total()))
		}
		return i18n.T("Calls: %s of %s", i18n.Number(v.Calls.Len()), i18n.Number(v.Calls.Total()))
	}, count.Set)
	var expiry *time.Timer
	state.OnChange(s, func() activity.Rate { rate, _ := v.Calls.TightestRate(time.Now()); return rate }, func(rate activity.Rate) {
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
	return ui.Row(12, ui.Width(180, count), ui.Grow(limit))
}
