package search

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
)

// totals are what Backlog counts for a query.
type totals struct {
	// places is how many issues it returns, and matches how many of those are neither hidden nor excluded.
	places, matches int
}

// isCountable reports whether count requests alone give the number of matches.
func (q *Query) isCountable() bool { return len(q.localChecks) == 0 && len(q.excluded) <= 1 }

func (q *Query) totals(ctx context.Context) (totals, error) {
	if q.order.arranged != nil {
		return q.order.arranged.totals, nil
	}
	hasGaps, err := q.session.SearchHasGaps(ctx, q.params)
	if err != nil {
		return totals{}, err
	}
	var shown, places, excluded int
	var group safe.Group
	group.Go(func() (err error) {
		shown, err = q.session.CountIssues(ctx, q.params)
		return err
	})
	if hasGaps {
		group.Go(func() (err error) {
			places, err = q.session.CountIssuePlaces(ctx, q.params)
			return err
		})
	}
	if len(q.excluded) == 1 {
		group.Go(func() (err error) {
			excluded, err = q.session.CountIssues(ctx, withIDs(q.params, q.excluded[0].parameter, q.excluded[0].ids))
			return err
		})
	}
	err = group.Wait()
	return totals{places: max(places, shown), matches: max(shown-excluded, 0)}, err
}

// Group is how many matches have the same values.
type Group struct {
	// Values has a name or a backlog.User for each field, or nil for the issues that have none of the known ones.
	Values []any
	Count  int
}

// TallyOrCount is Tally for a caller that groups the matches by fields. Where the rate limit would not let it
// read them all, or onlyCounts makes that needless, it has Backlog count each group, and returns those instead.
func (q *Query) TallyOrCount(ctx context.Context, fields []string, onlyCounts bool, add func(backlog.Issue)) (Outcome, []Group, error) {
	w, err := q.startTally(ctx, parallelPages*backlog.MaxPageSize)
	if err != nil {
		return Outcome{}, nil, err
	}
	// The last quarter of a minute's searches is paced too slowly for one call.
	readable := q.session.SearchesLeft() * 3 / 4
	if w.pagesLeft() > readable || onlyCounts && w.pagesLeft() > parallelPages {
		plan, requests, err := q.planCounts(ctx, fields)
		if err != nil {
			return Outcome{}, nil, err
		}
		if plan != nil && requests < w.pagesLeft() && requests <= q.session.SearchesLeft() {
			whole := subset{params: q.params, values: make([]any, len(fields)), count: w.matches}
			groups, err := q.countGroups(ctx, plan, whole)
			return Outcome{Total: w.matches}, groups, err
		}
	}
	outcome, err := w.tally(ctx, add)
	return outcome, nil, err
}

// dimension is a field that Backlog can filter by, with every value that it can have.
type dimension struct {
	// index is the field's place among those asked for.
	index     int
	parameter string
	choices   []choice
	// several is set if an issue can have more than one value.
	several bool
}

// choice is one value. A name that several projects use has the id of each.
type choice struct {
	value any
	ids   []int64
	// inProject has the value as each project names it.
	inProject map[int64]any
}

// countableFields are in the order of counting. The project goes first, since names depend on it.
// Fields that can be empty go last, since the issues without a value cannot be split further.
var countableFields = []string{"project", "status", "type", "priority", "resolution", "assignee", "milestone", "version", "category"}

// planCounts returns no plan if Backlog cannot count by these fields, or else the most requests that it takes.
func (q *Query) planCounts(ctx context.Context, fields []string) (plan []dimension, requests int, err error) {
	projects, err := q.scope(ctx)
	if err != nil || len(projects) > fewProjects || !q.isCountable() || len(q.excluded) > 0 || q.filtersCustomField {
		return nil, 0, err
	}
	groups := 1
	for _, field := range countableFields {
		index := slices.Index(fields, field)
		if index < 0 {
			continue
		}
		next, err := q.dimensionOf(ctx, field, projects)
		if err != nil {
			return nil, 0, err
		}
		next.index = index
		plan = append(plan, next)
		groups *= len(next.choices)
		requests += groups
	}
	if len(plan) < len(fields) {
		return nil, 0, nil
	}
	return plan, requests, nil
}

