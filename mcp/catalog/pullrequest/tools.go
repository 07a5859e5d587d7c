// Package pullrequest holds the tools for pull requests. Each is in the file that has its name.
package pullrequest

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getPullRequests,
		getPullRequest,
		addPullRequest,
		updatePullRequest,
		addPullRequestComment,
		updatePullRequestComment,
	}
}
