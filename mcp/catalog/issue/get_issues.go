package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type issuesInput struct {
	Project      []string `json:"project" arg:"ref" doc:"Keys or names. Default: all"`
	Keyword      string   `json:"keyword" doc:"Words in the summary, description or comments"`
	Status       []string `json:"status" doc:"Default: all. For open or unfinished issues pass 'not closed'; 'Open' is only the first status"`
	Assignee     []string `json:"assignee" doc:"Names, 'me' or 'none'"`
	Type         []string `json:"type"`
	Priority     []string `json:"priority"`
	Milestone    []string `json:"milestone" doc:"Or sprint. 'current' = those running today"`
	Category     []string `json:"category"`
	Version      []string `json:"version"`
	Resolution   []string `json:"resolution"`
	CreatedBy    []string `json:"created_by"`
	CustomFields []struct {
		Name  string         `json:"name" arg:"required"`
		Value tool.OneOrMany `json:"value" arg:"required" doc:"Option, text, number, date, A..B or 'none'"`
	} `json:"custom_fields" doc:"Each entry must fit; a list as value means any of them"`
	DueDate       string   `json:"due_date" doc:"Period, 'overdue' or 'none'"`
	StartDate     string   `json:"start_date" doc:"Period"`
	Created       string   `json:"created" doc:"Period"`
	Updated       string   `json:"updated" doc:"Period"`
	Parent        []string `json:"parent" arg:"ref" doc:"Children of these issues, or 'none'"`
	Issues        []string `json:"issues" arg:"ref" doc:"Only these keys"`
	Hierarchy     string   `json:"hierarchy" doc:"Place among parents and children" enum:"not_child,child,standalone,has_children,grandchild,middle,top,not_grandchild,not_top,leaf"`
	HasAttachment *bool    `json:"has_attachment"`
	HasSharedFile *bool    `json:"has_shared_file"`
	Sort          string   `json:"sort" doc:"A field, then asc or desc. Default: 'created desc'. 'priority desc' is High first; empty values come last"`
	Fields        []string `json:"fields" doc:"Columns besides key. Default: summary, type, status, priority, assignee, due_date. Others: milestone, category, version, resolution, parent, start_date, created, created_by, updated, updated_by, estimated_hours, actual_hours, description, attachments, url, custom_fields or their names. With group_by: count, estimated_hours, actual_hours"`
	GroupBy       []string `json:"group_by" doc:"Up to 3 fields, such as status, assignee, milestone, type, category: gives counts and summed hours of all matches instead of rows"`
	Limit         *int     `json:"limit" doc:"Default 50; may pass 100; 0 only counts"`
	SaveAs        string   `json:"save_as" doc:"NAME.xlsx or .csv: all rows go to that file, none to you"`
	Cursor        string   `json:"cursor" doc:"The last result's next"`
}

const defaultIssueLimit = 50

// issueTotal is how many issues match, as far as that is known.
type issueTotal struct {
	Total        *int   `json:"total,omitempty"`
	TotalAtLeast *int   `json:"total_at_least,omitempty"`
	Partial      bool   `json:"partial,omitempty"`
	Warning      string `json:"warning,omitempty"`
}

// issueList has arrays for rows, since repeated keys would be a third of its tokens.
type issueList struct {
	issueTotal
	Note string `json:"note,omitempty"`
	// EveryRow has the default columns that the filter made the same in all rows.
	EveryRow map[string]any `json:"in_every_row,omitempty"`
	Columns  []string       `json:"columns,omitzero"`
	Issues   [][]any        `json:"issues,omitzero"`
	Next     string         `json:"next,omitempty"`
}

var getIssues = tool.Read(tool.Spec{
	Name:    "get_issues",
	Purpose: "Search, count and total up issues",
	Description: "Search, count or total up issues. Filters take names; an issue must fit every filter, and any value in one. " +
		"A period is a date, a month, a year, 'today', 'this week', 'last month', 'next 7 days' or A..B with either end optional.",
}, func(ctx context.Context, call *tool.Call, in issuesInput) (any, error) {
	filter := in.filter()
	if len(in.GroupBy) > maxGroupFields {
		return nil, tool.BadInput("group_by takes at most %d fields.", maxGroupFields)
	}
	query, err := search.Build(ctx, call.Backlog, filter)
	if err != nil {
		return nil, err
	}
	names, err := in.columnNames(ctx, query)
	if err != nil {
		return nil, err
	}
	columns, err := chooseColumns(ctx, call.Backlog, query, names)
	if err != nil {
		return nil, err
	}
	scope := result.TypedScope(filter, in.GroupBy)
	switch {
	case len(in.GroupBy) > 0 && in.SaveAs != "":
		return saveGroups(ctx, call, query, columns, in)
	case len(in.GroupBy) > 0:
		return pageOfGroups(ctx, query, columns, in.Fields, scope, in.Cursor)
	case in.SaveAs != "":
		return saveIssues(ctx, call, query, columns, in, scope)
	}
	list, err := listIssues(ctx, call, query, columns, in.Limit, scope, in.Cursor)
	for name, values := range map[string][]string{"type": in.Type, "status": in.Status, "priority": in.Priority, "assignee": in.Assignee} {
		if len(values) == 1 && len(in.Fields) == 0 && !search.IsNotClosed(values[0]) {
			list.sayOnce(name)
		}
	}
	return list, err
})

