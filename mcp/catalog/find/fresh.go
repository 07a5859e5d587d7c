package find

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/tool"
)

// withFreshIndex runs ask once the index has caught up. If the index proves damaged, it does so again with a new one.
func withFreshIndex[T any](ctx context.Context, call *tool.Call, ask func(*index.Index, index.Status) (T, error)) (T, error) {
	try := func() (none T, err error) {
		opened, status, err := call.Index.Fresh(ctx)
		if err != nil {
			return none, err
		}
		return ask(opened, status)
	}
	answer, err := try()
	if errors.Is(err, index.ErrDamaged) {
		return try()
	}
	return answer, err
}

// gapNotes says in what way an answer about some projects may be incomplete. Those of leftOut are not in it at all.
func gapNotes(status index.Status, projects, leftOut []backlog.Project, withFiles bool) []string {
	var notes []string
	if status.Unreachable {
		age := time.Since(status.Checked).Round(time.Minute)
		notes = append(notes, fmt.Sprintf("Backlog could not be reached, so this is as of %s, %.0f minutes ago.",
			backlog.FormatTime(status.Checked, status.Zone), age.Minutes()))
	}
	var unlisted []backlog.Project
	var total index.Gap
	for _, project := range projects {
		gap := status.Gaps[project.ID]
		if gap.Unlisted {
			unlisted = append(unlisted, project)
		}
		total.Unread += gap.Unread
		total.Stale += gap.Stale
		total.Files += gap.Files
	}
	if len(unlisted) > 0 {
		notes = append(notes, "Incomplete: the index is still being filled, and lacks items of "+someKeys(unlisted)+".")
	}
	if total.Unread > 0 {
		notes = append(notes, fmt.Sprintf(
			"Incomplete: the comments and history (with closed, reopened and postponed) or page text of %d items are not read yet.", total.Unread))
	}
	if total.Stale > 0 {
		notes = append(notes, fmt.Sprintf("Incomplete: %d items or lists have changed in Backlog and are not read again yet.", total.Stale))
	}
	if total.Files > 0 && withFiles {
		notes = append(notes, fmt.Sprintf("The text inside %d attachments is not read yet.", total.Files))
	}
	if status.Warning != "" {
		notes = append(notes, status.Warning)
	}
	if len(leftOut) > 0 {
		notes = append(notes, "Left out, since the user does not keep them in the index: "+someKeys(leftOut)+".")
	}
	return notes
}

func someKeys(projects []backlog.Project) string {
	const most = 10
	keys := strings.Join(backlog.Names(projects[:min(len(projects), most)]), ", ")
	if len(projects) > most {
		return fmt.Sprintf("%s and %d more", keys, len(projects)-most)
	}
	return keys
}
