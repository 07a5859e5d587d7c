//go:build !headless

package tray

import (
	"context"

	"backlog-mcp/app/state"
	"backlog-mcp/mcp"
	"backlog-mcp/mcp/host"
)

// endpoint is the HTTP server for AI clients.
type endpoint struct {
	loop    *state.Loop
	host    *host.Host
	version string

	port     int
	demo     bool
	busyPort int
	stop     func()
}

// follow moves the server to the port of the settings. It also starts afresh when the demo begins or ends:
// a client is told only as it connects whether it sees sample data.
func (e *endpoint) follow(current *state.Settings) {
	port, demo := current.Stored().Port, current.ServesDemo()
	if port == 0 { // the settings have never been readable
		return
	}
	if port != e.port || current.Err == nil && demo != e.demo {
		e.port, e.demo = port, demo
		e.restart()
	}
}

func (e *endpoint) restart() {
	if e.stop != nil {
		e.stop()
	}
	e.stop, e.busyPort = nil, 0
	listener, err := mcp.Listen(e.port)
	if err != nil {
		e.busyPort = e.port
		return
	}
	ctx, cancel := context.WithCancel(e.loop.Context())
	e.stop = func() {
		cancel()
		_ = listener.Close() // frees the port at once, for the next server
	}
	state.Background(e.loop, func(context.Context) (struct{}, error) {
		return struct{}{}, mcp.New(e.host, e.version).ServeEndpoint(ctx, listener)
	}, func(struct{}, error) {
		if ctx.Err() == nil {
			e.busyPort = e.port
		}
	})
}
