// Package find holds the tools that answer from the local index: search and query.
package find

import "backlog-mcp/mcp/tool"

// Tools returns the tools of this package.
func Tools() []tool.Tool { return []tool.Tool{searchTool, queryTool} }
