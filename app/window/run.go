//go:build !headless

// Package window is the process that the tray starts to show the window: the
// frame, and the list of pages. Each page is a package below this one.
package window

import (
	"context"
	"log/slog"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"backlog-mcp/app/link"
	"backlog-mcp/app/state"
	"backlog-mcp/app/words"
	"backlog-mcp/assets"
	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
	"backlog-mcp/settings/keychain"
)

const appID = "app.backlog-mcp" // as in FyneApp.toml

// Run shows the window until it is closed or the tray quits, and returns the
// process's exit status. It must be called on the main goroutine.
func Run(options state.Options, demoID string) (status int) {
	home, err := settings.Home()
	if err != nil {
		slog.Error("the window has no home folder", "error", err)
		return 1
	}
	ctx, stop := context.WithCancel(context.Background())

	// Nothing may be posted to Fyne before its loop runs, or after it has ended.
	started := make(chan struct{})
	loop := state.NewLoop(ctx, func(work func()) {
		select {
		case <-started:
			if ctx.Err() == nil {
				fyne.Do(work)
			}
		case <-ctx.Done():
		}
	})
	defer loop.Wait()
	defer stop()

	hasDisplay := false
	defer func() {
		if hasDisplay {
			return
		}
		status = link.ExitNoDisplay
		// GLFW's only report of a display that does not answer is a panic.
		if fault := recover(); fault != nil {
			slog.Error("the toolkit did not start", "fault", fault)
		}
	}()
	toolkit := newToolkit(options.Version)
	tray, host := link.NewClient(home), host.Open(home, options.Demo)
	host.Spaces.ShareDemo(demoID, tray.Demo())
	w := newWindow(loop, toolkit, tray, host, options)
	w.screenSize = screenSize
	// Fyne follows the system's dark mode only if no theme is set before it
	// runs. To follow it, it needs D-Bus, and would start a stray one.
	if !keychain.SessionBusAvailable() {
		w.applyTheme()
	}
	toolkit.Lifecycle().SetOnStarted(func() {
		screenSize() // panics without a display
		hasDisplay = true
		w.start()
		close(started)
	})
	toolkit.Lifecycle().SetOnEnteredForeground(w.state.Clients.Scan)
	toolkit.Lifecycle().SetOnStopped(stop)
	toolkit.Run()
	return 0
}

func newToolkit(version string) fyne.App {
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID:         appID,
		Name:       words.AppName,
		Version:    version,
		Icon:       appIcon(),
		Migrations: map[string]bool{"fyneDo": true},
	})
	return fyneapp.NewWithID(appID)
}

func appIcon() fyne.Resource { return fyne.NewStaticResource("backlog-mcp.png", assets.WindowIcon) }
