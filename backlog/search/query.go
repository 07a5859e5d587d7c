// Package search turns an issue search in names, as people say them, into
// Backlog's requests, and pages through what matches.
package search

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Filter is a search. An issue must fit every part that is set, and any one name in a part.
type Filter struct {
	Projects []string
	Keyword  string

	Statuses, Types, Priorities, Resolutions []string
	Milestones, Versions, Categories         []string
	Assignees, Creators                      []string
	CustomFields                             []CustomFilter

	// The dates are periods. Due can also be "overdue" or "none", and Start "none".
	Due, Start, Created, Updated string

	Issues, Parents []string
	// Hierarchy is one of Hierarchies.
	Hierarchy                    string
	HasAttachment, HasSharedFile *bool

	// Sort is a key of sortKeys or a custom field's name. Empty sorts by creation.
	Sort string
	// Direction is "asc" or "desc". Empty puts the newest or most important first, and sorts all else upwards.
	Direction string
}

// Hierarchies are the places in a family of issues, in the order of Backlog's parentChild values.
var Hierarchies = []string{
	"any", "not_child", "child", "standalone", "has_children", "grandchild", "middle", "top", "not_grandchild", "not_top", "leaf",
}

// Query is a Filter with its names resolved.
type Query struct {
	session *backlog.Session
	params  url.Values
	// projects are those that the filter names. None means all.
	projects []backlog.Project

	// sentChecks repeat filters that Backlog is given, since it ignores some. localChecks are those that it has no form for.
	sentChecks, localChecks []check
	excluded                []exclusion
	// filtersCustomField is set when a filter is sent that Backlog is known to ignore at times.
	filtersCustomField bool
	// impossible is set when no issue can match.
	impossible bool

	order          order
	otherStatuses  *otherStatuses
	otherSpellings []string
	notes          []string

	// candidates are all issues that fit the first filters, or nil if they were too many to read.
	candidates      []backlog.Issue
	triedCandidates bool
}

type check func(backlog.Issue) bool

// exclusion is a filter such as "not me". Backlog cannot apply it, but can count the issues that it removes.
type exclusion struct {
	parameter string
	ids       []int64
	keeps     check
}

// Build resolves a filter's names. One that is unknown or ambiguous is an error.
func Build(ctx context.Context, session *backlog.Session, filter Filter) (*Query, error) {
	q, err := build(ctx, session, filter)
	if backlog.KindOf(err) != backlog.BadInput {
		return q, err
	}
	// A name can hold a comma, so only one that failed is read as a list.
	var split bool
	for _, names := range []*[]string{
		&filter.Statuses, &filter.Types, &filter.Priorities, &filter.Resolutions,
		&filter.Milestones, &filter.Versions, &filter.Categories,
	} {
		if parts := text.SplitCommas(strings.Join(*names, ",")); len(parts) > len(*names) {
			*names, split = parts, true
		}
	}
	if !split {
		return nil, err
	}
	return build(ctx, session, filter)
}

func build(ctx context.Context, session *backlog.Session, filter Filter) (*Query, error) {
	q := &Query{session: session, params: url.Values{}}
	if isOverdue(filter.Due) && len(filter.Statuses) == 0 {
		filter.Statuses = []string{"not closed"}
	}
	q.prefetch(ctx, filter)
	// The first steps need no list of a project's, and they leave fewer candidates to read.
	for _, step := range []func(context.Context, Filter) error{
		q.addPlain, q.addIssues, q.addProjects, q.addDates, q.addStandard,
		q.addPeople, q.addStatuses, q.addNames, q.addCustomFields, q.addSort,
	} {
		if err := step(ctx, filter); err != nil {
			return nil, err
		}
	}
	return q, nil
}

// prefetch lets the look-ups of a cold call travel together. A project that is
// given by its key need not wait for the list of projects.
func (q *Query) prefetch(ctx context.Context, filter Filter) {
	if slices.ContainsFunc(slices.Concat(filter.Assignees, filter.Creators), namesMe) {
		q.session.PrefetchMyself(ctx)
	}
	// Results need the zone. It is fetched now, since the count and three pages take every slot of the next round trip.
	q.session.PrefetchZone(ctx)
	if len(filter.Projects) > 0 || slices.ContainsFunc(filter.Statuses, IsNotClosed) {
		q.session.Projects().Prefetch(ctx)
	}
	for _, text := range filter.Projects[:min(len(filter.Projects), fewProjects)] {
		if key, ok := backlog.ProjectKey(text); ok && !backlog.IsID(key) {
			q.prefetchLists(ctx, filter, key)
		}
	}
}

