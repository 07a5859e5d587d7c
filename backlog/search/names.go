package search

import (
	"context"
	"errors"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
)

// fewProjects is how many projects are simply asked for their lists. Past it,
// it can be cheaper to learn the names from the matching issues themselves.
const fewProjects = 12

// lookupIn returns one of the lists of the project with a key.
type lookupIn[T backlog.Named] func(projectKey string) backlog.Lookup[T]

// addStandard resolves the names that are the same in every space.
func (q *Query) addStandard(ctx context.Context, filter Filter) error {
	return errors.Join(
		priorityKind().add(ctx, q, filter.Priorities, among(backlog.StandardPriorities(), "priority")),
		resolutionKind().add(ctx, q, filter.Resolutions, among(backlog.StandardResolutions(), "resolution")))
}

func among[T backlog.Named](items []T, what string) finder[T] {
	return func(_ context.Context, name string) ([]T, error) {
		item, err := backlog.Match(items, name, what)
		if err != nil {
			return nil, err
		}
		return []T{item}, nil
	}
}

// addNames resolves the names that each project has a list of.
func (q *Query) addNames(ctx context.Context, filter Filter) error {
	types, versions, categories := typeKind(), versionKind(), categoryKind()
	return errors.Join(
		types.add(ctx, q, filter.Types, types.inProjects(q, q.session.IssueTypes)),
		milestoneKind().add(ctx, q, filter.Milestones, q.findMilestones),
		versions.add(ctx, q, filter.Versions, versions.inProjects(q, q.session.Versions)),
		categories.add(ctx, q, filter.Categories, categories.inProjects(q, q.session.Categories)))
}

// inProjects finds what a name means in each searched project that has it. The others then match nothing.
func (k kind[T]) inProjects(q *Query, lookup lookupIn[T]) finder[T] {
	return func(ctx context.Context, name string) ([]T, error) {
		if err := q.readCandidates(ctx); err != nil {
			return nil, err
		}
		if found := backlog.Matches(k.usedIn(q.candidates), name); len(found) > 0 {
			return found, nil
		}
		projects, err := q.scope(ctx)
		if err != nil {
			return nil, err
		}
		lists, err := matchEach(ctx, projects, lookup, name, k.what)
		return slices.Concat(lists...), err
	}
}

// usedIn returns the items that issues refer to, each once.
func (k kind[T]) usedIn(issues []backlog.Issue) []T {
	return backlog.Distinct(slices.Concat(slice.Map(issues, k.of)...))
}

// matchEach returns, project by project, the item that name means there, if
// any. A name that no project has refreshes the cached lists once.
func matchEach[T backlog.Named](ctx context.Context, projects []backlog.Project, lookup lookupIn[T], name, what string) ([][]T, error) {
	var lists [][]T
	for _, fresh := range []bool{false, true} {
		var err error
		if lists, err = listsOf(ctx, projects, lookup, fresh); err != nil {
			return nil, err
		}
		matches := slice.Map(lists, func(list []T) []T { return backlog.Matches(list, name) })
		if i := slices.IndexFunc(matches, func(found []T) bool { return len(found) > 1 }); i >= 0 {
			_, ambiguous := backlog.Match(lists[i], name, what+" in "+projects[i].Key)
			return nil, ambiguous
		}
		if len(slices.Concat(matches...)) > 0 {
			return matches, nil
		}
		if isFilterWord(name) {
			break
		}
	}
	if len(projects) == 1 {
		what += " in " + projects[0].Key
	}
	return nil, backlog.UnknownName(slices.Concat(lists...), name, what)
}

func listsOf[T backlog.Named](ctx context.Context, projects []backlog.Project, lookup lookupIn[T], fresh bool) ([][]T, error) {
	return backlog.Each(ctx, projects, func(ctx context.Context, project backlog.Project) ([]T, error) {
		if fresh {
			return lookup(project.Key).Fresh().All(ctx)
		}
		return lookup(project.Key).All(ctx)
	})
}

// readCandidates sets candidates to every issue that the query allows so far,
// if that takes less of the rate limit than asking each project for a list would.
func (q *Query) readCandidates(ctx context.Context) (err error) {
	if q.triedCandidates {
		return nil
	}
	q.triedCandidates = true
	projects, err := q.scope(ctx)
	if err != nil || len(projects) <= fewProjects {
		return err
	}
	w, err := q.startTally(ctx, backlog.MaxPageSize)
	// Backlog allows four look-ups for each search.
	if err != nil || w.pagesLeft() >= min(len(projects)/4, q.session.SearchesLeft()/2) {
		return err
	}
	q.candidates, err = w.read(ctx, w.pagesLeft()+parallelPages)
	return err
}

// read returns the pending issues, and those of up to that many more pages. The list is never nil.
func (w *walk) read(ctx context.Context, pages int) (issues []backlog.Issue, err error) {
	issues = []backlog.Issue{}
	keep := func(issue backlog.Issue) { issues = append(issues, issue) }
	err = w.visit(ctx, 0, keep)
	for ; pages > 0 && err == nil && !w.ended(); pages -= parallelPages {
		err = w.visit(ctx, min(pages, parallelPages), keep)
	}
	return issues, err
}
