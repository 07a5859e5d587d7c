// Package file holds the tools for attachments and shared files. Each is in the file that has its name.
package file

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getAttachment,
	}
}