func (q *Query) prefetchLists(ctx context.Context, filter Filter, key string) {
	prefetchFor(ctx, filter.Statuses, q.session.Statuses(key))
	prefetchFor(ctx, filter.Types, q.session.IssueTypes(key))
	prefetchFor(ctx, filter.Categories, q.session.Categories(key))
	prefetchFor(ctx, slices.Concat(filter.Milestones, filter.Versions), q.session.Versions(key))
	prefetchFor(ctx, filter.CustomFields, q.session.CustomFields(key))
	prefetchFor(ctx, slices.DeleteFunc(slices.Concat(filter.Assignees, filter.Creators), needsNoMembers), q.session.Members(key))
}

func prefetchFor[Name any, T backlog.Named](ctx context.Context, names []Name, lookup backlog.Lookup[T]) {
	if len(names) > 0 {
		lookup.Prefetch(ctx)
	}
}

func (q *Query) addPlain(_ context.Context, filter Filter) error {
	if filter.Keyword != "" {
		if text.Tidy(filter.Keyword) == "" {
			return backlog.Errorf(backlog.BadInput, "The keyword is only spaces. Give a word, or leave it out.")
		}
		spellings := Spellings(filter.Keyword)
		q.params.Set("keyword", spellings[0])
		q.otherSpellings = spellings[1:]
	}
	if place := slices.Index(Hierarchies, filter.Hierarchy); place > 0 {
		q.params.Set("parentChild", strconv.Itoa(place))
	}
	if want := filter.HasAttachment; want != nil {
		q.params.Set("attachment", strconv.FormatBool(*want))
		q.sentChecks = append(q.sentChecks, func(issue backlog.Issue) bool { return (len(issue.Attachments) > 0) == *want })
	}
	if want := filter.HasSharedFile; want != nil {
		q.params.Set("sharedFile", strconv.FormatBool(*want))
		q.sentChecks = append(q.sentChecks, func(issue backlog.Issue) bool { return (len(issue.SharedFiles) > 0) == *want })
	}
	return nil
}

func (q *Query) addProjects(ctx context.Context, filter Filter) (err error) {
	if len(filter.Projects) == 0 {
		return nil
	}
	if q.projects, err = Projects(ctx, q.session, filter.Projects); err != nil {
		return err
	}
	q.keepProjects(backlog.IDs(q.projects))
	for _, project := range q.projects[:min(len(q.projects), fewProjects)] {
		q.prefetchLists(ctx, filter, project.Key)
	}
	return nil
}

// keepProjects narrows the search to those of its projects that have these ids.
func (q *Query) keepProjects(ids []int64) {
	if held := q.params[projectParameter]; len(held) > 0 {
		ids = slices.DeleteFunc(ids, func(id int64) bool { return !slices.Contains(held, strconv.FormatInt(id, 10)) })
	}
	switch {
	case len(ids) == 0:
		q.impossible = true
	case len(ids) > backlog.MaxIDsInQuery:
		q.checkHere(func(issue backlog.Issue) bool { return slices.Contains(ids, issue.ProjectID) })
	default:
		q.setIDs(projectParameter, ids)
	}
}

// scope returns the projects that are searched.
func (q *Query) scope(ctx context.Context) ([]backlog.Project, error) {
	if len(q.projects) > 0 {
		return q.projects, nil
	}
	return q.session.Projects().All(ctx)
}

// Projects finds each named project, once. With no names it returns all.
func Projects(ctx context.Context, session *backlog.Session, names []string) ([]backlog.Project, error) {
	if len(names) == 0 {
		return session.Projects().All(ctx)
	}
	projects := make([]backlog.Project, len(names))
	for i, name := range names {
		var err error
		if projects[i], err = session.Project(ctx, name); err != nil {
			return nil, err
		}
	}
	return backlog.Distinct(projects), nil
}

