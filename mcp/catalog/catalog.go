// Package catalog lists the built-in tools. Each resource has a package, and each tool a file with its name.
// Resource packages never import each other; what they share is under internal.
package catalog

import (
	"slices"

	"backlog-mcp/mcp/catalog/file"
	"backlog-mcp/mcp/catalog/find"
	"backlog-mcp/mcp/catalog/inbox"
	"backlog-mcp/mcp/catalog/issue"
	"backlog-mcp/mcp/catalog/page"
	"backlog-mcp/mcp/catalog/project"
	"backlog-mcp/mcp/catalog/pullrequest"
	"backlog-mcp/mcp/tool"
)

// Tools returns every built-in tool, in the order that clients list them.
func Tools() []tool.Tool {
	return slices.Concat(issue.Tools(), find.Tools(), project.Tools(), inbox.Tools(), page.Tools(), pullrequest.Tools(), file.Tools())
}
