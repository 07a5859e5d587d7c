package search

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
)

// sortKeys maps the names of columns to Backlog's sort keys.
var sortKeys = map[string]string{
	"": "created", "key": "created", "created": "created", "updated": "updated", "summary": "summary", "type": "issueType",
	"status": "status", "priority": "priority", "assignee": "assignee", "due_date": "dueDate", "start_date": "startDate",
	"milestone": "milestone", "category": "category", "version": "version", "estimated_hours": "estimatedHours",
	"actual_hours": "actualHours", "created_by": "createdUser", "updated_by": "updatedUser",
	"attachments": "attachment", "shared_files": "sharedFile", "children": "childIssue",
}

// emptyTest returns how to tell an issue that has no value for a sort key, or nil if all have one.
func emptyTest(key string) check {
	return map[string]check{
		"priority":       func(i backlog.Issue) bool { return i.Priority.ID == 0 },
		"assignee":       func(i backlog.Issue) bool { return i.Assignee.ID == 0 },
		"dueDate":        func(i backlog.Issue) bool { return i.DueDate == backlog.Day{} },
		"startDate":      func(i backlog.Issue) bool { return i.StartDate == backlog.Day{} },
		"milestone":      func(i backlog.Issue) bool { return len(i.Milestones) == 0 },
		"category":       func(i backlog.Issue) bool { return len(i.Categories) == 0 },
		"version":        func(i backlog.Issue) bool { return len(i.Versions) == 0 },
		"estimatedHours": func(i backlog.Issue) bool { return i.EstimatedHours == nil },
		"actualHours":    func(i backlog.Issue) bool { return i.ActualHours == nil },
	}[key]
}

// order mends Backlog's sorting, which documents neither where empty values
// go nor which way priorities run. Both are read from what it returns.
type order struct {
	// isEmpty is nil for an order that needs no mending.
	isEmpty   check
	highFirst bool
	arranged  *arrangement
}

// arrangement is what Backlog's own order turned out to be.
type arrangement struct {
	totals
	firstPage []backlog.Issue
	// leading is how many issues without a value come first. They are moved to the end.
	leading int
}

func (q *Query) addSort(ctx context.Context, filter Filter) error {
	name := q.FieldName(ctx, filter.Sort)
	for column, key := range sortKeys {
		if !isOneOf(name, column, key) {
			continue
		}
		downwards := column == "" || column == "created" || column == "updated" || column == "priority"
		descending := filter.Direction == "desc" || filter.Direction == "" && downwards
		q.order = order{isEmpty: emptyTest(key), highFirst: descending}
		if key == "priority" {
			// The first guess is that priorities sort by id, and High has the lowest.
			descending = !descending
		}
		q.sortBy(key, descending)
		return nil
	}
	fields, err := q.CustomFields(ctx, name, slices.Sorted(maps.Keys(sortKeys))[1:])
	if err != nil {
		return err
	}
	if len(fields) > 1 {
		return backlog.Errorf(backlog.BadInput,
			"%d projects have a field %q, and Backlog can sort by only one. Name one project.", len(fields), name)
	}
	q.order.isEmpty = func(issue backlog.Issue) bool { return isEmpty(fields[0].In(issue)) }
	q.sortBy(fields[0].parameter(), filter.Direction == "desc")
	return nil
}

func isEmpty(value backlog.CustomValue) bool {
	return value.Text(time.UTC) == "" && len(value.Options()) == 0 && value.Other == ""
}

func (q *Query) sortBy(key string, descending bool) {
	q.params.Set("sort", key)
	q.params.Set("order", "asc")
	if descending {
		q.params.Set("order", "desc")
	}
}

// arrange learns Backlog's order, so that page can mend it. It costs no extra request while the matches fit one page.
func (q *Query) arrange(ctx context.Context) error {
	if q.order.isEmpty == nil {
		return nil
	}
	awaitTotals := safe.Start(func() (totals, error) { return q.totals(ctx) })
	firstPage, pageErr := q.request(ctx, 0, backlog.MaxPageSize, nil)
	counted, err := awaitTotals()
	if pageErr != nil || err != nil {
		return cmp.Or(pageErr, err)
	}
	found := &arrangement{totals: counted, firstPage: firstPage}
	if q.params.Get("sort") == "priority" {
		if err := q.orientPriorities(ctx, found); err != nil {
			return err
		}
	}
	if found.leading, err = q.countLeadingEmpty(ctx, found); err != nil {
		return err
	}
	q.order.arranged = found
	return nil
}

