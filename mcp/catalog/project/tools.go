// Package project holds the tools for projects and people. Each is in the file that has its name.
package project

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getProjectList,
		getProject,
		getMyself,
		getUsers,
		addProject,
		updateProject,
		addCategory,
		addVersionMilestone,
		updateVersionMilestone,
		deleteVersion,
	}
}
