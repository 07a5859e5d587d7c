// Package resolve finds the projects, pages and pull requests that arguments name.
package resolve

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// Feature is a part of Backlog that a project can switch off.
type Feature struct {
	name string
	flag func(backlog.Project) *bool
	// advice is what to do where it is off.
	advice string
}

const (
	askAdministrator = "An administrator can switch that on in the project's settings."
	useDocuments     = "Spaces made since July 2026 have documents in place of wikis: use get_documents, get_document or add_document."
)

var (
	WikiFeature       = Feature{"wikis", func(project backlog.Project) *bool { return project.UseWiki }, useDocuments}
	DocumentFeature   = Feature{"documents", func(project backlog.Project) *bool { return project.UseDocuments }, askAdministrator}
	GitFeature        = Feature{"Git", func(project backlog.Project) *bool { return project.UseGit }, askAdministrator}
	SharedFileFeature = Feature{"shared files", func(project backlog.Project) *bool { return project.UseFileSharing }, askAdministrator}
)

func (f Feature) offIn(project backlog.Project) error {
	return tool.BadInput("Project %s does not use %s. %s", project.Key, f.name, f.advice)
}

// ProjectsUsing returns the named projects or, with no names, all that have a feature switched on.
func ProjectsUsing(ctx context.Context, session *backlog.Session, names []string, needed Feature) ([]backlog.Project, error) {
	isOff := func(project backlog.Project) bool { return needed.flag(project) != nil && !*needed.flag(project) }
	if len(names) == 0 {
		projects, err := session.Projects().All(ctx)
		using := slices.DeleteFunc(slices.Clone(projects), isOff)
		if len(using) == 0 && len(projects) > 0 && needed.advice == useDocuments {
			// An empty list would read as if nothing had been written down.
			return nil, tool.BadInput("No project uses %s. %s", needed.name, needed.advice)
		}
		return using, err
	}
	var projects []backlog.Project
	for _, name := range names {
		project, err := session.Project(ctx, name)
		if err == nil && isOff(project) {
			project, err = session.Projects().Fresh().Find(ctx, project.Key)
		}
		if err != nil {
			return nil, err
		}
		if isOff(project) {
			return nil, needed.offIn(project)
		}
		projects = append(projects, project)
	}
	return backlog.Distinct(projects), nil
}

func ProjectToAddTo(ctx context.Context, call *tool.Call, name string, needed Feature) (backlog.Project, error) {
	projects, err := ProjectsUsing(ctx, call.Backlog, []string{name}, needed)
	if err != nil {
		return backlog.Project{}, err
	}
	return projects[0], call.MayChange(projects[0])
}

// ChangeableProject returns the project of an item, if the call may write to it.
func ChangeableProject(ctx context.Context, call *tool.Call, id int64) (backlog.Project, error) {
	project, err := call.Backlog.ProjectByID(ctx, id)
	if err != nil {
		return project, err
	}
	return project, call.MayChange(project)
}

// ChangeableProjectNamed returns the project with a key, name, id or URL, if the call may write to it.
func ChangeableProjectNamed(ctx context.Context, call *tool.Call, text string) (backlog.Project, error) {
	project, err := call.Backlog.Project(ctx, text)
	if err != nil {
		return project, err
	}
	return project, call.MayChange(project)
}

func Wiki(ctx context.Context, session *backlog.Session, ref string) (backlog.Wiki, backlog.Project, error) {
	session.Projects().Prefetch(ctx)
	page, err := session.FindWiki(ctx, ref)
	if err != nil {
		return page, backlog.Project{}, explainMissingWiki(ctx, session, ref, err)
	}
	project, err := session.ProjectByID(ctx, page.ProjectID)
	return page, project, err
}

// explainMissingWiki says that the project has no wiki, where that is why one of its pages was not found.
func explainMissingWiki(ctx context.Context, session *backlog.Session, ref string, err error) error {
	key, _, _ := strings.Cut(ref, "/")
	if backlog.IsURL(ref) {
		link, _ := session.Link(ref, backlog.WikiLink) // a bad link names no project
		key = link.Project
	}
	key, isKey := backlog.ProjectKey(key)
	if !isKey || backlog.IsID(key) {
		return err
	}
	if project, findErr := session.Project(ctx, key); findErr == nil && project.UseWiki != nil && !*project.UseWiki {
		return WikiFeature.offIn(project)
	}
	return err
}
