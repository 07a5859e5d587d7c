package issue

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
)

// issueColumn is one field of an issue in a list. Its value is a text, a
// number, a person, a list of names, or nil.
type issueColumn struct {
	name  string
	kind  columnKind
	value func(backlog.Issue) any
}

// columnKind says how a column can be grouped or summed.
type columnKind int

const (
	plainColumn columnKind = iota
	dateColumn
	numberColumn
	listColumn
)

var defaultColumns = []string{"summary", "type", "status", "priority", "assignee", "due_date"}

// issueColumns turns issues into rows.
type issueColumns struct {
	session *backlog.Session
	// longestCell is where a row's texts are cut.
	longestCell int
	chosen      []issueColumn
	zone        *time.Location
	// parents has the key of each parent, once findParents has run.
	parents map[int64]string
}

func (c *issueColumns) standard() []issueColumn {
	type issue = backlog.Issue
	return []issueColumn{
		{"key", plainColumn, func(i issue) any { return i.Key }},
		{"summary", plainColumn, func(i issue) any { return i.Summary }},
		{"type", plainColumn, func(i issue) any { return i.Type.Name }},
		{"status", plainColumn, func(i issue) any { return i.Status.Name }},
		{"priority", plainColumn, func(i issue) any { return i.Priority.Name }},
		{"assignee", plainColumn, func(i issue) any { return i.Assignee }},
		{"due_date", dateColumn, func(i issue) any { return i.DueDate.In(c.zone) }},
		{"start_date", dateColumn, func(i issue) any { return i.StartDate.In(c.zone) }},
		{"milestone", listColumn, func(i issue) any { return backlog.Names(i.Milestones) }},
		{"category", listColumn, func(i issue) any { return backlog.Names(i.Categories) }},
		{"version", listColumn, func(i issue) any { return backlog.Names(i.Versions) }},
		{"resolution", plainColumn, func(i issue) any { return view.ResolutionName(i) }},
		{"estimated_hours", numberColumn, func(i issue) any { return hoursCell(i.EstimatedHours) }},
		{"actual_hours", numberColumn, func(i issue) any { return hoursCell(i.ActualHours) }},
		{"parent", plainColumn, c.parentKey},
		{"created", dateColumn, func(i issue) any { return backlog.FormatTime(i.Created, c.zone) }},
		{"created_by", plainColumn, func(i issue) any { return i.CreatedBy }},
		{"updated", dateColumn, func(i issue) any { return backlog.FormatTime(i.Updated, c.zone) }},
		{"updated_by", plainColumn, func(i issue) any { return i.UpdatedBy }},
		{"description", plainColumn, func(i issue) any { return i.Description }},
		{"attachments", listColumn, func(i issue) any { return view.DistinctNames(i.Attachments) }},
		{"shared_files", listColumn, func(i issue) any { return view.SharedFilePaths(i.SharedFiles) }},
		{"project", plainColumn, func(i issue) any { return projectKeyOf(i) }},
		{"id", plainColumn, func(i issue) any { return i.ID }},
		{"url", plainColumn, func(i issue) any { return c.session.IssueURL(i.Key) }},
	}
}

func hoursCell(hours *float64) any {
	if hours == nil {
		return nil
	}
	return *hours
}

func projectKeyOf(issue backlog.Issue) string {
	key, _, _ := strings.Cut(issue.Key, "-")
	return key
}

func newColumns(session *backlog.Session) *issueColumns {
	return &issueColumns{session: session, longestCell: view.LongestCell}
}

// chooseColumns finds the standard or custom field behind each name.
func chooseColumns(ctx context.Context, session *backlog.Session, query *search.Query, names []string) (*issueColumns, error) {
	c := newColumns(session)
	for _, name := range names {
		column, err := c.find(ctx, query, name)
		if err != nil {
			return nil, err
		}
		c.add(column)
	}
	return c, nil
}

