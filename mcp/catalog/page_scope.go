package catalog

import (
	"context"
	"slices"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// maxGathered caps the projects or repositories of a list that costs a request for each.
const maxGathered = 100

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

// gather joins, in order, the rows that Backlog lists only for one place at a time.
func gather[Place, Row any](ctx context.Context, places []Place, list func(context.Context, Place) ([]Row, error)) ([]Row, error) {
	if len(places) > maxGathered {
		return nil, tool.BadInput("That would search %d projects or repositories, and the limit is %d at once. Name the ones to search.", len(places), maxGathered)
	}
	lists, err := backlog.Each(ctx, places, list)
	return slices.Concat(lists...), err
}

// startNow lets a request travel with those that follow, and returns the function that awaits it.
func startNow[T any](fetch func() (T, error)) func() (T, error) {
	await := sync.OnceValues(fetch)
	go func() { _, _ = await() }()
	return await
}

// keyUnlessNamed returns the key for a row, which needs none in a list of one named project.
func keyUnlessNamed(project backlog.Project, named []string) string {
	if len(named) == 1 {
		return ""
	}
	return project.Key
}
