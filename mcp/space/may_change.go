package space

import (
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

// MayChange fails unless a project, or the space for the zero Project, may be changed, with or without approval.
func (s Served) MayChange(project backlog.Project) error {
	switch {
	case s.Level(project) >= settings.Ask:
		return nil
	case project.ID == 0:
		return refusal.NotWritable("The space")
	case s.Level(project) == settings.Hidden:
		return refusal.New(refusal.Hidden, "The user changed the access settings during the call, so nothing was changed.")
	}
	return refusal.NotWritable("Project " + project.Key)
}
