//go:build !headless

package tray

import (
	"os"
	"runtime"
	"time"

	"github.com/godbus/dbus/v5"

	"backlog-mcp/internal/safe"
	"backlog-mcp/settings/keychain"
)

const (
	usesX11      = runtime.GOOS != "windows" && runtime.GOOS != "darwin"
	panelService = "org.kde.StatusNotifierWatcher"
	// panelGrace is how long a panel gets to start, at login or after a crash.
	panelGrace = 5 * time.Second
)

func hasDisplay() bool {
	return !usesX11 || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// watchPanel keeps hasIcon current, and reports whether there can be an icon at all.
// It has its own connection, because the icon and the keychain share one and disturb it.
func (t *tray) watchPanel() bool {
	if !usesX11 {
		t.hasIcon = true
		return true
	}
	if !keychain.SessionBusAvailable() {
		return false
	}
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(t.Loop.Context()))
	if err != nil {
		return false
	}
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	_ = bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, panelService))
	t.hasIcon = hasPanel(bus)
	safe.Go(func() {
		for signal := range signals {
			if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" {
				t.panelChanged(hasPanel(bus))
			}
		}
		t.panelChanged(false)
	})
	return true
}

func hasPanel(bus *dbus.Conn) (owned bool) {
	_ = bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, panelService).Store(&owned)
	return owned
}

// panelChanged runs off the loop.
func (t *tray) panelChanged(present bool) {
	t.Loop.Post(func() { t.hasIcon = present })
	if !present {
		t.Loop.After(panelGrace, t.stayReachable)
		return
	}
	// The icon's library stops registering with new panels once the keychain has shown a prompt.
	if shared, err := dbus.SessionBus(); err == nil {
		panel := shared.Object(panelService, "/StatusNotifierWatcher")
		panel.Go(panelService+".RegisterStatusNotifierItem", dbus.FlagNoReplyExpected, nil, "/StatusNotifierItem")
	}
}
