// Package page holds the tools for wiki pages and documents. Each is in the file that has its name.
package page

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getWikiPages,
		getWiki,
		getDocuments,
		getDocument,
		addWiki,
		updateWiki,
		addDocument,
		updateDocument,
	}
}
