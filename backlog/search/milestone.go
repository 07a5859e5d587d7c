package search

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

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

// currentMilestones returns those whose dates include today.
func (q *Query) currentMilestones(ctx context.Context) ([]backlog.Version, error) {
	zone, err := q.session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := listsOf(ctx, projects, q.session.Versions, false)
	if err != nil {
		return nil, err
	}
	today := time.Now().In(zone).Format(time.DateOnly)
	current := slices.DeleteFunc(slices.Concat(lists...), func(version backlog.Version) bool {
		start := version.StartDate.In(zone)
		return version.Archived || start == "" || start > today || version.DueDate.In(zone) < today
	})
	if len(current) == 0 {
		return nil, backlog.Errorf(backlog.BadInput, "No milestone's dates include today, %s. Name one; get_project lists them.", today)
	}
	return current, nil
}
