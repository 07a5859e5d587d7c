// Package link joins the tray, its window and a second start of the app. It is
// plain HTTP, over a socket that only the user can reach.
package link

import (
	"errors"

	"backlog-mcp/app/place"
)

// ChildVariable is set for the process that is to be the window. It holds the id of the tray's demo space.
const ChildVariable = "BACKLOG_MCP_IS_WINDOW"

// ExitNoDisplay is the exit status of a window that could not be opened.
const ExitNoDisplay = 3

// ErrNoDisplay means that there is no desktop to open the window on.
var ErrNoDisplay = errors.New("there is no display to open the window on. " +
	"Everything else works from the command line: see `backlog-mcp --help`")

// Status is what the tray tells its window, at once and after every change.
type Status struct {
	// HasIcon means that the desktop shows the tray icon, so the window may close.
	HasIcon bool `json:"has_icon"`
	// BusyPort is the HTTP port while another program holds it, or 0.
	BusyPort int `json:"busy_port"`
	// Opens counts the requests to open the window. Place is where the last one leads.
	Opens int         `json:"opens"`
	Place place.Place `json:"place"`
}

// Farewell is a window's last message.
type Farewell struct {
	// Opens is the last request that the window has followed. The tray starts a new window for a later one.
	Opens int `json:"opens"`
	// First marks the first time that the user has closed the window.
	First bool `json:"first"`
}
