package search

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
)

// People returns the members of the named projects, each once. With no names
// it returns the whole space or, where the key may not list that, everyone in the user's projects.
func People(ctx context.Context, session *backlog.Session, projectNames []string) ([]backlog.User, error) {
	session.Projects().Prefetch(ctx)
	if len(projectNames) == 0 {
		if users, ok, err := spaceUsers(ctx, session, true); ok || err != nil {
			return users, err
		}
	}
	projects, err := Projects(ctx, session, projectNames)
	if err != nil {
		return nil, err
	}
	lists, err := listsOf(ctx, projects, session.Members, len(projectNames) > 0)
	return backlog.Distinct(slices.Concat(lists...)), err
}

// spaceUsers returns the whole space's users. It reports false when the key
// may not list them, or when some could be known only from hidden projects.
func spaceUsers(ctx context.Context, session *backlog.Session, fresh bool) (users []backlog.User, ok bool, err error) {
	if session.HidesProjects() {
		return nil, false, nil
	}
	if me, err := session.Myself(ctx); err != nil || me.Role != backlog.AdministratorRole {
		return nil, false, err
	}
	lookup := session.Users()
	if fresh {
		lookup = lookup.Fresh()
	}
	users, err = lookup.All(ctx)
	return users, err == nil, err
}

// Person finds one person by name among the members of projects, or of all
// projects if none is given. It also finds those who have left them.
func Person(ctx context.Context, session *backlog.Session, projects []backlog.Project, name string) (backlog.User, error) {
	if backlog.IsMe(name) {
		return session.Myself(ctx)
	}
	person, err := member(ctx, session, projects, name)
	if !errors.Is(err, backlog.ErrUnknownName) {
		return person, err
	}
	return matchOr(formerMembers(ctx, session, projects), name, err)
}

// matchOr finds name among people who are no members, or else returns the error that lists the members.
func matchOr(people []backlog.User, name string, unknown error) (backlog.User, error) {
	person, err := backlog.Match(people, name, "person")
	if errors.Is(err, backlog.ErrUnknownName) {
		return person, unknown
	}
	return person, err
}

func member(ctx context.Context, session *backlog.Session, projects []backlog.Project, name string) (none backlog.User, err error) {
	if len(projects) == 0 {
		_, mayList, err := spaceUsers(ctx, session, false)
		if err != nil {
			return none, err
		}
		if mayList {
			return session.Users().Find(ctx, name)
		}
		if projects, err = session.Projects().All(ctx); err != nil {
			return none, err
		}
	}
	lists, err := matchEach(ctx, projects, session.Members, name, "member")
	if errors.Is(err, backlog.ErrUnknownName) {
		// Part of a name must fit one person in all of the projects.
		lists, err = listsOf(ctx, projects, session.Members, false)
	}
	if err != nil {
		return none, err
	}
	what := "member"
	if len(projects) == 1 {
		what += " in " + projects[0].Key
	}
	return backlog.Match(backlog.Distinct(slices.Concat(lists...)), name, what)
}

// formerMembers returns those whom the feed shows leaving a project and, to an administrator, the whole space.
// It only adds to a search that has failed, so its own errors are dropped.
func formerMembers(ctx context.Context, session *backlog.Session, projects []backlog.Project) []backlog.User {
	const membersRemoved = "16"
	query := backlog.Before(0, backlog.MaxPageSize)
	query.Set("activityTypeId[]", membersRemoved)
	var removals backlog.Page[backlog.Activity]
	if len(projects) == 1 {
		removals, _ = session.ProjectActivities(ctx, projects[0].Key, query)
	} else {
		removals, _ = session.SpaceActivities(ctx, query)
	}
	users, _, _ := spaceUsers(ctx, session, true)
	removed := slice.Map(removals.Items, func(removal backlog.Activity) []backlog.User { return removal.Content.Users })
	return backlog.Distinct(slices.Concat(users, slices.Concat(removed...)))
}

func (q *Query) addPeople(ctx context.Context, filter Filter) error {
	assignees, creators := assigneeKind(), creatorKind()
	return errors.Join(
		assignees.add(ctx, q, filter.Assignees, q.personFinder(assignees)),
		creators.add(ctx, q, filter.Creators, q.personFinder(creators)))
}

func (q *Query) personFinder(role kind[backlog.User]) finder[backlog.User] {
	return func(ctx context.Context, name string) ([]backlog.User, error) {
		if _, negated := CutNot(name); negated || role.optional && IsNone(name) {
			return nil, backlog.ErrUnknownName
		}
		projects, err := q.projectsWith(ctx, role, name)
		if err != nil {
			return nil, err
		}
		person, err := Person(ctx, q.session, projects, name)
		if errors.Is(err, backlog.ErrUnknownName) {
			person, err = matchOr(role.usedIn(q.oldestIssues(ctx)), name, err)
		}
		return []backlog.User{person}, err
	}
}

// projectsWith returns the projects whose members are searched for name.
// Their lists are read even if the candidates show the name, since those would not show a namesake.
func (q *Query) projectsWith(ctx context.Context, role kind[backlog.User], name string) ([]backlog.Project, error) {
	if backlog.IsMe(name) {
		return nil, nil
	}
	if err := q.readCandidates(ctx); err != nil {
		return nil, err
	}
	active := map[int64]bool{}
	for _, issue := range q.candidates {
		if !active[issue.ProjectID] && len(backlog.Matches(role.of(issue), name)) > 0 {
			active[issue.ProjectID] = true
		}
	}
	if len(active) == 0 {
		return q.projects, nil
	}
	projects, err := q.scope(ctx)
	return slices.DeleteFunc(slices.Clone(projects), func(project backlog.Project) bool { return !active[project.ID] }), err
}

// oldestIssues are the last place that still names someone who left before the feed begins.
// The name may also be a slip, so this spends only a part of the rate limit.
func (q *Query) oldestIssues(ctx context.Context) []backlog.Issue {
	const mostPages = 20
	all := &Query{session: q.session, params: url.Values{}}
	if len(q.projects) > 0 {
		all.keepProjects(backlog.IDs(q.projects))
	}
	w, err := all.startTally(ctx, backlog.MaxPageSize)
	if err != nil {
		return nil
	}
	issues, _ := w.read(ctx, min(mostPages, q.session.SearchesLeft()/4))
	return issues
}
