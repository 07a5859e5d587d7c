// Package words names things for people, in their language. The tray and every page share it.
package words

import (
	"fmt"
	"strings"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// AppName is the title of the window and of notifications.
const AppName = "backlog-mcp"

// Space names a space.
func Space(space space.Served) string {
	if space.Demo {
		return i18n.T("demo space")
	}
	return backlog.Host(space.URL)
}

// Levels names the access levels, from least to most.
func Levels() []string {
	return []string{i18n.T("Hidden"), i18n.T("Read-only"), i18n.T("Ask first"), i18n.T("Read and write")}
}

// Level names an access level.
func Level(level settings.Level) string { return Levels()[level] }

// LevelMeaning says what a level allows.
func LevelMeaning(level settings.Level) string {
	return [...]string{
		i18n.T("AI clients see nothing."),
		i18n.T("AI clients can read Backlog, and change nothing."),
		i18n.T("You see each change and approve it before it is made."),
		i18n.T("AI clients make changes without asking. Deleting still asks."),
	}[level]
}

// List joins items as the language does.
func List(items []string) string {
	if i18n.Japanese() {
		return strings.Join(items, "、")
	}
	return strings.Join(items, ", ")
}

// Clock gives the local time, with the date unless it is today.
func Clock(moment time.Time) string {
	moment = moment.Local()
	if moment.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return moment.Format(time.TimeOnly)
	}
	return moment.Format("01/02 15:04")
}

// Duration is always in seconds, so that a column of them has one unit.
func Duration(duration time.Duration) string {
	return i18n.T("%.2f s", max(duration.Seconds(), 0.01))
}

// Size gives a number of bytes.
func Size(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	if bytes < 1_000_000 {
		return fmt.Sprintf("%.1f KB", float64(bytes)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1_000_000)
}
