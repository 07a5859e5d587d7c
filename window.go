//go:build !headless

package main

import (
	"backlog-mcp/app"
	_ "backlog-mcp/app/boot"
	"backlog-mcp/app/hush"
)

func init() { hush.End() } //nolint:gochecknoinits // it follows every other package's init

func openWindow(hidden, demo bool) error {
	return app.Run(app.Options{Version: version, Hidden: hidden, Demo: demo})
}