func (q *Query) dimensionOf(ctx context.Context, field string, projects []backlog.Project) (dimension, error) {
	s := q.session
	switch field {
	case "project":
		itself := func(project backlog.Project) choice { return choice{value: project.Key, ids: []int64{project.ID}} }
		return dimension{parameter: projectParameter, choices: slice.Map(projects, itself)}, nil
	case "status":
		return dimensionFrom(ctx, q, statusKind(), projects, s.Statuses)
	case "type":
		return dimensionFrom(ctx, q, typeKind(), projects, s.IssueTypes)
	case "priority":
		return dimensionFrom(ctx, q, priorityKind(), projects, sameEverywhere(s.Priorities()))
	case "resolution":
		return dimensionFrom(ctx, q, resolutionKind(), projects, sameEverywhere(s.Resolutions()))
	case "assignee":
		return dimensionFrom(ctx, q, assigneeKind(), projects, s.Members)
	case "milestone":
		return dimensionFrom(ctx, q, milestoneKind(), projects, s.Versions)
	case "version":
		return dimensionFrom(ctx, q, versionKind(), projects, s.Versions)
	}
	return dimensionFrom(ctx, q, categoryKind(), projects, s.Categories)
}

func sameEverywhere[T backlog.Named](lookup backlog.Lookup[T]) lookupIn[T] {
	return func(string) backlog.Lookup[T] { return lookup }
}

func dimensionFrom[T backlog.Named](
	ctx context.Context, q *Query, k kind[T], projects []backlog.Project, lookup lookupIn[T],
) (dimension, error) {
	lists, err := listsOf(ctx, projects, lookup, true)
	d := dimension{parameter: k.parameter, several: k.several}
	allowed := q.params[k.parameter]
	indexes := map[any]int{}
	for i, list := range lists {
		for _, item := range list {
			id, _ := item.Identity()
			if len(allowed) > 0 && !slices.Contains(allowed, strconv.FormatInt(id, 10)) {
				continue
			}
			value, same := groupValue(item)
			if _, met := indexes[same]; !met {
				indexes[same] = len(d.choices)
				d.choices = append(d.choices, choice{value: value, inProject: map[int64]any{}})
			}
			held := &d.choices[indexes[same]]
			held.ids = append(held.ids, id)
			held.inProject[projects[i].ID] = value
		}
	}
	return d, err
}

// groupValue returns how an item is shown, and the key that groups it with the same item of other projects.
func groupValue(item backlog.Named) (value, same any) {
	id, name := item.Identity()
	switch item := item.(type) {
	case backlog.User:
		return backlog.User{ID: id, Name: name}, id
	case backlog.Status:
		return name, cmp.Or(backlog.StandardName(item), name)
	case backlog.IssueType:
		return name, cmp.Or(backlog.StandardName(item), name)
	}
	return name, name
}

// subset is the matches that have the values chosen so far.
type subset struct {
	params url.Values
	values []any
	count  int
	// projectID is set once the project is among those values.
	projectID int64
}

// countGroups splits a subset by the first dimension, and each part that has issues by the rest.
func (q *Query) countGroups(ctx context.Context, plan []dimension, whole subset) (groups []Group, err error) {
	if len(plan) == 0 {
		return []Group{{whole.values, whole.count}}, nil
	}
	by := plan[0]
	parts, err := backlog.Each(ctx, by.choices, func(ctx context.Context, each choice) (part subset, err error) {
		part = subset{
			params:    withIDs(whole.params, by.parameter, each.ids),
			values:    slices.Clone(whole.values),
			projectID: whole.projectID,
		}
		part.values[by.index] = cmp.Or(each.inProject[whole.projectID], each.value)
		if by.parameter == projectParameter {
			part.projectID = each.ids[0]
		}
		part.count, err = q.session.CountIssues(ctx, part.params)
		return part, err
	})
	if err != nil {
		return nil, err
	}
	rest := whole.count
	for _, part := range slices.DeleteFunc(parts, func(part subset) bool { return part.count == 0 }) {
		inner, err := q.countGroups(ctx, plan[1:], part)
		if err != nil {
			return nil, err
		}
		groups = append(groups, inner...)
		rest -= part.count
	}
	if rest > 0 && !by.several {
		groups = append(groups, Group{whole.values, rest})
	}
	return groups, nil
}
