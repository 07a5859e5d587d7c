// Command backlog-mcp is a local MCP server for Nulab's Backlog, with a tray app.
package main

import (
	"os"

	"backlog-mcp/app/cli"
)

// version is set by the build.
var version = "dev"

func main() { os.Exit(cli.Main(version, openWindow)) }
