//go:build !headless

package app

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/godbus/dbus/v5"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/settings/keychain"
)

const (
	usesX11         = runtime.GOOS != "windows" && runtime.GOOS != "darwin"
	trayHostService = "org.kde.StatusNotifierWatcher"
	// trayHostGrace is how long a panel gets to start, at login or after a crash.
	trayHostGrace = 5 * time.Second
)

// watchTrayHost keeps trayHost current, and reports whether there can be a tray at all.
// It has its own connection, because the tray and the keychain share one and disturb it.
func (a *app) watchTrayHost() bool {
	if !usesX11 {
		a.trayHost = true
		return true
	}
	if !keychain.SessionBusAvailable() {
		return false
	}
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(a.ctx))
	if err != nil {
		return false
	}
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	_ = bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, trayHostService))
	present := func() (owned bool) {
		_ = bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, trayHostService).Store(&owned)
		return owned
	}
	a.trayHost = present()
	go func() {
		for open := true; open; {
			_, open = <-signals
			owned := present()
			a.post(func() {
				if a.trayHost = owned; !owned {
					a.after(trayHostGrace, a.stayReachable)
				}
			})
		}
	}()
	return true
}

// stayReachable shows the window when no tray icon leads to it.
func (a *app) stayReachable() {
	if !a.trayHost && !a.window.visible {
		a.show()
	}
}

func (a *app) show() {
	if !a.window.visible {
		a.window.visible = true
		a.window.rebuild()
		if a.window.current == setupPage {
			a.window.focusPage()
		}
		a.checkKeys()
		a.scanClients()
	}
	a.window.native.Show()
	a.window.native.RequestFocus()
}

func (a *app) closeWindow() {
	if a.trayHost {
		a.window.hide()
		return
	}
	a.window.closeDialogs()
	a.confirm(i18n.T("Quit backlog-mcp?"), ui.Column(8,
		ui.Body(i18n.T("This desktop has no tray, so closing the window quits the app.")),
		ui.Body(a.quitEffect())), i18n.T("Quit"), a.quit)
}

func (a *app) quitEffect() string {
	if !a.state.On {
		return i18n.T("The switch stays off, so AI clients still cannot use Backlog.")
	}
	return i18n.T("AI clients keep their access: only approvals and HTTP end. To stop every call, switch off first.")
}

func (a *app) quit() { a.toolkit.Driver().Quit() }

// notify takes only our own words: some systems read a notification as markup or as a script.
func (a *app) notify(title, body string) {
	if keychain.SessionBusAvailable() {
		go a.toolkit.SendNotification(fyne.NewNotification(title, body))
	}
}

func (a *app) openURL(address *url.URL) {
	a.attempt(i18n.T("Cannot open %s", address), func(context.Context) error { return a.toolkit.OpenURL(address) }, nil)
}

func (a *app) openFolder(path string) {
	a.attempt(i18n.T("Cannot open %s", path), func(context.Context) error { return os.MkdirAll(path, 0o700) }, func() {
		a.openURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
	})
}

func (a *app) copyText(text, confirmation string) {
	a.toolkit.Clipboard().SetContent(text)
	if a.window.visible {
		a.window.toast(confirmation)
	} else {
		a.notify(appName, confirmation)
	}
}
