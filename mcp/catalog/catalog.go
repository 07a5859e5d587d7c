// Package catalog holds the built-in tools. Each is in the file that has its
// name, and the other files hold what tools share.
package catalog

import (
	"backlog-mcp/mcp/tool"
)

// Tools returns every built-in tool, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getIssueContext, getIssue, getIssueComments, getIssues,
		getProjectList, getProject, getSpaceActivities,
		getNotifications, getWatchingListItems, getMyself, getUsers,
		getWikiPages, getWiki, getDocuments, getDocument, getPullRequests, getPullRequest, getAttachment,

		addWiki, updateWiki, addDocument, updateDocument,
		addPullRequest, updatePullRequest, addPullRequestComment, updatePullRequestComment,
		addIssue, updateIssue, deleteIssue, addIssueComment, updateIssueComment,
		addProject, updateProject, addCategory, addVersionMilestone, updateVersionMilestone, deleteVersion,
		updateWatching, markNotificationAsRead,
	}
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
