package issue

import (
	"context"
	"net/url"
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
	value func(backlog.Issue) any
}

var defaultColumns = []string{"summary", "type", "status", "priority", "assignee", "due_date"}

// issueColumns turns issues into rows.
type issueColumns struct {
	session *backlog.Session
	chosen  []issueColumn
	zone    *time.Location
	// parents has a key for each parent id met, which is a stand-in until findParents.
	parents map[int64]string
}

func (c *issueColumns) standard() []issueColumn {
	type issue = backlog.Issue
	return []issueColumn{
		{"key", func(i issue) any { return i.Key }},
		{"summary", func(i issue) any { return i.Summary }},
		{"type", func(i issue) any { return i.Type.Name }},
		{"status", func(i issue) any { return i.Status.Name }},
		{"priority", func(i issue) any { return i.Priority.Name }},
		{"assignee", func(i issue) any { return i.Assignee }},
		{"due_date", func(i issue) any { return i.DueDate.In(c.zone) }},
		{"start_date", func(i issue) any { return i.StartDate.In(c.zone) }},
		{"milestone", func(i issue) any { return backlog.Names(i.Milestones) }},
		{"category", func(i issue) any { return backlog.Names(i.Categories) }},
		{"version", func(i issue) any { return backlog.Names(i.Versions) }},
		{"resolution", func(i issue) any { return view.ResolutionName(i) }},
		{"estimated_hours", func(i issue) any { return hoursCell(i.EstimatedHours) }},
		{"actual_hours", func(i issue) any { return hoursCell(i.ActualHours) }},
		{"parent", c.parentKey},
		{"created", func(i issue) any { return backlog.FormatTime(i.Created, c.zone) }},
		{"created_by", func(i issue) any { return i.CreatedBy }},
		{"updated", func(i issue) any { return backlog.FormatTime(i.Updated, c.zone) }},
		{"updated_by", func(i issue) any { return i.UpdatedBy }},
		{"description", func(i issue) any { return i.Description }},
		{"attachments", func(i issue) any { return view.DistinctNames(i.Attachments) }},
		{"shared_files", func(i issue) any { return view.SharedFilePaths(i.SharedFiles) }},
		{"project", func(i issue) any { return projectKeyOf(i) }},
		{"id", func(i issue) any { return i.ID }},
		{"url", func(i issue) any { return c.session.IssueURL(i.Key) }},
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

// chooseColumns finds the standard or custom field behind each name.
func chooseColumns(ctx context.Context, session *backlog.Session, query *search.Query, names []string) (*issueColumns, error) {
	c := &issueColumns{session: session, parents: map[int64]string{}}
	standard := c.standard()
	for _, name := range names {
		name = query.FieldName(ctx, name)
		var column issueColumn
		if index := slices.IndexFunc(standard, func(column issueColumn) bool { return text.SameWord(column.name, name) }); index >= 0 {
			column = standard[index]
		} else {
			fields, err := query.CustomFields(ctx, name, slice.Map(standard, func(column issueColumn) string { return column.name }))
			if err != nil {
				return nil, err
			}
			column = c.custom(fields, name)
		}
		if !slices.Contains(c.names(), column.name) {
			c.chosen = append(c.chosen, column)
		}
	}
	return c, nil
}

func (c *issueColumns) custom(fields []search.Field, name string) issueColumn {
	if text.Fold(name) == text.Fold(fields[0].Name) {
		name = fields[0].Name
	}
	return issueColumn{name, func(issue backlog.Issue) any {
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

// loadZone is called as late as can be, so that the zone travels with the search.
func (c *issueColumns) loadZone(ctx context.Context) (err error) {
	if c.zone == nil {
		c.zone, err = c.session.Zone(ctx)
	}
	return err
}

func (c *issueColumns) row(issue backlog.Issue) []any {
	return slice.Map(c.chosen, func(column issueColumn) any { return plainCell(column.value(issue)) })
}

// cuts reports whether an issue's row has only the start of some text.
func (c *issueColumns) cuts(issue backlog.Issue) bool {
	return slices.ContainsFunc(c.chosen, func(column issueColumn) bool {
		text, _ := column.value(issue).(string)
		return view.IsLonger(text, view.LongestCell)
	})
}

// plainCell returns a value as JSON shows it, with nil for any that is empty.
func plainCell(value any) any {
	switch value := value.(type) {
	case backlog.User:
		return plainCell(value.Name)
	case []string:
		if len(value) == 0 {
			return nil
		}
	case string:
		if value == "" {
			return nil
		}
		return text.Shorten(value, view.LongestCell)
	}
	return value
}

func (c *issueColumns) parentKey(issue backlog.Issue) any {
	if issue.ParentID == 0 {
		return nil
	}
	if _, met := c.parents[issue.ParentID]; !met {
		c.parents[issue.ParentID] = projectKeyOf(issue) + "-" + strconv.FormatInt(issue.ParentID, 10)
	}
	return c.parents[issue.ParentID]
}

// findParents replaces the stand-ins with keys, a hundred to a request.
func (c *issueColumns) findParents(ctx context.Context, children []backlog.Issue) error {
	var ids, projects []string
	for id := range c.parents {
		ids, c.parents[id] = append(ids, strconv.FormatInt(id, 10)), ""
	}
	for _, child := range children {
		projects = append(projects, strconv.FormatInt(child.ProjectID, 10))
	}
	slices.Sort(projects)
	projects = slices.Compact(projects)
	pages, err := backlog.Each(ctx, slices.Collect(slices.Chunk(ids, backlog.MaxPageSize)), func(ctx context.Context, ids []string) (backlog.Page[backlog.Issue], error) {
		return c.session.Issues(ctx, url.Values{"projectId[]": projects, "id[]": ids, "count": {strconv.Itoa(len(ids))}})
	})
	for _, page := range pages {
		for _, parent := range page.Items {
			c.parents[parent.ID] = parent.Key
		}
	}
	return err
}
