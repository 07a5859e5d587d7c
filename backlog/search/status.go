package search

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
)

// otherStatuses is a filter such as "not closed". Backlog takes only a list of the statuses to keep,
// so the list goes out of date when a project gets a new one.
type otherStatuses struct {
	unwanted []int64
	// known are all the statuses of the searched projects, as cached, and stale the projects whose lists predate the call.
	known []int64
	stale []backlog.Project
}

func (q *Query) addStatuses(ctx context.Context, filter Filter) error {
	statuses := statusKind()
	wanted, unwanted, err := statuses.resolve(ctx, slice.Map(filter.Statuses, SpellNotClosed), q.findStatuses)
	if errors.Is(err, backlog.ErrUnknownName) {
		return backlog.Errorf(backlog.BadInput, `%v "not closed" stands for all but Closed.`, err)
	}
	if err != nil || unwanted.isEmpty() {
		statuses.restrict(q, wanted, unwanted)
		return err
	}
	unwanted.ids = slices.DeleteFunc(unwanted.ids, func(id int64) bool { return slices.Contains(wanted.ids, id) })
	projects, err := q.scope(ctx)
	if err != nil || unwanted.isEmpty() {
		return err
	}
	if len(projects) > backlog.MaxIDsInQuery/2 {
		// Their own statuses would take a request each, and might not fit the address.
		statuses.restrict(q, selection{}, unwanted)
		return nil
	}
	if err := q.readCandidates(ctx); err != nil {
		return err
	}
	q.sentChecks = append(q.sentChecks, statuses.check(selection{}, unwanted))
	if q.candidates != nil {
		q.keepOtherStatuses(statuses.usedIn(q.candidates), unwanted.ids)
		return nil
	}
	stale := slices.DeleteFunc(slices.Clone(projects), func(project backlog.Project) bool {
		return !q.session.Statuses(project.Key).WasCached()
	})
	lists, err := listsOf(ctx, projects, q.session.Statuses, false)
	known := q.keepOtherStatuses(slices.Concat(lists...), unwanted.ids)
	q.otherStatuses = &otherStatuses{unwanted: unwanted.ids, known: known, stale: stale}
	return err
}

// SpellNotClosed gives 未完了 and the like the spelling that CutNot reads.
func SpellNotClosed(name string) string {
	if IsNotClosed(name) {
		return "not closed"
	}
	return name
}

func (q *Query) findStatuses(ctx context.Context, name string) ([]backlog.Status, error) {
	standard := backlog.Matches(backlog.StandardStatuses(), name)
	rest, negated := CutNot(name)
	switch {
	// One project is asked, since its own status can have a standard one's name in the other language.
	case len(q.projects) == 1 && !IsNotClosed(name):
	case len(standard) > 0:
		return standard, nil
	case negated && len(backlog.Matches(backlog.StandardStatuses(), rest)) > 0:
		return nil, backlog.ErrUnknownName
	}
	return statusKind().inProjects(q, q.session.Statuses)(ctx, name)
}

// keepOtherStatuses asks Backlog for every status that is not unwanted. It returns the ids of all.
func (q *Query) keepOtherStatuses(statuses []backlog.Status, unwanted []int64) (known []int64) {
	known = backlog.IDs(backlog.Distinct(slices.Concat(statuses, backlog.StandardStatuses())))
	kept := slices.DeleteFunc(slices.Clone(known), func(id int64) bool { return slices.Contains(unwanted, id) })
	q.setIDs(statusParameter, kept)
	q.impossible = q.impossible || len(kept) == 0
	return known
}

// watchForNewStatuses checks a cached list of statuses while the search that uses it is under way, which costs no time.
// The function that it returns mends the query if the list was out of date, and reports that.
func (q *Query) watchForNewStatuses(ctx context.Context, from Position) (await func() (mended bool, err error)) {
	others, params := q.otherStatuses, maps.Clone(q.params)
	q.otherStatuses = nil
	if others == nil || len(others.stale) == 0 || from != (Position{}) {
		return func() (bool, error) { return false, nil }
	}
	awaitOutdated := safe.Start(func() (bool, error) { return others.isOutdated(ctx, q.session, params) })
	return func() (bool, error) {
		outdated, err := awaitOutdated()
		if !outdated {
			return false, err
		}
		projects, err := q.scope(ctx)
		if err != nil {
			return false, err
		}
		lists, err := listsOf(ctx, projects, q.session.Statuses, true)
		q.keepOtherStatuses(slices.Concat(lists...), others.unwanted)
		return true, err
	}
}

// isOutdated takes at most two requests, however many projects there are.
func (o *otherStatuses) isOutdated(ctx context.Context, session *backlog.Session, params url.Values) (bool, error) {
	if len(o.stale) <= 2 {
		lists, err := listsOf(ctx, o.stale, session.Statuses, true)
		isNew := func(status backlog.Status) bool { return !slices.Contains(o.known, status.ID) }
		return slices.ContainsFunc(slices.Concat(lists...), isNew), err
	}
	anyStatus, knownStatus := withIDs(params, statusParameter, nil), withIDs(params, statusParameter, o.known)
	counts, err := backlog.Each(ctx, []url.Values{anyStatus, knownStatus}, session.CountIssues)
	return err == nil && counts[0] != counts[1], err
}
