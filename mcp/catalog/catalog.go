// Package catalog holds the built-in tools, one file for each Backlog resource.
package catalog

import (
	"slices"

	"backlog-mcp/mcp/tool"
)

// Tools returns every built-in tool, in the order that clients list them.
func Tools() []tool.Tool { return slices.Concat(readTools(), pageTools(), writeTools()) }
