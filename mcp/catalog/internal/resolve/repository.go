package resolve

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/tool"
)

type ProjectRepository struct {
	backlog.Repository
	Project backlog.Project
}

func (r ProjectRepository) Path() string { return r.Project.Key + "/" + r.Name }

func (r ProjectRepository) PullRequest(number int64) backlog.PullRequestRef {
	return backlog.PullRequestRef{Project: r.Project.Key, Repository: r.Name, Number: strconv.FormatInt(number, 10)}
}

// Repositories returns the repositories of the named projects, or of all.
// name narrows them, and may bring its own project, as a URL or PROJECT/name does.
func Repositories(
	ctx context.Context, session *backlog.Session, projectNames []string, name string, fresh bool,
) ([]backlog.Project, []ProjectRepository, error) {
	inProject, name, err := splitRepository(session, name)
	if err != nil {
		return nil, nil, err
	}
	if len(projectNames) == 0 && inProject != "" {
		projectNames = []string{inProject}
	}
	projects, err := ProjectsUsing(ctx, session, projectNames, GitFeature)
	if err != nil {
		return nil, nil, err
	}
	if inProject != "" {
		project, err := backlog.Match(projects, inProject, "project among those given")
		if err != nil {
			return nil, nil, err
		}
		projects = []backlog.Project{project}
	}
	list := func(fresh bool) ([]ProjectRepository, error) {
		all, err := Gather(ctx, projects, func(ctx context.Context, project backlog.Project) ([]ProjectRepository, error) {
			lookup := session.Repositories(project.Key)
			if fresh {
				lookup = lookup.Fresh()
			}
			found, err := lookup.All(ctx)
			return slice.Map(found, func(r backlog.Repository) ProjectRepository { return ProjectRepository{r, project} }), err
		})
		if err != nil || name == "" {
			return all, err
		}
		if named := backlog.Matches(all, name); len(named) > 0 {
			return named, nil
		}
		return nil, backlog.UnknownName(all, name, "repository")
	}
	// A stale list would silently leave a new repository's pull requests out.
	found, err := list(fresh || name == "")
	if errors.Is(err, backlog.ErrUnknownName) {
		found, err = list(true)
	}
	return projects, found, err
}

func splitRepository(session *backlog.Session, typed string) (project, name string, err error) {
	if backlog.IsURL(typed) {
		link, err := backlog.ParseLink(session.URL(), typed)
		if err == nil && link.Kind != backlog.PullRequestLink {
			link, err = session.Link(typed, backlog.RepositoryLink)
		}
		return link.Project, link.Name, err
	}
	// Git's SSH remote is space@host:/PROJECT/name.git.
	name = strings.TrimSuffix(text.Tidy(typed), ".git")
	if host, path, isRemote := strings.Cut(name, ":/"); isRemote {
		_, host, _ = strings.Cut(host, "@")
		if strings.Replace(host, ".git.", ".", 1) != backlog.Host(session.URL()) {
			return "", "", tool.BadInput("That Git remote is not in the configured space, %s. Pass PROJECT/repository.", session.URL())
		}
		name = path
	}
	if project, rest, found := strings.Cut(name, "/"); found {
		return project, rest, nil
	}
	return "", name, nil
}