// countLeadingEmpty finds the first issue with a value, by a binary search over pages.
func (q *Query) countLeadingEmpty(ctx context.Context, found *arrangement) (leading int, err error) {
	hasValue := func(issue backlog.Issue) bool { return !issue.IsGap() && !q.order.isEmpty(issue) }
	lacksValue := func(issue backlog.Issue) bool { return !issue.IsGap() && q.order.isEmpty(issue) }
	low, high := 0, max(found.places, len(found.firstPage))
	offset, page := 0, found.firstPage
	for {
		switch withValue, without := slices.IndexFunc(page, hasValue), slices.IndexFunc(page, lacksValue); {
		case without >= 0 && withValue > without:
			return offset + withValue, nil
		case without >= 0 && withValue < 0:
			low = offset + len(page)
		default:
			high = offset
		}
		if low >= high {
			return low, nil
		}
		offset = max(low, (low+high-backlog.MaxPageSize)/2)
		if page, err = q.request(ctx, offset, backlog.MaxPageSize, nil); err != nil {
			return 0, err
		}
	}
}

// orientPriorities turns the order round if priorities come the wrong way.
func (q *Query) orientPriorities(ctx context.Context, found *arrangement) (err error) {
	descending := q.params.Get("order") == "desc"
	sample := found.firstPage
	if priorityDrop(sample) == 0 && found.places > len(sample) {
		// The first page has one priority only, so the first issue at the far end shows the direction.
		opposite := url.Values{"order": {"desc"}}
		if descending {
			opposite.Set("order", "asc")
		}
		priorities := priorityKind().parameter
		if !q.params.Has(priorities) {
			opposite = withIDs(opposite, priorities, backlog.IDs(backlog.StandardPriorities()))
		}
		same := maps.Clone(opposite)
		same.Del("order")
		firstAt := func(ctx context.Context, end url.Values) ([]backlog.Issue, error) { return q.request(ctx, 0, 1, end) }
		ends, err := backlog.Each(ctx, []url.Values{same, opposite}, firstAt)
		if err != nil {
			return err
		}
		sample = slices.Concat(ends...)
	}
	drop := priorityDrop(sample)
	if drop == 0 || (drop > 0) == q.order.highFirst {
		return nil
	}
	q.sortBy("priority", !descending)
	found.firstPage, err = q.request(ctx, 0, backlog.MaxPageSize, nil)
	return err
}

// priorityDrop is positive if the last issue with a priority is less urgent than the first.
func priorityDrop(issues []backlog.Issue) int64 {
	issues = slices.DeleteFunc(slices.Clone(issues), emptyTest("priority"))
	if len(issues) == 0 {
		return 0
	}
	return issues[len(issues)-1].Priority.ID - issues[0].Priority.ID
}

// page returns size issues from an offset in the mended order.
func (q *Query) page(ctx context.Context, offset, size int) ([]backlog.Issue, error) {
	found := q.order.arranged
	if found == nil || found.leading == 0 {
		return q.between(ctx, offset, offset+size)
	}
	filled := max(found.places-found.leading, 0)
	withValue, err := q.between(ctx, found.leading+offset, found.leading+min(offset+size, filled))
	if err != nil {
		return nil, err
	}
	without, err := q.between(ctx, max(offset-filled, 0), min(offset+size-filled, found.leading))
	return slices.Concat(withValue, without), err
}

// between returns the issues between two offsets in Backlog's order.
func (q *Query) between(ctx context.Context, from, to int) ([]backlog.Issue, error) {
	if from >= to {
		return nil, nil
	}
	if found := q.order.arranged; found != nil {
		if held := found.firstPage; to <= len(held) || len(held) < backlog.MaxPageSize {
			return slices.Clone(held[min(from, len(held)):min(to, len(held))]), nil
		}
	}
	return q.request(ctx, from, to-from, nil)
}

func (q *Query) request(ctx context.Context, offset, size int, overrides url.Values) ([]backlog.Issue, error) {
	params := url.Values{"offset": {strconv.Itoa(offset)}, "count": {strconv.Itoa(size)}}
	maps.Copy(params, q.params)
	maps.Copy(params, overrides)
	return q.session.IssuesWithGaps(ctx, params)
}
