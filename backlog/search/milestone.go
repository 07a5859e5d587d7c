package search

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// timing picks milestones by their dates, for the words "previous", "current" and "next".
type timing int

const (
	byName timing = iota
	previous
	current
	next
)

func timingOf(name string) timing {
	word := bare(name)
	for _, noun := range []string{"sprint", "milestone", "スプリント", "マイルストーン", "の"} {
		word = strings.TrimSuffix(word, noun)
	}
	switch word {
	case "previous", "last", "前", "前回":
		return previous
	case "current", "this", "現在", "今", "今回":
		return current
	case "next", "upcoming", "次", "次回":
		return next
	}
	return byName
}

// Milestone returns the one milestone of a project that name stands for, which may be "current" or "next".
func Milestone(ctx context.Context, session *backlog.Session, project backlog.Project, name string) (backlog.Version, error) {
	named, err := session.Versions(project.Key).Find(ctx, name)
	if !errors.Is(err, backlog.ErrUnknownName) || timingOf(name) == byName {
		return named, err
	}
	found, err := timedMilestones(ctx, session, []backlog.Project{project}, timingOf(name))
	if err != nil {
		return named, err
	}
	if len(found) > 1 {
		return named, backlog.Errorf(backlog.BadInput,
			"The dates of more than one milestone fit %q: %s. Ask the user which.", name, strings.Join(backlog.Names(found), ", "))
	}
	return found[0], nil
}

func (q *Query) findMilestones(ctx context.Context, name string) ([]backlog.Version, error) {
	named, err := milestoneKind().inProjects(q, q.session.Versions)(ctx, name)
	if !errors.Is(err, backlog.ErrUnknownName) || timingOf(name) == byName {
		return named, err
	}
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	found, err := timedMilestones(ctx, q.session, projects, timingOf(name))
	if err == nil && timingOf(name) != current {
		q.note("%q is %s.", name, text.Shorten(strings.Join(backlog.Names(found), ", "), 100))
	}
	return found, err
}

// timedMilestones returns the previous, current or next milestones of each project.
func timedMilestones(ctx context.Context, session *backlog.Session, projects []backlog.Project, when timing) ([]backlog.Version, error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := listsOf(ctx, projects, session.Versions, false)
	if err != nil {
		return nil, err
	}
	today := time.Now().In(zone).Format(time.DateOnly)
	var found []backlog.Version
	for _, list := range lists {
		found = append(found, when.pick(list, today, zone)...)
	}
	if len(found) == 0 {
		what := map[timing]string{previous: "end before", current: "include", next: "come after"}[when]
		return nil, backlog.Errorf(backlog.BadInput, "No milestone's dates %s today, %s. Name one.", what, today)
	}
	return found, nil
}

// pick returns those of one project's milestones that are running today, that start first after it, or that ended last before it.
func (t timing) pick(milestones []backlog.Version, today string, zone *time.Location) []backlog.Version {
	byDay := map[string][]backlog.Version{}
	for _, milestone := range milestones {
		start, due := milestone.StartDate.In(zone), milestone.DueDate.In(zone)
		switch begins := cmp.Or(start, due); {
		case t == previous && due != "" && due < today:
			byDay[due] = append(byDay[due], milestone)
		case t == current && !milestone.Archived && start != "" && start <= today && today <= due:
			byDay[today] = append(byDay[today], milestone)
		case t == next && !milestone.Archived && begins > today:
			byDay[begins] = append(byDay[begins], milestone)
		}
	}
	days := slices.Sorted(maps.Keys(byDay))
	switch {
	case len(days) == 0:
		return nil
	case t == previous:
		return byDay[days[len(days)-1]]
	}
	return byDay[days[0]]
}
