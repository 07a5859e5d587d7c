package backlog

import (
	"context"
	"net/url"
	"strconv"
)

// Project is a Backlog project. A nil feature flag was not sent, which does not mean off.
type Project struct {
	ID             int64  `json:"id"`
	Key            string `json:"projectKey"`
	Name           string `json:"name"`
	TextFormat     string `json:"textFormattingRule"`
	Archived       bool   `json:"archived"`
	Charts         bool   `json:"chartEnabled"`
	Subtasks       bool   `json:"subtaskingEnabled"`
	Grandchildren  *bool  `json:"grandchildIssueEnabled"`
	UseWiki        *bool  `json:"useWiki"`
	UseDocuments   *bool  `json:"useDocument"`
	UseFileSharing *bool  `json:"useFileSharing"`
	UseGit         *bool  `json:"useGit"`
}

// Identity implements Named. A project goes by its key first.
func (p Project) Identity() (int64, string) { return p.ID, p.Key }
func (p Project) aliases() []string         { return []string{p.Name} }
func (p *Project) screen(c *screen) bool    { return c.session.shows(*p) }

// Projects lists the projects that the user has joined and does not hide.
func (s *Session) Projects() Lookup[Project] {
	return Lookup[Project]{session: s, path: "/projects", what: "project"}
}

// ProjectsOfSpace also lists, for an administrator, the projects that they have not joined.
func (s *Session) ProjectsOfSpace(ctx context.Context) ([]Project, error) {
	return getList[Project](ctx, s, "/projects", url.Values{"all": {"true"}})
}

// Project finds a project by key, name, id or the URL of any of its pages.
func (s *Session) Project(ctx context.Context, text string) (Project, error) {
	if IsURL(text) {
		link, err := ParseLink(s.URL(), text)
		if err != nil {
			return Project{}, err
		}
		if link.HasConditions {
			return Project{}, Errorf(BadInput,
				"That URL has search conditions, which are not read from it. "+
					"Pass the project as %s, and each condition as a filter.", link.Project)
		}
		text = link.Project
	}
	return s.Projects().Find(ctx, text)
}

// ProjectByID returns the project that an item belongs to.
func (s *Session) ProjectByID(ctx context.Context, id int64) (Project, error) {
	path := Path("/projects/%s", id)
	project, err := s.projectAt(ctx, strconv.FormatInt(id, 10), path)
	if err == nil && !s.shows(project) {
		return Project{}, missing(Hidden, path)
	}
	return project, err
}

// Version is a milestone or a version: Backlog keeps one list for both.
type Version struct {
	Item
	Description string `json:"description"`
	StartDate   Day    `json:"startDate"`
	DueDate     Day    `json:"releaseDueDate"`
	Archived    bool   `json:"archived"`
}

func projectLookup[T Named](s *Session, projectKey, list, what string) Lookup[T] {
	return Lookup[T]{session: s, path: Path("/projects/%s/", projectKey) + list, what: what + " in " + projectKey}
}

// Statuses lists a project's statuses, its own included.
func (s *Session) Statuses(projectKey string) Lookup[Status] {
	return projectLookup[Status](s, projectKey, "statuses", "status")
}

// IssueTypes lists a project's issue types.
func (s *Session) IssueTypes(projectKey string) Lookup[IssueType] {
	return projectLookup[IssueType](s, projectKey, "issueTypes", "issue type")
}

// Categories lists a project's categories.
func (s *Session) Categories(projectKey string) Lookup[Item] {
	return projectLookup[Item](s, projectKey, "categories", "category")
}

// Versions lists a project's milestones and versions.
func (s *Session) Versions(projectKey string) Lookup[Version] {
	return projectLookup[Version](s, projectKey, "versions", "milestone or version")
}

// CustomFields lists a project's custom fields.
func (s *Session) CustomFields(projectKey string) Lookup[CustomField] {
	return projectLookup[CustomField](s, projectKey, "customFields", "custom field")
}

// Members lists a project's members. Any member may.
func (s *Session) Members(projectKey string) Lookup[User] {
	return projectLookup[User](s, projectKey, "users", "member")
}

// Priorities lists the priorities, in the user's language.
func (s *Session) Priorities() Lookup[Priority] {
	return Lookup[Priority]{session: s, path: "/priorities", what: "priority"}
}

// Resolutions lists the resolutions, in the user's language.
func (s *Session) Resolutions() Lookup[Resolution] {
	return Lookup[Resolution]{session: s, path: "/resolutions", what: "resolution"}
}
