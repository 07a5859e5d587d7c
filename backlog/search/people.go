package search

import (
	"context"
	"errors"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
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

// ProjectsAndPeople finds the named projects, and the named people among their members.
func ProjectsAndPeople(ctx context.Context, session *backlog.Session, projectNames, names []string) (projects []backlog.Project, people []backlog.User, err error) {
	if len(names) > 0 {
		safe.Go(func() { _, _ = session.Myself(ctx) })
	}
	if len(projectNames) > 0 {
		if projects, err = Projects(ctx, session, projectNames); err != nil {
			return nil, nil, err
		}
	}
	people, err = backlog.Each(ctx, names, func(ctx context.Context, name string) (backlog.User, error) {
		return Person(ctx, session, projects, name)
	})
	return projects, backlog.Distinct(people), err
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
// projects if none is given. An administrator also finds those who have left them.
func Person(ctx context.Context, session *backlog.Session, projects []backlog.Project, name string) (none backlog.User, err error) {
	if backlog.IsMe(name) {
		return session.Myself(ctx)
	}
	if len(projects) == 0 {
		_, ok, err := spaceUsers(ctx, session, false)
		if err != nil {
			return none, err
		}
		if ok {
			return session.Users().Find(ctx, name)
		}
		if projects, err = session.Projects().All(ctx); err != nil {
			return none, err
		}
	}
	lists, err := matchEach(ctx, projects, session.Members, name, "member")
	if errors.Is(err, backlog.ErrUnknownName) {
		if users, _, _ := spaceUsers(ctx, session, true); len(backlog.Matches(users, name)) > 0 {
			return backlog.Match(users, name, "user")
		}
		// Part of a name must fit one person in all of the projects.
		if lists, err = listsOf(ctx, projects, session.Members, false); err == nil && len(projects) == 1 {
			return backlog.Match(lists[0], name, "member in "+projects[0].Key)
		}
	}
	if err != nil {
		return none, err
	}
	return backlog.Match(backlog.Distinct(slices.Concat(lists...)), name, "member")
}

func (q *Query) addPeople(ctx context.Context, filter Filter) error {
	assignees := kind[backlog.User]{parameter: "assigneeId[]", of: func(i backlog.Issue) []backlog.User { return backlog.IfSet(i.Assignee) }, optional: true}
	creators := kind[backlog.User]{parameter: "createdUserId[]", of: func(i backlog.Issue) []backlog.User { return backlog.IfSet(i.CreatedBy) }}
	if err := q.addRole(ctx, assignees, filter.Assignees); err != nil {
		return err
	}
	return q.addRole(ctx, creators, filter.Creators)
}

func (q *Query) addRole(ctx context.Context, role kind[backlog.User], names []string) error {
	var ids []int64
	for _, name := range names {
		if role.optional && IsNone(name) {
			continue
		}
		projects, err := q.projectsWith(ctx, role, name)
		if err != nil {
			return err
		}
		person, err := Person(ctx, q.session, projects, name)
		if err != nil {
			return err
		}
		ids = append(ids, person.ID)
	}
	role.restrict(q, ids, len(ids) < len(names))
	return nil
}

// projectsWith returns the projects whose members are searched for name. Their
// lists are read even after a survey, which would not show a namesake.
func (q *Query) projectsWith(ctx context.Context, role kind[backlog.User], name string) ([]backlog.Project, error) {
	if backlog.IsMe(name) {
		return nil, nil
	}
	if err := q.takeSurvey(ctx); err != nil {
		return nil, err
	}
	active := map[int64]bool{}
	for _, issue := range q.survey {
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
