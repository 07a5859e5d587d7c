package catalog

import "backlog-mcp/mcp/tool"

func writeTools() []tool.Tool {
	return []tool.Tool{
		addIssue, updateIssue, deleteIssue, addIssueComment, updateIssueComment,
		addProject, updateProject, addCategory, addVersionMilestone, updateVersionMilestone, deleteVersion,
		updateWatching, markNotificationAsRead,
	}
}
