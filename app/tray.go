//go:build !headless

package app

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/systray"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/assets"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
)

const trayCalls = 5

// tray is the icon and its menu. Fyne starts it, but the rows are made once
// and relabelled here: Fyne would rebuild them all, and lose a click on an open menu.
type tray struct {
	app *app
	scope
}

// prepareTray must come before the UI loop runs.
func prepareTray(a *app) {
	if desk, ok := a.toolkit.(desktop.App); ok {
		desk.SetSystemTrayWindow(a.window.native)
		desk.SetSystemTrayIcon(trayIcon(a.trayLook()))
		systray.SetOnTapped(nil) // a click opens the menu, as on every system's own icons
	}
}

func newTray(a *app) *tray {
	t := &tray{app: a}
	t.row(nil, a.stateText, nil)
	t.row(nil, t.attentionText, func() {
		if !a.approvals.raise() {
			a.show()
		}
	})
	t.row(nil, func() string {
		if a.state.On {
			return i18n.T("Switch off (refuse every call)")
		}
		return i18n.T("Switch on")
	}, func() { a.switchTo(!a.state.On) })
	systray.AddSeparator()
	t.addLastCalls()
	t.addCopyMenu(func() string { return i18n.T("Copy config") }, false)
	t.addCopyMenu(func() string { return i18n.T("Copy config for HTTP") }, true)
	systray.AddSeparator()
	t.row(nil, func() string { return i18n.T("Open the window") }, a.show)
	t.row(nil, func() string {
		if a.state.On {
			return i18n.T("Quit (AI clients keep their access)")
		}
		return i18n.T("Quit (stays off)")
	}, a.quit)

	onChange(&t.scope, a.trayLook, func(look trayLook) { a.toolkit.(desktop.App).SetSystemTrayIcon(trayIcon(look)) })
	onChange(&t.scope, a.stateText, func(state string) { systray.SetTooltip(appName + ": " + state) })
	return t
}

func (t *tray) attentionText() string {
	if len(t.app.approvals.queue) > 0 {
		return i18n.T("A change is waiting for your approval…")
	}
	if problems := t.app.problems(); len(problems) > 0 {
		return problems[0].title + "…"
	}
	return ""
}

func (t *tray) addLastCalls() {
	a := t.app
	menu := t.submenu(func() string { return i18n.T("Last calls") })
	for i := range trayCalls {
		t.row(menu, func() string {
			calls := a.calls.Newest(trayCalls)
			if i < len(calls) {
				call := calls[i]
				what := text.Shorten(strings.TrimSpace(call.Tool+" "+call.Target), 40)
				return strings.Join([]string{clock(call.Time), what, outcomeText(call.Entry)}, "  ")
			} else if i == 0 {
				return i18n.T("No calls yet")
			}
			return ""
		}, func() {
			a.window.open(activityPage)
			a.show()
		})
	}
}

func (t *tray) addCopyMenu(label func() string, overHTTP bool) {
	menu := t.submenu(label)
	for _, client := range clients.All() {
		if client.HTTP || !overHTTP {
			t.row(menu, func() string { return client.Name }, func() { t.app.copySnippet(client, overHTTP) })
		}
	}
}

func (t *tray) submenu(label func() string) *systray.MenuItem { return t.row(nil, label, func() {}) }

// row adds an item that is hidden while its label is empty, and greyed out if it has no action.
func (t *tray) row(parent *systray.MenuItem, label func() string, action func()) *systray.MenuItem {
	add := systray.AddMenuItem
	if parent != nil {
		add = parent.AddSubMenuItem
	}
	item := add(menuLabel(label()), "")
	if action == nil {
		item.Disable()
	}
	onChange(&t.scope, label, func(text string) {
		if text == "" {
			item.Hide()
			return
		}
		item.SetTitle(menuLabel(text))
		item.Show()
	})
	go func() {
		for range item.ClickedCh {
			if action != nil {
				t.app.post(action)
			}
		}
	}()
	return item
}

// menuLabel doubles the character that would mark an access key and vanish.
func menuLabel(text string) string {
	text = activity.Printable(text)
	switch {
	case usesX11:
		return strings.ReplaceAll(text, "_", "__")
	case runtime.GOOS == "windows":
		return strings.ReplaceAll(text, "&", "&&")
	}
	return text
}

type trayLook int

const (
	trayOn trayLook = iota
	trayOff
	trayAttention
)

func (a *app) trayLook() trayLook {
	switch {
	case a.stateErr == nil && !a.state.On:
		return trayOff
	case len(a.state.Spaces) == 0 || len(a.approvals.queue) > 0 || len(a.problems()) > 0:
		return trayAttention
	}
	return trayOn
}

func trayIcon(look trayLook) fyne.Resource {
	return fyne.NewStaticResource("tray.png", [...][]byte{assets.TrayOn, assets.TrayOff, assets.TrayAttention}[look])
}
