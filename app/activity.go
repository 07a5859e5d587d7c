//go:build !headless

package app

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
)

// activityView is the live log, with the details of the selected call below it.
type activityView struct {
	*app
	list *ui.List
	// selected and newest are call ids, which stay put while rows arrive.
	selected, newest string
}

func (a *app) activityPage(s *scope) ui.Object {
	v := &activityView{app: a}
	v.list = ui.NewList(32, v.newRow)
	v.list.OnSelected = func(index int) {
		v.selected = a.calls.At(index).ID
		a.redraw()
	}
	s.each(v.updateList)
	heads := callColumns(ui.Note(i18n.T("Time")), ui.Note(i18n.T("Client")), ui.Note(i18n.T("Tool")),
		ui.Note(i18n.T("Target")), ui.Note(i18n.T("Outcome")), ui.Note(i18n.T("Took")))
	table := ui.Sheet(ui.Column(0, ui.Height(32, heads), ui.Rule(), ui.Grow(ui.Layers(v.list, v.emptyState(s)))))
	details := live(s, func() feed.Call { return a.calls.Find(v.selected) }, v.details)
	return ui.Pad(16, 24, ui.Column(10, v.toolbar(s), ui.Grow(table), details, v.footer(s)))
}

func (v *activityView) updateList() {
	above := max(v.calls.Index(v.newest), 0)
	if v.newest = ""; v.calls.Len() > 0 {
		v.newest = v.calls.At(0).ID
	}
	v.list.Update(v.calls.Len(), above, v.calls.Index(v.selected))
}

func (v *activityView) setFilter(change func(*feed.Filter)) {
	filter := v.calls.Filter()
	change(&filter)
	v.calls.SetFilter(filter)
	v.redraw()
	v.list.ScrollToTop()
}

func (v *activityView) toolbar(s *scope) ui.Object {
	filter := v.calls.Filter()
	search := ui.NewInput(i18n.T("Search by tool, issue key or client"), filter.Search)
	search.OnChanged = func(text string) { v.setFilter(func(f *feed.Filter) { f.Search = text }) }
	search.OnSubmitted = func(string) { v.window.focus(v.list) }
	v.window.onFind = func() { v.window.focus(search) }
	kinds := ui.Choice([]string{i18n.T("All"), i18n.T("Changes"), i18n.T("Problems")}, int(filter.Kind), func(index int) {
		v.setFilter(func(f *feed.Filter) { f.Kind = feed.Kind(index) })
	})
	callers := live(s, func() []string { return v.calls.Clients() }, func(names []string) ui.Object {
		names = append([]string{""}, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
		labels := []string{i18n.T("All clients")}
		for _, name := range names[1:] {
			labels = append(labels, text.Shorten(clientName(name), 40))
		}
		return ui.Select(labels, max(slices.Index(names, v.calls.Filter().Client), 0), func(index int) {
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
		if index >= v.calls.Len() {
			return
		}
		call := v.calls.At(index)
		when.Set(clock(call.Time))
		client.Set(clientName(call.Client))
		tool.Set(call.Tool)
		target.Set(call.Target)
		outcome.SetToned(callOutcome(call))
		if call.Outcome == activity.Running {
			took.Set("")
		} else {
			took.Set(durationText(call.Duration))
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
	_, tone := outcomeWord(call.Outcome)
	return outcomeText(call.Entry), tone
}

func (v *activityView) emptyState(s *scope) ui.Object {
	type emptiness struct{ loaded, none, noMatch bool }
	return live(s, func() emptiness {
		return emptiness{v.callsLoaded, v.calls.Total() == 0, v.calls.Len() == 0}
	}, func(now emptiness) ui.Object {
		switch {
		case !now.loaded:
			return ui.Empty(theme.HistoryIcon(), i18n.T("Reading the log…"), "", nil)
		case now.none:
			return ui.Empty(theme.HistoryIcon(), i18n.T("No calls yet"),
				i18n.T("Everything that AI clients do in Backlog shows here."),
				ui.NewButton(i18n.T("Set up a client"), func() { v.window.open(clientsPage) }))
		case now.noMatch:
			return ui.Empty(theme.SearchIcon(), i18n.T("No call matches"), i18n.T("Try other words, or show every call."),
				ui.NewButton(i18n.T("Clear the filter"), func() {
					v.calls.SetFilter(feed.Filter{})
					v.window.open(activityPage)
				}))
		}
		return nil
	})
}

func (v *activityView) footer(s *scope) ui.Object {
	count, limit := ui.Note("").OneLine(), ui.Note("").OneLine().Aligned(fyne.TextAlignTrailing)
	onChange(s, func() string {
		if v.calls.Len() == v.calls.Total() {
			return i18n.T("Calls: %s", i18n.Number(v.calls.Total()))
		}
		return i18n.T("Calls: %s of %s", i18n.Number(v.calls.Len()), i18n.Number(v.calls.Total()))
	}, count.Set)
	var expiry *time.Timer
	onChange(s, func() activity.Rate { rate, _ := v.calls.TightestRate(time.Now()); return rate }, func(rate activity.Rate) {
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
		limit.SetToned(i18n.T("Backlog's rate limit: %d of %d left until %s", rate.Remaining, rate.Limit, clock(rate.Reset)), tone)
		expiry = v.after(time.Until(rate.Reset), v.redraw)
	})
	return ui.Row(12, ui.Width(180, count), ui.Grow(limit))
}
