//go:build !headless

package main

import (
	"os"

	"backlog-mcp/app/hush"
	"backlog-mcp/app/link"
	"backlog-mcp/app/state"
	"backlog-mcp/app/tray"
	"backlog-mcp/app/window"
)

func init() { hush.End() } //nolint:gochecknoinits // it follows every other package's init

// openWindow runs the tray, which starts this program once more to be its window.
func openWindow(hidden, demo bool) error {
	options := state.Options{Version: version, Hidden: hidden, Demo: demo}
	demoID := os.Getenv(link.ChildVariable)
	if demoID == "" {
		return tray.Run(options)
	}
	_ = os.Unsetenv(link.ChildVariable) // a browser that the window opens must not inherit it
	os.Exit(window.Run(options, demoID))
	return nil
}
