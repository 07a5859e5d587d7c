package catalog

import "backlog-mcp/mcp/tool"

func readTools() []tool.Tool {
	return []tool.Tool{
		getIssueContext, getIssue, getIssueComments, getIssues,
		getProjectList, getProject, getSpaceActivities,
		getNotifications, getWatchingListItems, getMyself, getUsers,
	}
}
