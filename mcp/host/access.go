package host

import (
	"context"
	"log/slog"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// logAccess is the one place where a change of access or of the switch becomes a line in the log.
func (h *Host) logAccess(stored settings.Settings, savedHere bool) {
	author := activity.SettingsFile
	if savedHere {
		author = h.Author
	}
	projectKey := func(spaceURL string, id int64) string {
		if spaceURL == activity.DemoSpace {
			spaceURL = demo.URL
		}
		return h.Spaces.ListedProjectKey(spaceURL, id)
	}
	if err := h.Log.NoteAccess(author, stored, projectKey); err != nil {
		slog.Warn("a change of access may be missing from the activity log", "cause", err)
	}
}

// watchAccess notices edits of the settings file. Without a watch, the next process or save does.
func (h *Host) watchAccess(ctx context.Context) { _ = h.Store.Watch(ctx, h.Store.Inspect) }
