//go:build !headless

package tray

import (
	"context"
	"slices"

	"fyne.io/systray"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/clipboard"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/words"
	"backlog-mcp/settings"
)

// The most rows that the menu has of each kind.
const (
	menuCalls   = 5
	menuWaiting = 3
	menuBatches = 2
	menuGrants  = 3
)

// menu is the icon and its rows.
type menu struct {
	state.Scope
	tray *tray
}

func newMenu(t *tray) *menu {
	m := &menu{tray: t}
	systray.SetTitle(titleBesideIcon())
	state.OnChange(&m.Scope, t.look, func(look look) { systray.SetIcon(look.icon()) })
	state.OnChange(&m.Scope, t.Settings.Summary, func(summary string) { systray.SetTooltip(words.AppName + ": " + summary) })

	m.add(nil, func() row { return row{label: t.Settings.Summary()} })
	m.add(nil, m.problem)
	m.addList(nil, 1+menuWaiting, m.waiting)
	m.addList(nil, menuBatches, m.batches)
	m.add(nil, m.indexProgress)
	m.addList(nil, menuGrants+1, m.grants)
	systray.AddSeparator()
	m.add(nil, m.power)
	m.add(nil, m.readOnly)
	systray.AddSeparator()
	m.addList(m.submenu(func() string { return i18n.T("Last calls") }), menuCalls, m.lastCalls)
	m.addCopies(func() string { return i18n.T("Copy config") }, false)
	m.addCopies(func() string { return i18n.T("Copy config for HTTP") }, true)
	systray.AddSeparator()
	m.add(nil, func() row { return m.leadTo(i18n.T("Open the window"), place.Place{}) })
	m.add(nil, m.quit)
	return m
}

func (m *menu) leadTo(label string, where place.Place) row {
	return row{label, func() { m.tray.window.open(where) }}
}

func (m *menu) problem() row {
	problems := m.tray.Problems()
	if len(problems) == 0 {
		return row{}
	}
	return m.leadTo(problems[0].Title+"…", place.Place{})
}

// indexProgress tells of one space, since they are filled in turn.
func (m *menu) indexProgress() row {
	filling := m.tray.Indexes.Filling()
	if len(filling) == 0 {
		return row{}
	}
	status, _ := m.tray.Indexes.Of(filling[0])
	return m.leadTo(i18n.T("Filling the search index: %s", status.Progress()), place.Spaces)
}

func (m *menu) power() row {
	settings := m.tray.Settings
	if settings.On {
		return row{i18n.T("Switch off (refuse every call)"), func() { settings.Switch(false) }}
	}
	return row{i18n.T("Switch on"), func() { settings.Switch(true) }}
}

// readOnly is offered only where it would change something.
func (m *menu) readOnly() row {
	current := m.tray.Settings
	switch {
	case current.Stored().ReadOnly:
		return row{i18n.T("Allow changes again"), func() { current.HoldReadOnly(false) }}
	case current.On && current.HighestLevel() > settings.Read:
		return row{i18n.T("Read-only for now"), func() { current.HoldReadOnly(true) }}
	}
	return row{}
}

func (m *menu) lastCalls() (rows []row) {
	for _, call := range m.tray.Calls.Newest(menuCalls) {
		label := words.Clock(call.Time) + "  " + call.Sentence
		rows = append(rows, m.leadTo(label, place.Activity.At(call.ID)))
	}
	if len(rows) == 0 {
		return []row{{label: i18n.T("No calls yet")}}
	}
	return rows
}

// addCopies lists the installed clients first.
func (m *menu) addCopies(label func() string, overHTTP bool) {
	m.addList(m.submenu(label), len(clients.All()), func() []row {
		var installed, others []row
		for _, client := range m.tray.Clients.All {
			action := func() { m.copyConfig(client.Client, overHTTP) }
			switch {
			case overHTTP && !client.HTTP:
			case client.Status.Found:
				installed = append(installed, row{i18n.T("%s (installed)", client.Name), action})
			default:
				others = append(others, row{client.Name, action})
			}
		}
		return slices.Concat(installed, others)
	})
}

func (m *menu) copyConfig(client clients.Client, overHTTP bool) {
	t := m.tray
	t.Clients.Snippet(client, overHTTP, func(snippet, confirmation string, err error) {
		if err != nil {
			t.notes.failure(i18n.T("Nothing was copied"), err)
			return
		}
		t.Loop.Do(func(context.Context) error { return clipboard.Write(snippet) }, func(err error) {
			if err != nil {
				t.notes.failure(i18n.T("Nothing was copied"), err)
				return
			}
			t.notes.confirm(confirmation)
		})
	})
}

func (m *menu) quit() row {
	label := i18n.T("Quit (stays off)")
	if m.tray.Settings.On {
		label = i18n.T("Quit (AI clients keep their access)")
	}
	return row{label, func() { m.tray.quit(nil) }}
}
