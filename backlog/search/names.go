package search

import (
	"context"
	"errors"
	"slices"

	"backlog-mcp/backlog"
)

// fewProjects is how many projects are simply asked for their lists. Past it,
// a survey of the issues themselves can be cheaper.
const fewProjects = 12

// kind is something that issues refer to by id and people by name.
type kind[T backlog.Named] struct {
	what, parameter string
	lookup          func(projectKey string) backlog.Lookup[T]
	of              func(backlog.Issue) []T
	// optional kinds can be searched for with "none".
	optional bool
	// current, if set, finds what "current" stands for.
	current func(context.Context) ([]T, error)
}

func (q *Query) addNames(ctx context.Context, filter Filter) error {
	s := q.session
	types := kind[backlog.IssueType]{"issue type", "issueTypeId[]", s.IssueTypes, func(i backlog.Issue) []backlog.IssueType { return []backlog.IssueType{i.Type} }, false, nil}
	milestones := kind[backlog.Version]{"milestone", "milestoneId[]", s.Versions, func(i backlog.Issue) []backlog.Version { return i.Milestones }, true, q.currentMilestones}
	versions := kind[backlog.Version]{"version", "versionId[]", s.Versions, func(i backlog.Issue) []backlog.Version { return i.Versions }, true, nil}
	categories := kind[backlog.Item]{"category", "categoryId[]", s.Categories, func(i backlog.Issue) []backlog.Item { return i.Categories }, true, nil}
	return errors.Join(
		types.add(ctx, q, filter.Types), milestones.add(ctx, q, filter.Milestones),
		versions.add(ctx, q, filter.Versions), categories.add(ctx, q, filter.Categories))
}

func (k kind[T]) add(ctx context.Context, q *Query, names []string) error {
	var ids []int64
	var orNone bool
	for _, name := range names {
		found, err := k.find(ctx, q, name)
		if errors.Is(err, backlog.ErrUnknownName) && k.current != nil && isCurrent(name) {
			found, err = k.current(ctx)
		}
		if errors.Is(err, backlog.ErrUnknownName) && k.optional && IsNone(name) {
			orNone = true
		} else if err != nil {
			return err
		}
		ids = append(ids, backlog.IDs(found)...)
	}
	k.restrict(q, ids, orNone)
	return nil
}

// restrict keeps the issues that have one of ids or, with orNone, nothing of this kind.
func (k kind[T]) restrict(q *Query, ids []int64, orNone bool) {
	check := func(issue backlog.Issue) bool {
		held := backlog.IDs(k.of(issue))
		return orNone && len(held) == 0 || slices.ContainsFunc(held, func(id int64) bool { return slices.Contains(ids, id) })
	}
	if orNone {
		q.checkHere(check)
	} else if len(ids) > 0 {
		q.setIDs(k.parameter, ids)
		q.checks = append(q.checks, check)
	}
}

// find returns what name means in each project that has it. The others then match nothing.
func (k kind[T]) find(ctx context.Context, q *Query, name string) ([]T, error) {
	seen, err := k.surveyed(ctx, q)
	if found := backlog.Matches(seen, name); len(found) > 0 || err != nil {
		return found, err
	}
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := matchEach(ctx, projects, k.lookup, name, k.what)
	return slices.Concat(lists...), err
}

// matchEach returns, project by project, the item that name means there, if
// any. A name that no project has refreshes the cached lists once.
func matchEach[T backlog.Named](ctx context.Context, projects []backlog.Project, lookup func(string) backlog.Lookup[T], name, what string) ([][]T, error) {
	var lists [][]T
	for _, fresh := range []bool{false, true} {
		var err error
		if lists, err = listsOf(ctx, projects, lookup, fresh); err != nil {
			return nil, err
		}
		matches, found := make([][]T, len(lists)), false
		for i, list := range lists {
			if matches[i] = backlog.Matches(list, name); len(matches[i]) > 1 {
				_, err := backlog.Match(list, name, what+" in "+projects[i].Key)
				return nil, err
			}
			found = found || len(matches[i]) > 0
		}
		if found {
			return matches, nil
		}
		if IsNone(name) || isCurrent(name) {
			// These words are expected to miss.
			break
		}
	}
	if len(projects) == 1 {
		what += " in " + projects[0].Key
	}
	return nil, backlog.UnknownName(slices.Concat(lists...), name, what)
}

