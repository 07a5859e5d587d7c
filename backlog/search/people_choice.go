package search

import (
	"context"
	"net/url"
	"strconv"

	"backlog-mcp/backlog"
)

// PeopleChoice is a filter on people, for lists other than that of issues. Its zero value takes everyone.
type PeopleChoice struct {
	wanted, unwanted selection
	// Only are the people asked for, unless the filter also has "none" or "not".
	Only []backlog.User
}

// ChoosePeople reads names, "me", "none" and "not" before any of these, among the members of projects or of all.
func ChoosePeople(ctx context.Context, session *backlog.Session, projects []backlog.Project, names []string) (c PeopleChoice, err error) {
	c.wanted, c.unwanted, err = assigneeKind().resolve(ctx, names, func(ctx context.Context, name string) ([]backlog.User, error) {
		if IsNegated(name) || IsNone(name) {
			return nil, backlog.ErrUnknownName
		}
		person, err := Person(ctx, session, projects, name)
		c.Only = backlog.Distinct(append(c.Only, person))
		return []backlog.User{person}, err
	})
	if c.wanted.none || !c.unwanted.isEmpty() {
		c.Only = nil
	}
	return c, err
}

func (c PeopleChoice) takesEveryone() bool { return c.wanted.isEmpty() && c.unwanted.isEmpty() }

// Has reports whether the filter takes a person, or nobody for the zero User.
func (c PeopleChoice) Has(person backlog.User) bool {
	return c.takesEveryone() || assigneeKind().check(c.wanted, c.unwanted)(backlog.Issue{Assignee: person})
}

// Send adds the filter to a request as a list of ids, and reports whether that says all of it.
func (c PeopleChoice) Send(query url.Values, parameter string) bool {
	for _, person := range c.Only {
		query.Add(parameter, strconv.FormatInt(person.ID, 10))
	}
	return c.takesEveryone() || len(c.Only) > 0
}
