//go:build !headless

package window

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/host"
)

// maxCalls is how much of the log the window holds.
const maxCalls = 100_000

// window is the frame: the sidebar, the header and one page. It implements shell.Frame.
type window struct {
	state   *state.State
	shell   *shell.Shell
	version string
	parts
	lifetime

	current    place.Page
	offerSetup bool
	// frame follows the state for as long as the language stays, and page until another opens.
	frame, page *state.Scope
	body        ui.Slot
	// always follows the theme, the language and the problems, also while the window is hidden.
	always     state.Scope
	screenSize func() fyne.Size
}

func newWindow(loop *state.Loop, toolkit fyne.App, tray *link.Client, host *host.Host, options state.Options) *window {
	w := &window{state: state.New(loop, host, options, maxCalls), version: options.Version, current: place.Activity}
	w.shell = &shell.Shell{Loop: loop, Frame: w, Toolkit: toolkit, Native: toolkit.NewWindow(words.AppName), Tray: tray}
	w.parts = newParts(w.shell, w.state, host)
	loop.OnChange = w.redraw

	current := w.state.Settings
	w.offerSetup = len(w.state.Calls.LastSeen) == 0
	if current.Err == nil && (len(current.Spaces) == 0 || w.state.Calls.NeverUsed()) {
		w.current = place.Setup
	}
	current.OnSaveFailed = func(err error) {
		w.rebuild() // the controls go back to what is stored
		w.shell.ShowError(i18n.T("The setting was not saved"), err)
	}

	native := w.shell.Native
	native.SetPadded(false)
	native.Resize(w.rememberedSize())
	native.CenterOnScreen()
	native.SetCloseIntercept(w.close)
	native.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) { w.tools.AddDropped(dropped) })
	w.addKeys()
	return w
}

// start runs once the toolkit does.
func (w *window) start() {
	state.OnChange(&w.always, func() string { return w.state.Preferences.Theme }, func(string) { w.applyTheme() })
	state.OnChange(&w.always, i18n.Japanese, func(bool) {
		// Fyne words its own menus for the system's locale, so the chosen language is filed under that.
		_ = lang.AddTranslationsForLocale(i18n.ToolkitTexts(), lang.SystemLocale())
		w.rebuild()
	})
	problems := 0
	state.OnChange(&w.always, func() int { return len(w.state.Problems()) }, func(now int) {
		if now < problems { // the tray's icon should not go on showing what has been mended here
			w.shell.Do(w.shell.Tray.Recheck, func(error) {})
		}
		problems = now
	})
	w.shell.Go(w.followTray)
}

func (w *window) applyTheme() {
	w.shell.Toolkit.Settings().SetTheme(ui.Theme{Variant: w.state.Preferences.Theme})
}

func (w *window) addKeys() {
	surface := w.shell.Native.Canvas()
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
	for _, entry := range w.pages {
		if entry.key > 0 {
			shortcut(fyne.KeyName(strconv.Itoa(entry.key)), func() { w.Open(entry.id.Top()) })
		}
	}
	shortcut(fyne.KeyF, func() { w.shell.OnFind() })
	shortcut(fyne.KeyW, w.close)
}

func (w *window) redraw() {
	w.always.Update()
	w.approvals.Update()
	if w.visible {
		w.frame.Update()
		w.page.Update()
	}
	w.leaveIfDone()
}

// rebuild makes every widget anew. A hidden window waits until it is shown.
func (w *window) rebuild() {
	if w.visible {
		w.build(w.current.Top())
	}
}

func (w *window) build(where place.Place) {
	w.shell.Native.Canvas().Unfocus()
	w.frame, w.page, w.body = &state.Scope{}, &state.Scope{}, ui.NewSlot()
	main := ui.Column(0, w.header(w.frame), ui.Rule(), ui.Grow(ui.Layers(w.body.Box, w.shell.Toasts(w.frame))))
	least := ui.Width(leastSize.Width, ui.Height(leastSize.Height, ui.Layers()))
	w.showPage(where)
	w.shell.Native.SetContent(ui.Layers(least, ui.Panes(w.sidebar(w.frame), ui.Rule(), ui.Grow(main))))
}

// Open implements shell.Frame.
func (w *window) Open(where place.Place) {
	switch {
	case where.Page == place.Approval:
		w.approvals.Ask(where.Item)
	case !w.visible:
		w.appear(where)
	case where.Page != "":
		w.showPage(where)
	}
}

// Show implements shell.Frame.
func (w *window) Show() { w.Open(place.Place{}) }

func (w *window) appear(where place.Place) {
	w.visible = true
	w.build(where)
	w.shell.Native.Show()
	w.fitScreen()
	if w.current == place.Setup {
		ui.FocusFirstInput(w.shell.Native.Canvas(), w.body.Box)
	}
	w.state.Keys.Eager = true
	w.state.Keys.CheckUntested()
}

// showPage stays on the current page for a place that it does not know.
func (w *window) showPage(where place.Place) {
	if slices.ContainsFunc(w.pages, func(entry pageEntry) bool { return entry.id == where.Page }) {
		w.current = where.Page
	}
	w.offerSetup = w.offerSetup || w.current == place.Setup
	for _, entry := range w.pages {
		if entry.id == w.current {
			w.replaceBody(func(s *state.Scope) ui.Object { return entry.page.Build(s, where.Item) })
		}
	}
}

// Fill implements shell.Frame.
func (w *window) Fill(build func(*state.Scope) ui.Object) {
	w.replaceBody(build)
	ui.FocusFirstInput(w.shell.Native.Canvas(), w.body.Box)
}

func (w *window) replaceBody(build func(*state.Scope) ui.Object) {
	surface := w.shell.Native.Canvas()
	w.page, w.shell.OnFind = &state.Scope{}, func() {}
	if focused, ok := surface.Focused().(ui.Object); ok && slices.Contains(ui.Contents(w.body.Box), focused) {
		surface.Unfocus()
	}
	w.body.Set(build(w.page))
	w.frame.Update()
}

func (w *window) closeDialogs() {
	overlays := w.shell.Native.Canvas().Overlays()
	for overlays.Top() != nil {
		overlays.Remove(overlays.Top())
	}
}