func (q *Query) addIssues(ctx context.Context, filter Filter) error {
	refs := slices.Concat(filter.Issues, slices.DeleteFunc(slices.Clone(filter.Parents), IsNone))
	if len(refs) > backlog.MaxPageSize {
		return backlog.Errorf(backlog.BadInput,
			"A search can name at most %d issues. Split it into several calls.", backlog.MaxPageSize)
	}
	for i, text := range refs {
		var err error
		if refs[i], err = q.session.IssueRef(text); err != nil {
			return err
		}
	}
	ids, err := backlog.Each(ctx, refs, func(ctx context.Context, ref string) (int64, error) {
		issue, err := q.session.Issue(ctx, ref)
		return issue.ID, err
	})
	if err != nil {
		return err
	}
	q.setIDs("id[]", ids[:len(filter.Issues)])
	switch parents := ids[len(filter.Issues):]; {
	case len(parents) == len(filter.Parents):
		q.setIDs("parentIssueId[]", parents)
	case len(parents) == 0 && !q.params.Has("parentChild"):
		q.params.Set("parentChild", strconv.Itoa(slices.Index(Hierarchies, "not_child")))
	default:
		q.checkHere(func(issue backlog.Issue) bool { return issue.ParentID == 0 || slices.Contains(parents, issue.ParentID) })
	}
	return nil
}

func (q *Query) addDates(ctx context.Context, filter Filter) error {
	for _, date := range []struct{ parameter, text string }{
		{"dueDate", filter.Due}, {"startDate", filter.Start}, {"created", filter.Created}, {"updated", filter.Updated},
	} {
		switch {
		case date.text == "":
			continue
		case date.parameter == "dueDate" && isOverdue(date.text):
			date.text = "..yesterday"
		case date.parameter == "dueDate" && IsNone(date.text):
			q.params.Set("hasDueDate", "false")
			q.sentChecks = append(q.sentChecks, func(issue backlog.Issue) bool { return issue.DueDate == backlog.Day{} })
			continue
		case date.parameter == "startDate" && IsNone(date.text):
			q.checkHere(func(issue backlog.Issue) bool { return issue.StartDate == backlog.Day{} })
			continue
		}
		zone, err := q.session.Zone(ctx)
		if err != nil {
			return err
		}
		period, err := ParsePeriod(date.text, time.Now().In(zone))
		if err != nil {
			return err
		}
		first, last := period.Days()
		if namesWeekday(date.text) {
			q.note("%q is %s.", date.text, describeDays(first, last))
		}
		q.setText(date.parameter+"Since", first)
		q.setText(date.parameter+"Until", last)
	}
	return nil
}

// checkHere adds a check that Backlog has no filter for.
func (q *Query) checkHere(fits check) { q.localChecks = append(q.localChecks, fits) }

// Matches reports whether an issue fits the query's statuses, types, priorities, resolutions,
// people, milestones, versions, categories and custom fields. Only Backlog judges the other parts.
func (q *Query) Matches(issue backlog.Issue) bool {
	if q.impossible || q.excludes(issue) {
		return false
	}
	fails := func(fits check) bool { return !fits(issue) }
	return !slices.ContainsFunc(q.sentChecks, fails) && !slices.ContainsFunc(q.localChecks, fails)
}

func (q *Query) excludes(issue backlog.Issue) bool {
	return slices.ContainsFunc(q.excluded, func(each exclusion) bool { return !each.keeps(issue) })
}

// HasKeyword reports whether the query looks for words.
func (q *Query) HasKeyword() bool { return q.params.Has("keyword") }

// Notes say how words were read that people may mean differently, such as "next Friday".
func (q *Query) Notes() []string { return q.notes }

func (q *Query) note(format string, args ...any) {
	q.notes = append(q.notes, fmt.Sprintf(format, args...))
}

func (q *Query) setText(parameter, value string) {
	if value != "" {
		q.params.Set(parameter, value)
	}
}

func (q *Query) setIDs(parameter string, ids []int64) { q.params = withIDs(q.params, parameter, ids) }

// withIDs returns a copy of params in which a parameter lists these ids.
func withIDs(params url.Values, parameter string, ids []int64) url.Values {
	params = maps.Clone(params)
	params.Del(parameter)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		params.Add(parameter, strconv.FormatInt(id, 10))
	}
	return params
}
