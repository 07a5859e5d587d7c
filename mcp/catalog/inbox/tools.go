// Package inbox holds the tools for what has happened: activities, notifications and watched issues. Each is in the file that has its name.
package inbox

import "backlog-mcp/mcp/tool"

// Tools returns the package's tools, in the order that clients list them.
func Tools() []tool.Tool {
	return []tool.Tool{
		getSpaceActivities,
		getNotifications,
		getWatchingListItems,
		getChanges,
		updateWatching,
		markNotificationAsRead,
	}
}
