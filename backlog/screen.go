package backlog

import (
	"context"
	"strings"
)

// screened is an entity that belongs to a project, or can quote one that does.
type screened interface {
	// screen removes hidden parts, and reports whether the rest may be shown.
	screen(*screen) bool
}

// screen checks what comes back, for replies that span projects.
type screen struct {
	session  *Session
	projects []Project
}

func (s *Session) newScreen(ctx context.Context) (*screen, error) {
	if !s.HidesProjects() {
		return &screen{session: s}, nil
	}
	projects, err := s.everyProject(ctx, false)
	return &screen{session: s, projects: projects}, err
}

func (c *screen) showsID(projectID int64) bool {
	for _, project := range c.projects {
		if project.ID == projectID {
			return c.session.shows(project)
		}
	}
	return c.session.shows(Project{ID: projectID})
}

// showsIssueKey is for replies that name an issue and not its project.
func (c *screen) showsIssueKey(issueKey string) bool {
	key, _, _ := strings.Cut(issueKey, "-")
	for _, project := range c.projects {
		if project.Key == key {
			return c.session.shows(project)
		}
	}
	return !c.session.HidesProjects()
}

// showsItem also notes the item's project, which spares later requests a look-up.
func (c *screen) showsItem(path string, projectID int64) bool {
	c.session.noteOwner(path, projectID)
	return c.showsID(projectID)
}

// namesHiddenIssue reports whether a changed link, such as a parent or a pull
// request's issue, is worded with the key of a hidden issue.
func (c *screen) namesHiddenIssue(field string, values ...string) bool {
	if !strings.Contains(strings.ToLower(field), "issue") || field == "issueType" {
		return false
	}
	for _, value := range values {
		for _, word := range strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == ',' }) {
			if key, ok := IssueKey(word); ok && !c.showsIssueKey(key) {
				return true
			}
		}
	}
	return false
}

func decodeScreened[T any](ctx context.Context, s *Session, path string, got reply) (none T, err error) {
	value, unreadable, err := decodeLeniently[T](got)
	if err == nil {
		err = s.noteUnreadable(unreadable)
	}
	entity, needsScreen := any(&value).(screened)
	if err != nil || !needsScreen {
		return value, err
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return none, err
	}
	if !entity.screen(screen) {
		return none, missing(Hidden, path)
	}
	return value, nil
}

// shown returns the items that pass the screen. It leaves the slice it is given alone.
func shown[T any](ctx context.Context, s *Session, items []T) ([]T, error) {
	if _, needsScreen := any((*T)(nil)).(screened); !needsScreen {
		return items, nil
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return nil, err
	}
	kept := make([]T, 0, len(items))
	for _, item := range items {
		kept = append(kept, item)
		if entity, ok := any(&kept[len(kept)-1]).(screened); !ok || !entity.screen(screen) {
			kept = kept[:len(kept)-1]
		}
	}
	return kept, nil
}
