// Package issue holds the tools for issues and their comments. Each is in the file that has its name.
package issue

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getIssueContext,
		getIssue,
		getIssueComments,
		getIssues,
		addIssue,
		updateIssue,
		deleteIssue,
		addIssueComment,
		updateIssueComment,
	}
}
