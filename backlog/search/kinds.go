package search

import (
	"context"
	"errors"
	"slices"

	"backlog-mcp/backlog"
)

const (
	projectParameter = "projectId[]"
	statusParameter  = "statusId[]"
)

// kind is something that issues refer to by id and people by name.
type kind[T backlog.Named] struct {
	what, parameter string
	of              func(backlog.Issue) []T
	// optional kinds can be empty, and several can have more than one value.
	optional, several bool
}

func statusKind() kind[backlog.Status] {
	of := func(issue backlog.Issue) []backlog.Status { return []backlog.Status{issue.Status} }
	return kind[backlog.Status]{what: "status", parameter: statusParameter, of: of}
}

func typeKind() kind[backlog.IssueType] {
	of := func(issue backlog.Issue) []backlog.IssueType { return []backlog.IssueType{issue.Type} }
	return kind[backlog.IssueType]{what: "issue type", parameter: "issueTypeId[]", of: of}
}

func priorityKind() kind[backlog.Priority] {
	of := func(issue backlog.Issue) []backlog.Priority { return backlog.IfSet(issue.Priority) }
	return kind[backlog.Priority]{what: "priority", parameter: "priorityId[]", of: of, optional: true}
}

func resolutionKind() kind[backlog.Resolution] {
	of := func(issue backlog.Issue) []backlog.Resolution {
		if issue.Resolution == nil {
			return nil
		}
		return []backlog.Resolution{*issue.Resolution}
	}
	return kind[backlog.Resolution]{what: "resolution", parameter: "resolutionId[]", of: of, optional: true}
}

func assigneeKind() kind[backlog.User] {
	of := func(issue backlog.Issue) []backlog.User { return backlog.IfSet(issue.Assignee) }
	return kind[backlog.User]{what: "assignee", parameter: "assigneeId[]", of: of, optional: true}
}

func creatorKind() kind[backlog.User] {
	of := func(issue backlog.Issue) []backlog.User { return backlog.IfSet(issue.CreatedBy) }
	return kind[backlog.User]{what: "creator", parameter: "createdUserId[]", of: of}
}

func milestoneKind() kind[backlog.Version] {
	of := func(issue backlog.Issue) []backlog.Version { return issue.Milestones }
	return kind[backlog.Version]{what: "milestone", parameter: "milestoneId[]", of: of, optional: true, several: true}
}

func versionKind() kind[backlog.Version] {
	of := func(issue backlog.Issue) []backlog.Version { return issue.Versions }
	return kind[backlog.Version]{what: "version", parameter: "versionId[]", of: of, optional: true, several: true}
}

func categoryKind() kind[backlog.Item] {
	of := func(issue backlog.Issue) []backlog.Item { return issue.Categories }
	return kind[backlog.Item]{what: "category", parameter: "categoryId[]", of: of, optional: true, several: true}
}

// finder returns what a name stands for, or an error with backlog.ErrUnknownName in its chain.
type finder[T backlog.Named] func(ctx context.Context, name string) ([]T, error)

// selection is some values of a kind, and perhaps having none.
type selection struct {
	ids  []int64
	none bool
}

func (s selection) isEmpty() bool { return len(s.ids) == 0 && !s.none }

func (k kind[T]) holds(s selection, issue backlog.Issue) bool {
	held := backlog.IDs(k.of(issue))
	return s.none && len(held) == 0 || slices.ContainsFunc(held, func(id int64) bool { return slices.Contains(s.ids, id) })
}

// add keeps the issues that fit any of names.
func (k kind[T]) add(ctx context.Context, q *Query, names []string, find finder[T]) error {
	wanted, unwanted, err := k.resolve(ctx, names, find)
	if err == nil {
		k.restrict(q, wanted, unwanted)
	}
	return err
}

// resolve sorts names into those that are asked for and those after "not". A real name wins, such as "Not started".
func (k kind[T]) resolve(ctx context.Context, names []string, find finder[T]) (wanted, unwanted selection, err error) {
	for _, name := range names {
		err := k.include(ctx, &wanted, name, find)
		if rest, negated := CutNot(name); negated && errors.Is(err, backlog.ErrUnknownName) {
			err = k.include(ctx, &unwanted, rest, find)
		}
		if err != nil {
			return wanted, unwanted, err
		}
	}
	return wanted, unwanted, nil
}

func (k kind[T]) include(ctx context.Context, into *selection, name string, find finder[T]) error {
	found, err := find(ctx, name)
	if k.optional && IsNone(name) && errors.Is(err, backlog.ErrUnknownName) {
		into.none = true
		return nil
	}
	into.ids = append(into.ids, backlog.IDs(found)...)
	return err
}

// restrict leaves as much as it can to Backlog, which filters only by a list of ids.
func (k kind[T]) restrict(q *Query, wanted, unwanted selection) {
	fits := k.check(wanted, unwanted)
	canSend := func(s selection) bool { return !s.none && len(s.ids) <= backlog.MaxIDsInQuery }
	switch {
	case wanted.isEmpty() && unwanted.isEmpty():
	case unwanted.isEmpty() && canSend(wanted):
		q.setIDs(k.parameter, wanted.ids)
		q.sentChecks = append(q.sentChecks, fits)
	case wanted.isEmpty() && canSend(unwanted):
		q.excluded = append(q.excluded, exclusion{k.parameter, unwanted.ids, fits})
	default:
		q.localChecks = append(q.localChecks, fits)
	}
}

func (k kind[T]) check(wanted, unwanted selection) check {
	return func(issue backlog.Issue) bool {
		return k.holds(wanted, issue) || !unwanted.isEmpty() && !k.holds(unwanted, issue)
	}
}
