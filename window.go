//go:build !headless

package main

import "backlog-mcp/app"

func openWindow(hidden, demo bool) error {
	return app.Run(app.Options{Version: version, Hidden: hidden, Demo: demo})
}