func (in issuesInput) columnNames(ctx context.Context, query *search.Query) ([]string, error) {
	names := []string{"key"}
	switch {
	case len(in.GroupBy) > 0:
		return in.GroupBy, nil
	case len(in.Fields) == 0:
		return append(names, defaultColumns...), nil
	}
	for _, name := range in.Fields {
		if !text.SameWord(name, "custom_fields") && !text.SameWord(name, "カスタム属性") {
			names = append(names, name)
			continue
		}
		lists, err := query.AllCustomFields(ctx)
		if err != nil {
			return nil, err
		}
		names = append(names, slices.Concat(slice.Map(lists, view.DistinctNames)...)...)
	}
	return names, nil
}

// sayOnce moves a column out of the rows, if there are enough to gain by it and all agree.
func (l *issueList) sayOnce(name string) {
	const fewRows = 5
	at := slices.Index(l.Columns, name)
	if len(l.Issues) <= fewRows || slices.ContainsFunc(l.Issues, func(row []any) bool { return row[at] != l.Issues[0][at] }) {
		return
	}
	if l.EveryRow == nil {
		l.EveryRow = map[string]any{}
	}
	l.EveryRow[name], l.Columns = l.Issues[0][at], slices.Delete(l.Columns, at, at+1)
	l.Issues = slice.Map(l.Issues, func(row []any) []any { return slices.Delete(row, at, at+1) })
}

func (in issuesInput) filter() search.Filter {
	filter := search.Filter{
		Projects: in.Project, Keyword: in.Keyword, Statuses: in.Status, Assignees: in.Assignee, Types: in.Type, Priorities: in.Priority,
		Milestones: in.Milestone, Categories: in.Category, Versions: in.Version, Resolutions: in.Resolution, Creators: in.CreatedBy,
		Due: in.DueDate, Start: in.StartDate, Created: in.Created, Updated: in.Updated, Parents: in.Parent, Issues: in.Issues,
		Hierarchy: in.Hierarchy, HasAttachment: in.HasAttachment, HasSharedFile: in.HasSharedFile,
	}
	for _, custom := range in.CustomFields {
		filter.CustomFields = append(filter.CustomFields, search.CustomFilter{Name: custom.Name, Values: custom.Value})
	}
	filter.Sort, filter.Direction = parseSort(in.Sort)
	return filter
}

// parseSort reads "field", "field desc" or "-field".
func parseSort(typed string) (field, direction string) {
	typed = text.Tidy(typed)
	if field, found := strings.CutPrefix(typed, "-"); found {
		return field, "desc"
	}
	cut := strings.LastIndexAny(typed, " :,")
	switch field := strings.TrimRight(typed[:cut+1], " :,"); strings.ToLower(typed[cut+1:]) {
	case "asc", "ascending", "昇順":
		return field, "asc"
	case "desc", "descending", "降順":
		return field, "desc"
	}
	return typed, ""
}

func listIssues(ctx context.Context, call *tool.Call, query *search.Query, columns *issueColumns, limit *int, scope, cursor string) (list issueList, err error) {
	var from search.Position
	var known int64
	if err := result.ReadCursor(cursor, scope, &from.Offset, &from.LastID, &from.LastCreated, &known); err != nil {
		return list, err
	}
	budget := result.FullBudget()
	if limit == nil {
		budget, limit = result.PageBudget(), new(defaultIssueLimit)
	}
	budget.Spend(columns.names())
	budget.Reserve(result.RoomForNotes)
	var issues []backlog.Issue
	var zoneErr error
	outcome, err := query.List(ctx, from, *limit, int(known), func(issue backlog.Issue) bool {
		if zoneErr = columns.loadZone(ctx); zoneErr != nil || !budget.Take(columns.row(issue)) && len(issues) > 0 {
			return false
		}
		issues = append(issues, issue)
		return true
	})
	if err := cmp.Or(err, zoneErr); err != nil {
		return list, err
	}
	if err := columns.findParents(ctx, issues); err != nil {
		return list, err
	}
	list.issueTotal = newIssueTotal(outcome)
	if outcome.Shifted {
		list.Warning += "The matches changed since the last page, so rows may repeat or be missed. The default sort is safe from this."
	}
	if *limit == 0 {
		return list, nil
	}
	if list.Issues = slice.Map(issues, columns.row); len(issues) > 0 {
		list.Columns = columns.names()
	}
	if slices.ContainsFunc(issues, columns.cuts) {
		list.Note = view.CutNote
	}
	if outcome.More {
		if outcome.Counted && !outcome.AtLeast {
			known = int64(outcome.Total)
		}
		list.Next = result.Cursor(scope, outcome.Next.Offset, outcome.Next.LastID, outcome.Next.LastCreated, known)
	}
	return list, nil
}

func newIssueTotal(outcome search.Outcome) issueTotal {
	total := issueTotal{Total: &outcome.Total}
	if outcome.AtLeast {
		total.Total, total.TotalAtLeast = nil, total.Total
	}
	if outcome.Stopped != nil {
		total.Partial = true
		total.Warning = fmt.Sprintf("Incomplete: only %d of %d issues were read. %v A narrower search needs fewer requests. ", outcome.Read, outcome.Candidates, outcome.Stopped)
	}
	return total
}
