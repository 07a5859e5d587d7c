package find

import (
	"context"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/backlog/search"
)

// scope is what the filters of a search let through.
type scope struct {
	// projects are searched. Those of live are searched in Backlog too, since the index lacks them or some of their items.
	projects, live []backlog.Project
	// leftOut are visible, but neither in the index nor asked for.
	leftOut []backlog.Project
	kinds   []string
	// Empty lists of statuses, and empty days, do not narrow.
	statuses, notStatuses []string
	firstDay, lastDay     string
	zone                  *time.Location
}

func (s *searcher) readScope(ctx context.Context) (err error) {
	s.scope = scope{kinds: s.in.Kind, zone: s.status.Zone}
	if len(s.in.Kind) == 0 && len(s.in.typed()) == 0 {
		// What is similar to an issue is looked for among issues.
		s.scope.kinds = []string{string(index.Issue)}
	}
	if s.index == nil {
		s.call.Backlog.Projects().Prefetch(ctx)
		if s.scope.zone, err = s.call.Backlog.Zone(ctx); err != nil {
			return err
		}
	}
	if s.in.Updated != "" {
		period, err := search.ParsePeriod(s.in.Updated, time.Now().In(s.scope.zone))
		if err != nil {
			return err
		}
		s.scope.firstDay, s.scope.lastDay = period.Days()
	}
	if err := s.readProjects(ctx); err != nil {
		return err
	}
	return s.readStatuses(ctx)
}

func (s *searcher) readProjects(ctx context.Context) (err error) {
	switch {
	case len(s.in.Project) > 0:
		s.scope.projects, err = s.namedProjects(ctx)
	case s.index == nil:
		s.scope.projects, err = s.call.Backlog.Projects().All(ctx)
	default:
		s.scope.projects, s.scope.leftOut = s.status.Projects, s.status.Others
	}
	for _, project := range s.scope.projects {
		isKept := slices.Contains(backlog.IDs(s.status.Projects), project.ID)
		if !isKept || s.status.Gaps[project.ID].Unlisted {
			s.scope.live = append(s.scope.live, project)
		}
	}
	return err
}

func (s *searcher) namedProjects(ctx context.Context) ([]backlog.Project, error) {
	var projects []backlog.Project
	for _, name := range s.in.Project {
		// The index knows its projects, which spares a request.
		if known := backlog.Matches(s.status.Projects, name); len(known) == 1 {
			projects = append(projects, known[0])
			continue
		}
		project, err := s.call.Backlog.Project(ctx, name)
		if err != nil {
			return nil, err
		}
		projects = append(projects, project)
	}
	return backlog.Distinct(projects), nil
}

// readStatuses checks that each status exists, so that a slip is an error and not an empty answer.
func (s *searcher) readStatuses(ctx context.Context) error {
	known := slices.Concat(s.status.Statuses, backlog.StandardStatuses())
	known = append(known, backlog.Status{Item: backlog.Item{ID: -1, Name: "Merged"}})
	for _, typed := range s.in.Status {
		name, isExcluded := typed, false
		if len(backlog.Matches(known, typed)) == 0 {
			name, isExcluded = search.CutNot(search.SpellNotClosed(typed))
		}
		for _, project := range s.scope.live {
			if len(backlog.Matches(known, name)) > 0 {
				break
			}
			own, err := s.call.Backlog.Statuses(project.Key).All(ctx)
			if err != nil {
				return err
			}
			known = append(known, own...)
		}
		if len(backlog.Matches(known, name)) == 0 {
			_, err := backlog.Match(backlog.Distinct(known), name, "status")
			return err
		}
		if isExcluded {
			s.scope.notStatuses = append(s.scope.notStatuses, name)
		} else {
			s.scope.statuses = append(s.scope.statuses, name)
		}
	}
	return nil
}

func (s scope) hasKind(kind index.Kind) bool {
	if len(s.statuses) > 0 && kind != index.Issue && kind != index.PullRequest {
		return false
	}
	return len(s.kinds) == 0 || slices.Contains(s.kinds, string(kind))
}

func (s scope) hasIssueKey(key string) bool {
	return slices.ContainsFunc(s.projects, func(project backlog.Project) bool { return strings.HasPrefix(key, project.Key+"-") })
}

func (s scope) accepts(entry index.Entry) bool {
	day, _, _ := strings.Cut(entry.Updated, " ")
	if !s.hasKind(entry.Kind) || day < s.firstDay || s.lastDay != "" && day > s.lastDay {
		return false
	}
	if len(s.statuses)+len(s.notStatuses) == 0 {
		return true
	}
	isIts := func(name string) bool { return len(backlog.Matches([]backlog.Status{{Item: entry.Status}}, name)) > 0 }
	isWanted := len(s.statuses) == 0 || slices.ContainsFunc(s.statuses, isIts)
	return entry.Status.Name != "" && isWanted && !slices.ContainsFunc(s.notStatuses, isIts)
}
