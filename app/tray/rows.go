//go:build !headless

package tray

import (
	"runtime"
	"strings"

	"fyne.io/systray"

	"backlog-mcp/app/state"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
)

// longestLabel keeps the menu from growing as wide as the screen.
const longestLabel = 90

// row is one item of the menu. It is hidden while its label is empty, and greyed out while it has no action.
type row struct {
	label  string
	action func()
}

// add makes an item once and relabels it from then on, because a rebuilt menu loses a click while it is open.
func (m *menu) add(parent *systray.MenuItem, current func() row) *systray.MenuItem {
	newItem := systray.AddMenuItem
	if parent != nil {
		newItem = parent.AddSubMenuItem
	}
	item := newItem("", "")
	type appearance struct {
		label   string
		enabled bool
	}
	var shown row
	state.OnChange(&m.Scope, func() appearance {
		shown = current()
		return appearance{shown.label, shown.action != nil}
	}, func(now appearance) { relabel(item, now.label, now.enabled) })
	safe.Go(func() {
		for range item.ClickedCh {
			m.tray.Loop.Post(func() {
				if shown.action != nil {
					shown.action()
				}
			})
		}
	})
	return item
}

// addList makes items for the first rows of a list.
func (m *menu) addList(parent *systray.MenuItem, most int, list func() []row) {
	var rows []row
	m.Each(func() { rows = list() })
	for index := range most {
		m.add(parent, func() row {
			if index >= len(rows) {
				return row{}
			}
			return rows[index]
		})
	}
}

func (m *menu) submenu(label func() string) *systray.MenuItem {
	return m.add(nil, func() row { return row{label(), func() {}} })
}

func relabel(item *systray.MenuItem, label string, enabled bool) {
	if label == "" {
		item.Hide()
		return
	}
	item.SetTitle(menuLabel(label))
	if enabled {
		item.Enable()
	} else {
		item.Disable()
	}
	item.Show()
}

// menuLabel doubles the character that would mark an access key and vanish.
func menuLabel(label string) string {
	label = text.Shorten(activity.Printable(label), longestLabel)
	switch {
	case usesX11:
		return strings.ReplaceAll(label, "_", "__")
	case runtime.GOOS == "windows":
		return strings.ReplaceAll(label, "&", "&&")
	}
	return label
}