func (c *issueColumns) find(ctx context.Context, query *search.Query, name string) (issueColumn, error) {
	name = query.FieldName(ctx, name)
	standard := c.standard()
	if index := slices.IndexFunc(standard, func(column issueColumn) bool { return text.SameWord(column.name, name) }); index >= 0 {
		return standard[index], nil
	}
	fields, err := query.CustomFields(ctx, name, slice.Map(standard, func(column issueColumn) string { return column.name }))
	if err != nil {
		return issueColumn{}, err
	}
	return c.custom(fields, name), nil
}

func (c *issueColumns) add(column issueColumn) {
	if !slices.Contains(c.names(), column.name) {
		c.chosen = append(c.chosen, column)
	}
}

func (c *issueColumns) custom(fields []search.Field, name string) issueColumn {
	if text.Fold(name) == text.Fold(fields[0].Name) {
		name = fields[0].Name
	}
	kind := map[backlog.FieldType]columnKind{backlog.NumberField: numberColumn, backlog.DateField: dateColumn}[fields[0].Type]
	return issueColumn{name, kind, func(issue backlog.Issue) any {
		for _, field := range fields {
			if field.ProjectID == issue.ProjectID {
				return view.CustomValue(field.In(issue), c.zone)
			}
		}
		return nil
	}}
}

func (c *issueColumns) names() []string {
	return slice.Map(c.chosen, func(column issueColumn) string { return column.name })
}

// loadZone is called as late as can be, so that the zone is fetched alongside the search.
func (c *issueColumns) loadZone(ctx context.Context) (err error) {
	if c.zone == nil {
		c.zone, err = c.session.Zone(ctx)
	}
	return err
}

func (c *issueColumns) row(issue backlog.Issue) []any {
	return slice.Map(c.chosen, func(column issueColumn) any { return cutCell(column.value(issue), c.longestCell) })
}

// cuts reports whether an issue's row has only the start of some text.
func (c *issueColumns) cuts(issue backlog.Issue) bool {
	return slices.ContainsFunc(c.chosen, func(column issueColumn) bool {
		text, _ := column.value(issue).(string)
		return view.IsLonger(text, c.longestCell)
	})
}

// plainCell returns a value as JSON shows it, with nil for any that is empty.
func plainCell(value any) any { return cutCell(value, view.LongestCell) }

func cutCell(value any, longest int) any {
	switch value := value.(type) {
	case backlog.User:
		return cutCell(value.Name, longest)
	case []string:
		if len(value) == 0 {
			return nil
		}
	case string:
		if value == "" {
			return nil
		}
		return text.Shorten(value, longest)
	}
	return value
}

func (c *issueColumns) parentKey(issue backlog.Issue) any {
	if c.parents == nil && issue.ParentID != 0 {
		// Until the keys are known, this takes at least their room in the budget.
		return projectKeyOf(issue) + "-" + strconv.FormatInt(issue.ParentID, 10)
	}
	return c.parents[issue.ParentID]
}

// findParents looks up the keys for the column parent, if it is chosen.
func (c *issueColumns) findParents(ctx context.Context, issues []backlog.Issue) error {
	if !slices.Contains(c.names(), "parent") {
		return nil
	}
	// Most parents are among the issues themselves.
	c.parents = map[int64]string{}
	for _, issue := range issues {
		c.parents[issue.ID] = issue.Key
	}
	return findKeys(ctx, c.session, slice.Map(issues, func(issue backlog.Issue) int64 { return issue.ParentID }), c.parents)
}

// findKeys looks up the key of each issue id that keys lacks, and adds it. It skips the id 0.
func findKeys(ctx context.Context, session *backlog.Session, ids []int64, keys map[int64]string) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	ids = slices.DeleteFunc(ids, func(id int64) bool { return id == 0 || keys[id] != "" })
	found, err := session.IssuesInBulk(ctx, slice.Map(ids, func(id int64) string { return strconv.FormatInt(id, 10) }))
	if err != nil {
		return err
	}
	for _, issue := range found {
		keys[issue.ID] = issue.Key
	}
	for _, id := range ids {
		if keys[id] != "" {
			continue
		}
		if keys[id], err = session.IssueKeyOf(ctx, id); err != nil && !backlog.IsMissing(err) {
			return err
		}
	}
	return nil
}
