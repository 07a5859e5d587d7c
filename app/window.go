//go:build !headless

package app

import (
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/assets"
)

type pageID int

const (
	setupPage pageID = iota
	activityPage
	clientsPage
	toolsPage
	settingsPage
)

// window is the main window: the sidebar, the header and one page.
type window struct {
	app     *app
	native  fyne.Window
	visible bool

	current     pageID
	settingsTab settingsTab
	toolsTab    toolsTab
	offerSetup  bool
	// frame follows the app for as long as the language stays, and page until another opens.
	frame, page *scope
	body        ui.Slot
	message     string
	// onFind is what Ctrl+F does on the open page.
	onFind func()
}

func newWindow(a *app) *window {
	w := &window{app: a, native: a.toolkit.NewWindow(appName), current: activityPage}
	if last, _ := a.host.Log.Entries(1); a.stateErr == nil && (len(a.state.Spaces) == 0 || len(a.lastSeen)+len(last) == 0) {
		w.current, w.offerSetup = setupPage, true
	}
	w.native.SetPadded(false)
	w.native.Resize(fyne.NewSize(1040, 700))
	w.native.CenterOnScreen()
	w.native.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) { a.addDropped(dropped) })

	surface := w.native.Canvas()
	surface.SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyEscape {
			ui.CloseTopDialog(surface)
		}
	})
	shortcut := func(key fyne.KeyName, action func()) {
		surface.AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, func(fyne.Shortcut) {
			if surface.Overlays().Top() == nil {
				action()
			}
		})
	}
	for page := activityPage; page <= settingsPage; page++ {
		shortcut(fyne.KeyName(strconv.Itoa(int(page))), func() { w.open(page) })
	}
	shortcut(fyne.KeyF, func() { w.onFind() })
	shortcut(fyne.KeyW, a.closeWindow)
	return w
}

// rebuild makes every widget anew. A hidden window waits until it is shown.
func (w *window) rebuild() {
	if !w.visible {
		return
	}
	const minWidth, minHeight = 900, 560
	w.native.Canvas().Unfocus()
	w.frame, w.page, w.body = &scope{}, &scope{}, ui.NewSlot()
	toast := live(w.frame, func() string { return w.message }, func(message string) ui.Object {
		return ui.When(message != "", ui.Toast(message))
	})
	main := ui.Column(0, w.app.header(w.frame), ui.Rule(), ui.Grow(ui.Layers(w.body.Box, toast)))
	least := ui.Width(minWidth, ui.Height(minHeight, ui.Layers()))
	w.open(w.current)
	w.native.SetContent(ui.Layers(least, ui.Panes(w.sidebar(), ui.Rule(), ui.Grow(main))))
}

func (w *window) hide() {
	w.closeDialogs()
	w.native.Canvas().Unfocus() // a blinking caret would keep the CPU busy
	w.native.Hide()
	w.visible = false
}

func (w *window) update() {
	w.frame.update()
	w.page.update()
}

func (w *window) sidebar() ui.Object {
	type navigation struct {
		current pageID
		setup   bool
	}
	links := live(w.frame, func() navigation {
		return navigation{w.current, w.offerSetup || w.current == setupPage}
	}, func(now navigation) ui.Object {
		link := func(page pageID, label string, icon fyne.Resource) ui.Object {
			return ui.NavButton(label, icon, page == now.current, func() { w.open(page) })
		}
		return ui.Column(4,
			ui.When(now.setup, link(setupPage, i18n.T("Get started"), theme.HomeIcon())),
			link(activityPage, i18n.T("Activity"), theme.HistoryIcon()),
			link(clientsPage, i18n.T("Clients"), theme.ComputerIcon()),
			link(toolsPage, i18n.T("Tools"), theme.GridIcon()),
			link(settingsPage, i18n.T("Settings"), theme.SettingsIcon()))
	})
	brand := ui.Row(8, ui.Picture(fyne.NewStaticResource("backlog-mcp.png", assets.WindowIcon), 32), ui.Heading(appName))
	about := ui.Pad(0, 6, ui.Column(0, ui.Note(w.app.options.Version).OneLine(), ui.Note(i18n.T("Not a Nulab product"))))
	return ui.Width(190, ui.Backed(ui.ColorSidebar, ui.Pad(16, 12, ui.Column(20, ui.Pad(2, 4, brand), links, ui.Spacer(), about))))
}

func (w *window) open(page pageID) {
	a := w.app
	w.current = page
	w.fill([...]func(*scope) ui.Object{a.setupPage, a.activityPage, a.clientsPage, a.toolsPage, a.settingsPage}[page])
}

// fill puts a view in the place of the page.
func (w *window) fill(build func(*scope) ui.Object) {
	if !w.visible {
		return
	}
	w.page, w.onFind = &scope{}, func() {}
	if focused, ok := w.native.Canvas().Focused().(ui.Object); ok && slices.Contains(ui.Contents(w.body.Box), focused) {
		w.native.Canvas().Unfocus()
	}
	w.body.Set(build(w.page))
	w.frame.update()
}

func (w *window) openSettings(tab settingsTab) {
	w.settingsTab = tab
	w.open(settingsPage)
}

func (w *window) focus(target fyne.Focusable) { w.native.Canvas().Focus(target) }

// focusPage puts the keyboard into the page's first text box, if it has one.
func (w *window) focusPage() {
	for _, object := range ui.Contents(w.body.Box) {
		if input, ok := object.(*ui.Input); ok {
			w.focus(input)
			return
		}
	}
}

func (w *window) closeDialogs() {
	overlays := w.native.Canvas().Overlays()
	for overlays.Top() != nil {
		overlays.Remove(overlays.Top())
	}
}

// toast confirms something for a few seconds, without taking the focus.
func (w *window) toast(message string) {
	const lifetime = 4 * time.Second
	w.message = message
	w.app.redraw()
	w.app.after(lifetime, func() {
		if w.message == message {
			w.message = ""
			w.app.redraw()
		}
	})
}
