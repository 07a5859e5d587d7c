package proxy

import (
	"context"
	"os/exec"

	"backlog-mcp/backlog/proxy/pac"
)

// readSystem asks scutil, which unlike the CFNetwork library also works in a build without cgo.
func readSystem(ctx context.Context) systemSettings {
	output, _ := exec.CommandContext(ctx, "/usr/sbin/scutil", "--proxy").Output() // no output means no proxy
	return macSettings(string(output))
}

var runScript scriptRunner = pac.Find
