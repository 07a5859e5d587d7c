package backlog

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// authorize holds every request to the guard. It works from the request
// itself, so no caller can forget it or name the wrong project.
func (s *Session) authorize(ctx context.Context, req *request) error {
	writes := req.method != http.MethodGet
	if writes && s.mayWrite == nil {
		return Errorf(Forbidden, "This call may only read.")
	}
	if !writes && !s.HidesProjects() {
		return nil
	}
	if !writes && (req.path == "/issues" || req.path == "/issues/count" || req.path == "/documents") {
		return s.confineSearch(ctx, req)
	}
	if req.path == "/notifications/markAsRead" && s.HidesProjects() {
		return Errorf(Forbidden, "The unread count covers every project, so it cannot be reset while the access settings hide any.")
	}
	owner, err := s.ownerOf(ctx, req)
	if err != nil {
		return err
	}
	if owner.ID != 0 && !s.shows(owner) {
		return missing(Hidden, req.path)
	}
	req.owner = owner
	return nil
}

func (s *Session) shows(project Project) bool { return !s.HidesProjects() || s.guard.Shows(project) }

// confineSearch keeps a search across projects to those that are shown, so
// that its paging and its count know nothing of the others.
func (s *Session) confineSearch(ctx context.Context, req *request) error {
	for _, id := range req.query["projectId[]"] {
		project, err := s.projectAt(ctx, id, "/projects/"+id)
		if err != nil {
			return err
		}
		if !s.shows(project) {
			return missing(Hidden, "/projects/"+id)
		}
	}
	if len(req.query["projectId[]"]) > 0 {
		return nil
	}
	projects, err := s.Projects().All(ctx)
	if err != nil {
		return err
	}
	if len(projects) == 0 {
		return Errorf(Hidden, "The access settings show no project. The user can change them in the backlog-mcp app.")
	}
	// With too many to name, the reply is only screened. SearchHasGaps tells callers so.
	if len(projects) <= MaxIDsInQuery {
		req.query = withProjects(req.query, projects)
	}
	return nil
}

// ownerOf finds the project that a request reads or changes. The zero Project
// means none. A path that is not known here is refused.
func (s *Session) ownerOf(ctx context.Context, req *request) (Project, error) {
	resource, rest, _ := strings.Cut(strings.TrimPrefix(req.path, "/"), "/")
	item, _, _ := strings.Cut(rest, "/")
	switch resource {
	case "priorities", "resolutions", "rateLimit", "notifications", "users", "teams":
		return Project{}, nil
	case "space":
		if item != "diskUsage" {
			return Project{}, nil
		}
	case "projects":
		if item == "" {
			return Project{}, nil
		}
		return s.projectAt(ctx, item, req.path)
	case "issues", "wikis", "documents", "watchings":
		switch item {
		case "", "count", "tags", "tree":
		default:
			return s.ownerOfItem(ctx, resource, item, req.path)
		}
		if issue := req.form.Get("issueIdOrKey"); issue != "" {
			return s.ownerOfItem(ctx, "issues", url.PathEscape(issue), req.path)
		}
		if project := req.query.Get("projectIdOrKey") + req.form.Get("projectId"); project != "" {
			return s.projectAt(ctx, project, req.path)
		}
	}
	return Project{}, Errorf(Forbidden, "backlog-mcp cannot tell which project %s belongs to, so it is not sent.", req.path)
}

func (s *Session) ownerOfItem(ctx context.Context, resource, item, askedPath string) (Project, error) {
	path := "/" + resource + "/" + item
	projectID, known := s.knownOwner(path)
	if !known {
		if key, _, isKey := strings.Cut(item, "-"); isKey && resource == "issues" {
			return s.projectAt(ctx, key, askedPath)
		}
		got, err := s.send(ctx, &request{method: http.MethodGet, path: path, maxBytes: MaxReplyBytes})
		if KindOf(err) == NotFound {
			err = missing(NotFound, askedPath)
		}
		if err != nil {
			return Project{}, err
		}
		owned, err := decode[struct {
			ProjectID int64 `json:"projectId"`
			Issue     struct {
				ProjectID int64 `json:"projectId"`
			} `json:"issue"`
		}](got)
		if err != nil {
			return Project{}, err
		}
		projectID = max(owned.ProjectID, owned.Issue.ProjectID)
		s.noteOwner(path, projectID)
	}
	return s.projectAt(ctx, strconv.FormatInt(projectID, 10), askedPath)
}

// projectAt finds a project by id or key, hidden ones included.
func (s *Session) projectAt(ctx context.Context, idOrKey, askedPath string) (Project, error) {
	for _, fresh := range []bool{false, true} {
		projects, err := s.everyProject(ctx, fresh)
		if err != nil {
			return Project{}, err
		}
		// Backlog reads digits as an id, so ids go first.
		for _, project := range projects {
			if strconv.FormatInt(project.ID, 10) == idOrKey {
				return project, nil
			}
		}
		for _, project := range projects {
			if strings.EqualFold(project.Key, idOrKey) {
				return project, nil
			}
		}
	}
	return Project{}, missing(NotFound, askedPath)
}

func (s *Session) everyProject(ctx context.Context, fresh bool) ([]Project, error) {
	return cached[[]Project](ctx, s, "/projects", fresh)
}
