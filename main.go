// Command backlog-mcp is a local MCP server for Nulab's Backlog, with a tray app.
package main

import (
	"os"

	"backlog-mcp/app/cli"
	"backlog-mcp/mcp/worker"
)

// version is set by the build.
var version = "dev"

func main() {
	worker.ServeIfChild()
	os.Exit(cli.Main(version, openWindow))
}
