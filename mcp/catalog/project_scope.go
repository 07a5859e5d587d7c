package catalog

import (
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// feature is a part of Backlog that a project can switch off.
type feature struct {
	name string
	flag func(backlog.Project) *bool
}

var (
	wikiFeature       = feature{"wikis", func(project backlog.Project) *bool { return project.UseWiki }}
	documentFeature   = feature{"documents", func(project backlog.Project) *bool { return project.UseDocuments }}
	gitFeature        = feature{"Git", func(project backlog.Project) *bool { return project.UseGit }}
	sharedFileFeature = feature{"shared files", func(project backlog.Project) *bool { return project.UseFileSharing }}
)

// projectsUsing returns the named projects or, with no names, all that have a feature switched on.
func projectsUsing(ctx context.Context, session *backlog.Session, names []string, needed feature) ([]backlog.Project, error) {
	isOff := func(project backlog.Project) bool { return needed.flag(project) != nil && !*needed.flag(project) }
	if len(names) == 0 {
		projects, err := session.Projects().All(ctx)
		return slices.DeleteFunc(slices.Clone(projects), isOff), err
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
			return nil, tool.BadInput("Project %s does not use %s. An administrator can switch that on in the project's settings.", project.Key, needed.name)
		}
		projects = append(projects, project)
	}
	return backlog.Distinct(projects), nil
}

func projectToAddTo(ctx context.Context, call *tool.Call, name string, needed feature) (backlog.Project, error) {
	projects, err := projectsUsing(ctx, call.Backlog, []string{name}, needed)
	if err != nil {
		return backlog.Project{}, err
	}
	return projects[0], call.MayChange(projects[0])
}

// changeableProject returns the project of an item, if the call may write to it.
func changeableProject(ctx context.Context, call *tool.Call, id int64) (backlog.Project, error) {
	project, err := call.Backlog.ProjectByID(ctx, id)
	if err != nil {
		return project, err
	}
	return project, call.MayChange(project)
}

// changeableProjectNamed returns the project with a key, name, id or URL, if the call may write to it.
func changeableProjectNamed(ctx context.Context, call *tool.Call, text string) (backlog.Project, error) {
	project, err := call.Backlog.Project(ctx, text)
	if err != nil {
		return project, err
	}
	return project, call.MayChange(project)
}
