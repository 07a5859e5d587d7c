package search

import (
	"context"
	"errors"
	"strings"

	"backlog-mcp/backlog"
)

// Milestone returns the one milestone of a project that name stands for, which may be "current".
func Milestone(ctx context.Context, session *backlog.Session, project backlog.Project, name string) (backlog.Version, error) {
	named, err := session.Versions(project.Key).Find(ctx, name)
	if !errors.Is(err, backlog.ErrUnknownName) || !isCurrent(name) {
		return named, err
	}
	current, err := (&Query{session: session, projects: []backlog.Project{project}}).currentMilestones(ctx)
	if err != nil {
		return named, err
	}
	if len(current) > 1 {
		return named, backlog.Errorf(backlog.BadInput, "The dates of more than one milestone include today: %s. Ask the user which.", strings.Join(backlog.Names(current), ", "))
	}
	return current[0], nil
}