func listsOf[T backlog.Named](ctx context.Context, projects []backlog.Project, lookup func(string) backlog.Lookup[T], fresh bool) ([][]T, error) {
	return backlog.Each(ctx, projects, func(ctx context.Context, project backlog.Project) ([]T, error) {
		if fresh {
			return lookup(project.Key).Fresh().All(ctx)
		}
		return lookup(project.Key).All(ctx)
	})
}

// surveyed returns the items that the survey's issues refer to.
func (k kind[T]) surveyed(ctx context.Context, q *Query) ([]T, error) {
	var items []T
	err := q.takeSurvey(ctx)
	for _, issue := range q.survey {
		items = append(items, k.of(issue)...)
	}
	return backlog.Distinct(items), err
}

// takeSurvey reads every issue that the query allows so far, if that takes
// less of the rate limit than asking each project for a list would.
func (q *Query) takeSurvey(ctx context.Context) error {
	if q.surveyed {
		return nil
	}
	q.surveyed = true
	projects, err := q.scope(ctx)
	if err != nil || len(projects) <= fewProjects {
		return err
	}
	// Backlog allows four look-ups for each search.
	affordable := len(projects) / 4 * backlog.MaxPageSize
	q.sortBy("created", false)
	walk, err := q.start(ctx, Position{}, backlog.MaxPageSize)
	if err != nil || walk.count > affordable {
		return err
	}
	survey := []backlog.Issue{}
	for err == nil && !walk.ended() {
		err = walk.visit(ctx, parallelPages, func(issue backlog.Issue) { survey = append(survey, issue) })
	}
	q.survey = survey
	return err
}

func (q *Query) addStatuses(ctx context.Context, filter Filter) error {
	statuses := kind[backlog.Status]{"status", "statusId[]", q.session.Statuses, func(i backlog.Issue) []backlog.Status { return []backlog.Status{i.Status} }, false, nil}
	var ids []int64
	for _, name := range filter.Statuses {
		var err error
		found := backlog.Matches(backlog.StandardStatuses(), name)
		switch {
		case IsNotClosed(name):
			found, err = q.everyStatus(ctx, statuses)
			found = slices.DeleteFunc(found, func(status backlog.Status) bool { return status.ID == backlog.StatusClosed })
		case len(found) == 0 || len(q.projects) == 1:
			// A project's own status can have a standard one's name in the other language.
			found, err = statuses.find(ctx, q, name)
		}
		if errors.Is(err, backlog.ErrUnknownName) {
			return backlog.Errorf(backlog.BadInput, `%v "not closed" stands for all but Closed.`, err)
		} else if err != nil {
			return err
		}
		ids = append(ids, backlog.IDs(found)...)
	}
	statuses.restrict(q, ids, false)
	return nil
}

// everyStatus returns at least every status that a match can have.
func (q *Query) everyStatus(ctx context.Context, statuses kind[backlog.Status]) ([]backlog.Status, error) {
	seen, err := statuses.surveyed(ctx, q)
	if err != nil || q.survey != nil {
		return append(seen, backlog.StandardStatuses()...), err
	}
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := listsOf(ctx, projects, statuses.lookup, false)
	return append(slices.Concat(lists...), backlog.StandardStatuses()...), err
}

// addStandard resolves the names that are the same in every space.
func (q *Query) addStandard(_ context.Context, filter Filter) error {
	priorities := kind[backlog.Priority]{what: "priority", parameter: "priorityId[]", of: func(i backlog.Issue) []backlog.Priority { return backlog.IfSet(i.Priority) }}
	resolutions := kind[backlog.Resolution]{what: "resolution", parameter: "resolutionId[]", of: func(i backlog.Issue) []backlog.Resolution {
		if i.Resolution == nil {
			return nil
		}
		return []backlog.Resolution{*i.Resolution}
	}}
	return errors.Join(
		priorities.addFrom(q, backlog.StandardPriorities(), filter.Priorities),
		resolutions.addFrom(q, backlog.StandardResolutions(), filter.Resolutions))
}

func (k kind[T]) addFrom(q *Query, items []T, names []string) error {
	var found []T
	for _, name := range slices.DeleteFunc(slices.Clone(names), IsNone) {
		item, err := backlog.Match(items, name, k.what)
		if err != nil {
			return err
		}
		found = append(found, item)
	}
	k.restrict(q, backlog.IDs(found), len(found) < len(names))
	return nil
}
