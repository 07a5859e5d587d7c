//go:build !headless

package app

import (
	"context"
	"errors"

	"backlog-mcp/mcp"
	"backlog-mcp/settings"
)

// endpoint is the HTTP server that the app runs beside its window.
type endpoint struct {
	port int
	err  error
	stop func()
}

// serveHTTP moves the endpoint to the port of the settings.
func (a *app) serveHTTP() {
	if a.endpoint.stop != nil {
		a.endpoint.stop()
	}
	port := a.state.Settings.Port
	if port == 0 { // the settings are unreadable, and the header says so
		return
	}
	ctx, stop := context.WithCancel(a.ctx)
	a.endpoint = endpoint{port: port, stop: stop}
	background(a, func(context.Context) (struct{}, error) {
		listener, err := mcp.Listen(port)
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, mcp.New(a.host, a.options.Version).ServeHTTP(ctx, listener)
	}, func(_ struct{}, err error) {
		if ctx.Err() == nil {
			a.endpoint.err = err
		}
	})
}

// useFreePort saves the nearest port above the busy one that can be listened on.
func (a *app) useFreePort() {
	const tries = 100
	busy := a.endpoint.port
	background(a, func(context.Context) (int, error) {
		for port := busy + 1; port <= busy+tries; port++ {
			if listener, err := mcp.Listen(port); err == nil {
				return port, listener.Close()
			}
		}
		return 0, errors.New("no port nearby is free")
	}, func(port int, err error) {
		if err != nil {
			a.window.openSettings(networkTab)
			return
		}
		a.change(func(s *settings.Settings) { s.Port = port })
	})
}
