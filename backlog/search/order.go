package search

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"backlog-mcp/backlog"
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
func emptyTest(key string) func(backlog.Issue) bool {
	type issue = backlog.Issue
	return map[string]func(issue) bool{
		"priority":       func(i issue) bool { return i.Priority.ID == 0 },
		"assignee":       func(i issue) bool { return i.Assignee.ID == 0 },
		"dueDate":        func(i issue) bool { return i.DueDate == backlog.Day{} },
		"startDate":      func(i issue) bool { return i.StartDate == backlog.Day{} },
		"milestone":      func(i issue) bool { return len(i.Milestones) == 0 },
		"category":       func(i issue) bool { return len(i.Categories) == 0 },
		"version":        func(i issue) bool { return len(i.Versions) == 0 },
		"estimatedHours": func(i issue) bool { return i.EstimatedHours == nil },
		"actualHours":    func(i issue) bool { return i.ActualHours == nil },
	}[key]
}

// order mends Backlog's sorting, which documents neither where empty values
// go nor which way priorities run. Both are read from what it returns.
type order struct {
	isEmpty   func(backlog.Issue) bool
	highFirst bool
	// Once arranged, head is Backlog's first page of count issues. Its first
	// leading issues have no value, and are moved to the end.
	arranged       bool
	head           []backlog.Issue
	count, leading int
}

func (q *Query) addSort(ctx context.Context, filter Filter) error {
	name := q.FieldName(ctx, filter.Sort)
	for column, key := range sortKeys {
		if !sameWord(column, name) && !sameWord(key, name) {
			continue
		}
		downwards := column == "" || column == "created" || column == "updated" || column == "priority"
		descending := filter.Direction == "desc" || filter.Direction == "" && downwards
		q.order = order{isEmpty: emptyTest(key), highFirst: descending}
		// The first guess is that priorities sort by id, and High has the lowest.
		q.sortBy(key, descending != (key == "priority"))
		return nil
	}
	fields, err := q.CustomFields(ctx, name, slices.Sorted(maps.Keys(sortKeys))[1:])
	if err != nil {
		return err
	}
	if len(fields) > 1 {
		return backlog.Errorf(backlog.BadInput, "%d projects have a field %q, and Backlog can sort by only one. Name one project.", len(fields), name)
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
	q.params.Set("order", map[bool]string{false: "asc", true: "desc"}[descending])
}

// arrange prepares page. While the matches fit one page, it costs no request that a list would not.
func (q *Query) arrange(ctx context.Context) (err error) {
	o := &q.order
	var countErr error
	var group sync.WaitGroup
	group.Go(func() { o.count, countErr = q.session.CountIssues(ctx, q.params) })
	o.head, err = q.request(ctx, 0, backlog.MaxPageSize, nil)
	group.Wait()
	if err = cmp.Or(err, countErr); err == nil && q.params.Get("sort") == "priority" {
		err = q.orientPriorities(ctx)
	}
	// A binary search finds the first issue with a value.
	low, high := 0, max(o.count, len(o.head))
	for offset, page := 0, o.head; err == nil; {
		switch first := slices.IndexFunc(page, func(issue backlog.Issue) bool { return !o.isEmpty(issue) }); {
		case first > 0:
			low, high = offset+first, offset+first
		case first == 0 || len(page) == 0:
			high = offset
		default:
			low = offset + len(page)
		}
		if low >= high {
			o.arranged, o.leading = true, low
			break
		}
		offset = max(low, (low+high-backlog.MaxPageSize)/2)
		page, err = q.request(ctx, offset, backlog.MaxPageSize, nil)
	}
	return err
}

// orientPriorities turns the order round if priorities come the wrong way.
func (q *Query) orientPriorities(ctx context.Context) (err error) {
	o, descending := &q.order, q.params.Get("order") == "desc"
	fall := func(issues []backlog.Issue) int64 {
		if issues = slices.DeleteFunc(slices.Clone(issues), o.isEmpty); len(issues) == 0 {
			return 0
		}
		return issues[len(issues)-1].Priority.ID - issues[0].Priority.ID
	}
	step := fall(o.head)
	if step == 0 && o.count > len(o.head) {
		ends, err := backlog.Each(ctx, []string{"asc", "desc"}, func(ctx context.Context, direction string) ([]backlog.Issue, error) {
			return q.request(ctx, 0, 1, url.Values{"order": {direction}, "priorityId[]": q.priorityIDs()})
		})
		if err != nil {
			return err
		}
		if step = fall(slices.Concat(ends...)); descending {
			step = -step
		}
	}
	if step != 0 && step > 0 != o.highFirst {
		q.sortBy("priority", !descending)
		o.head, err = q.request(ctx, 0, backlog.MaxPageSize, nil)
	}
	return err
}

// priorityIDs returns the priorities that are searched for, or else all.
func (q *Query) priorityIDs() []string {
	ids := q.params["priorityId[]"]
	if len(ids) == 0 {
		for _, priority := range backlog.StandardPriorities() {
			ids = append(ids, strconv.FormatInt(priority.ID, 10))
		}
	}
	return ids
}

func (q *Query) count(ctx context.Context) (int, error) {
	if q.order.arranged {
		return q.order.count, nil
	}
	return q.session.CountIssues(ctx, q.params)
}

// page returns size issues from an offset in the mended order.
func (q *Query) page(ctx context.Context, offset, size int) ([]backlog.Issue, error) {
	o := &q.order
	if o.leading == 0 {
		return q.span(ctx, offset, offset+size)
	}
	filled := max(o.count-o.leading, 0)
	withValue, err := q.span(ctx, o.leading+offset, o.leading+min(offset+size, filled))
	if err != nil {
		return nil, err
	}
	without, err := q.span(ctx, max(offset-filled, 0), min(offset+size-filled, o.leading))
	return slices.Concat(withValue, without), err
}

// span returns the issues between two offsets in Backlog's order.
func (q *Query) span(ctx context.Context, from, to int) ([]backlog.Issue, error) {
	switch head := q.order.head; {
	case from >= to:
		return nil, nil
	case q.order.arranged && (to <= len(head) || len(head) < backlog.MaxPageSize):
		return slices.Clone(head[min(from, len(head)):min(to, len(head))]), nil
	}
	return q.request(ctx, from, to-from, nil)
}

func (q *Query) request(ctx context.Context, offset, size int, overrides url.Values) ([]backlog.Issue, error) {
	params := url.Values{"offset": {strconv.Itoa(offset)}, "count": {strconv.Itoa(size)}}
	maps.Copy(params, q.params)
	maps.Copy(params, overrides)
	page, err := q.session.Issues(ctx, params)
	return page.Items, err
}
