//go:build !headless

// Package app is the window and the tray icon.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"backlog-mcp/app/ui"
	"backlog-mcp/assets"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
	"backlog-mcp/settings/keychain"
)

const (
	appName = "backlog-mcp"
	appID   = "app.backlog-mcp" // as in FyneApp.toml
)

// ErrNoDisplay means that there is no desktop to open the window on.
var ErrNoDisplay = errors.New("there is no display to open the window on. Everything else works from the command line: see `backlog-mcp --help`")

// Options are the flags of the command line.
type Options struct {
	Version string
	// Hidden starts in the tray. Demo serves the demo space in place of any other.
	Hidden, Demo bool
}

// Run shows the app until the user quits it. If it is already running, Run
// raises that window and returns. It must be called on the main goroutine.
func Run(options Options) error {
	if usesX11 && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return ErrNoDisplay
	}
	home, err := settings.Home()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	// Nothing may be posted to Fyne before its loop runs, or after it has ended.
	started := make(chan struct{})
	a := newApp(ctx, options, host.Open(home, options.Demo), func(work func()) {
		select {
		case <-started:
			if ctx.Err() == nil {
				fyne.Do(work)
			}
		case <-ctx.Done():
		}
	})
	if err := a.listen(); errors.Is(err, approval.ErrAlreadyRunning) {
		return meetRunningApp(home, options)
	}
	defer a.shutDown(stop)
	return a.runToolkit(started, stop)
}

func meetRunningApp(home string, options Options) error {
	switch {
	case options.Demo:
		return errors.New("backlog-mcp is already running, and goes on with the space that it has. To use --demo, quit it first")
	case options.Hidden:
		return nil
	}
	return approval.Raise(home)
}

func (a *app) runToolkit(started chan struct{}, stop func()) (err error) {
	opened := false
	defer func() {
		// GLFW's only report of a display that does not answer is a panic.
		if !opened {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("%w\nThe toolkit said: %v", ErrNoDisplay, fault)
			}
		}
	}()
	icon := fyne.NewStaticResource("backlog-mcp.png", assets.WindowIcon)
	fyneapp.SetMetadata(fyne.AppMetadata{ID: appID, Name: appName, Version: a.options.Version, Icon: icon, Migrations: map[string]bool{"fyneDo": true}})
	a.attach(fyneapp.NewWithID(appID))

	// Fyne follows the system's dark mode only if no theme is set before it
	// runs. To follow it, it needs D-Bus, and would start a stray one.
	hasBus := keychain.SessionBusAvailable()
	if !hasBus {
		a.toolkit.Settings().SetTheme(ui.Theme{})
	}
	hasTray := a.watchTrayHost()
	if hasTray {
		prepareTray(a)
	}
	a.toolkit.Lifecycle().SetOnStarted(func() {
		opened = true
		a.toolkit.Settings().SetTheme(ui.Theme{})
		a.start()
		if hasTray {
			a.tray = newTray(a)
		}
		if a.options.Hidden && hasTray {
			a.after(trayHostGrace, a.stayReachable)
		} else {
			a.show()
		}
		close(started)
	})
	a.toolkit.Lifecycle().SetOnEnteredForeground(a.scanClients)
	a.toolkit.Lifecycle().SetOnStopped(stop)
	a.toolkit.Run()
	if !opened {
		return ErrNoDisplay
	}
	return nil
}
