package backlog

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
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
	LeadersManage  bool   `json:"projectLeaderCanEditProjectLeader"`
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
			return Project{}, Errorf(BadInput, "That URL has search conditions, which are not read from it. Pass the project as %s, and each condition as an argument of get_issues.", link.Project)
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

// Item is anything that is only an id and a name: a category, an option, a tag.
type Item struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Identity implements Named.
func (i Item) Identity() (int64, string) { return i.ID, i.Name }

// Ids that are the same in every space.
const (
	StatusOpen     = 1
	StatusClosed   = 4
	PriorityNormal = 3
)

// The standard names, which work whatever the space's language is.
var (
	statusNames     = [][]string{1: {"Open", "未対応"}, 2: {"In Progress", "in_progress", "処理中"}, 3: {"Resolved", "処理済み", "処理済"}, 4: {"Closed", "完了"}}
	priorityNames   = [][]string{2: {"High", "高"}, 3: {"Normal", "中"}, 4: {"Low", "低"}}
	resolutionNames = [][]string{{"Fixed", "対応済み"}, {"Won't Fix", "Won’t Fix", "wontfix", "対応しない"}, {"Invalid", "無効"}, {"Duplication", "Duplicate", "重複"}, {"Cannot Reproduce", "再現しない"}}
	issueTypeNames  = [][]string{{"Task", "タスク"}, {"Bug", "バグ"}, {"Request", "要望"}, {"Other", "その他"}}
)

func standardNames(names [][]string, id int64) []string {
	if id < 0 || id >= int64(len(names)) {
		return nil
	}
	return names[id]
}

func standardItems[T any](names [][]string, wrap func(Item) T) (items []T) {
	for id, names := range names {
		if len(names) > 0 {
			items = append(items, wrap(Item{ID: int64(id), Name: names[0]}))
		}
	}
	return items
}

// StandardStatuses returns the statuses that every project has, named in English.
func StandardStatuses() []Status {
	return standardItems(statusNames, func(item Item) Status { return Status{item} })
}

// StandardPriorities returns the priorities, named in English.
func StandardPriorities() []Priority {
	return standardItems(priorityNames, func(item Item) Priority { return Priority{item} })
}

// StandardResolutions returns the resolutions, named in English.
func StandardResolutions() []Resolution {
	return standardItems(resolutionNames, func(item Item) Resolution { return Resolution{item} })
}

// Status is a step of a project's workflow.
type Status struct{ Item }

// Priority is High, Normal or Low.
type Priority struct{ Item }

// Resolution is why an issue was closed. Id 0 is a real one.
type Resolution struct{ Item }

// IssueType is a kind of issue in a project.
type IssueType struct {
	Item
	TemplateSummary     string `json:"templateSummary"`
	TemplateDescription string `json:"templateDescription"`
}

func (s Status) aliases() []string     { return standardNames(statusNames, s.ID) }
func (p Priority) aliases() []string   { return standardNames(priorityNames, p.ID) }
func (r Resolution) aliases() []string { return standardNames(resolutionNames, r.ID) }

func (t IssueType) aliases() []string {
	for _, names := range issueTypeNames {
		if slices.Contains(names, t.Name) {
			return names
		}
	}
	return nil
}

// Version is a milestone or a version: Backlog keeps one list for both.
type Version struct {
	Item
	Description string `json:"description"`
	StartDate   Day    `json:"startDate"`
	DueDate     Day    `json:"releaseDueDate"`
	Archived    bool   `json:"archived"`
}

// FieldType is the kind of a custom field.
type FieldType int

// The kinds of custom field.
const (
	TextField FieldType = iota + 1
	TextAreaField
	NumberField
	DateField
	SingleListField
	MultipleListField
	CheckboxField
	RadioField
)

// HasOptions reports whether values are chosen from a list.
func (t FieldType) HasOptions() bool { return t >= SingleListField && t <= RadioField }

// IsMultiple reports whether several options can be chosen.
func (t FieldType) IsMultiple() bool { return t == MultipleListField || t == CheckboxField }

// CustomField is the definition of a project's own field.
type CustomField struct {
	Item
	Type        FieldType `json:"typeId"`
	Description string    `json:"description"`
	Required    bool      `json:"required"`
	// IssueTypes is empty when the field applies to all.
	IssueTypes []int64 `json:"applicableIssueTypes"`
	Options    []Item  `json:"items"`
	AllowInput bool    `json:"allowInput"`
	Unit       string  `json:"unit"`
	// Min and Max are numbers or dates, by Type.
	Min json.RawMessage `json:"min"`
	Max json.RawMessage `json:"max"`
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

// Names returns the names of items.
func Names[T Named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		_, names[i] = item.Identity()
	}
	return names
}
