//go:build !headless

package window

import (
	"context"
	"sync"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
)

// lifetime decides when the process ends: once nothing is in sight and no work is left.
type lifetime struct {
	visible bool
	// holds counts the other windows that are open.
	holds int
	// tray is the last status. Its Opens is 0 until the tray has said what to show.
	tray       link.Status
	firstClose bool
	leaving    bool
}

// followTray runs off the UI thread, for as long as the tray does.
func (w *window) followTray(ctx context.Context) {
	_ = w.shell.Tray.Follow(ctx, func(status link.Status) { // any end means that the tray has gone
		w.shell.Post(func() { w.takeStatus(status) })
	})
	w.shell.Post(func() {
		if w.visible {
			w.rememberSize()
		}
		w.shell.Toolkit.Quit()
	})
}

func (w *window) takeStatus(status link.Status) {
	if w.leaving {
		return
	}
	before := w.tray
	w.tray, w.state.BusyPort = status, status.BusyPort
	if status.Opens == before.Opens {
		return
	}
	wasVisible := w.visible
	if status.Place.Page == place.Approval && !status.HasIcon {
		w.Show() // with no tray, the app would quit as soon as a lone dialog is answered
	}
	w.Open(status.Place)
	if wasVisible && w.holds == 0 {
		w.shell.Native.RequestFocus()
	}
	if before.Opens == 0 { // only now, so that a long log does not hold up the first frame
		w.state.Start()
	}
}

// Hold implements shell.Frame.
func (w *window) Hold() (release func()) {
	w.holds++
	return sync.OnceFunc(func() {
		w.holds--
		w.leaveIfDone()
	})
}

// close is what the title bar's button does.
func (w *window) close() {
	w.closeDialogs()
	if !w.tray.HasIcon {
		w.shell.AskToQuit(i18n.T("This desktop has no tray, so closing the window quits the app."), w.state.Settings.On)
		return
	}
	w.firstClose = !w.state.Preferences.HasClosed
	w.state.Preferences.HasClosed = true
	w.rememberSize()
	w.shell.Native.Hide()
	w.visible = false
}

// leaveIfDone lets work that the user has started, such as an undo, finish first.
func (w *window) leaveIfDone() {
	if w.leaving || w.tray.Opens == 0 || w.visible || w.holds > 0 || !w.shell.Idle() {
		return
	}
	w.leaving = true
	farewell := link.Farewell{Opens: w.tray.Opens, First: w.firstClose}
	w.shell.Do(func(ctx context.Context) error { return w.shell.Tray.Leaving(ctx, farewell) }, func(error) { w.shell.Toolkit.Quit() })
}
