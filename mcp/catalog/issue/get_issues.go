package issue

import (
	"context"
	"slices"
	"strings"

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
	Milestone    []string `json:"milestone" doc:"Or sprint. Also 'current' or 'next'"`
	Category     []string `json:"category"`
	Version      []string `json:"version"`
	Resolution   []string `json:"resolution"`
	CreatedBy    []string `json:"created_by"`
	CustomFields []struct {
		Name  string         `json:"name" arg:"required"`
		Value tool.OneOrMany `json:"value" arg:"required" doc:"Option, text, number, date, A..B or 'none'"`
	} `json:"custom_fields" doc:"Each entry must fit; a list as value means any of them"`
	DueDate       string    `json:"due_date" doc:"Period, 'overdue' or 'none'"`
	StartDate     string    `json:"start_date" doc:"Period"`
	Created       string    `json:"created" doc:"Period"`
	Updated       string    `json:"updated" doc:"Period"`
	Parent        []string  `json:"parent" arg:"ref" doc:"Children of these issues, or 'none'"`
	Issues        []string  `json:"issues" arg:"ref" doc:"Only these keys"`
	Hierarchy     string    `json:"hierarchy" doc:"Place among parents and children" enum:"not_child,child,standalone,has_children,grandchild,middle,top,not_grandchild,not_top,leaf"`
	HasAttachment tool.Flag `json:"has_attachment"`
	HasSharedFile tool.Flag `json:"has_shared_file"`
	Sort          string    `json:"sort" doc:"A field, then asc or desc. Default: 'created desc'. 'priority desc' is High first; empty values come last"`
	Fields        []string  `json:"fields" doc:"Columns besides key. Default: summary, type, status, priority, assignee, due_date. Others: milestone, category, version, resolution, parent, start_date, created, created_by, updated, updated_by, estimated_hours, actual_hours, description, attachments, url, custom_fields or their names. With group_by: count or numbers to sum"`
	GroupBy       []string  `json:"group_by" doc:"Up to 3 fields, such as status, assignee, milestone, type, created:month: gives counts and summed hours of all matches instead of rows"`
	Limit         *int      `json:"limit" doc:"Default 50; may pass 100; 0 only counts"`
	SaveAs        string    `json:"save_as" doc:"NAME.xlsx or .csv: all rows go to that file, none to you"`
	Cursor        string    `json:"cursor"`
}

var getIssues = tool.Read(tool.Spec{
	Name:    "get_issues",
	Purpose: "Search, count and total up issues",
	Description: "Search, count or total up issues. Filters take names; " +
		"an issue must fit every filter, and any value in one; 'not X' excludes. " +
		"A period is a date, a month, a year, 'today', 'this week', 'last month', 'next 7 days', 'since Monday' or A..B " +
		"with either end optional.",
}, func(ctx context.Context, call *tool.Call, in issuesInput) (any, error) {
	query, err := search.Build(ctx, call.Backlog, in.filter())
	if err != nil {
		return nil, err
	}
	switch {
	case len(in.GroupBy) > 0 && in.SaveAs != "":
		return saveGroups(ctx, call, query, in)
	case len(in.GroupBy) > 0:
		return pageOfGroups(ctx, call.Backlog, query, in)
	}
	names, err := in.columnNames(ctx, query)
	if err != nil {
		return nil, err
	}
	columns, err := chooseColumns(ctx, call.Backlog, query, names)
	if err != nil {
		return nil, err
	}
	if in.SaveAs != "" {
		return saveIssues(ctx, call, query, columns, in)
	}
	list, err := listIssues(ctx, call, query, columns, in)
	if call.ForScript {
		return list, err
	}
	filtered := map[string][]string{"type": in.Type, "status": in.Status, "priority": in.Priority, "assignee": in.Assignee}
	for name, values := range filtered {
		if len(values) == 1 && len(in.Fields) == 0 && !search.IsNegated(values[0]) {
			list.sayOnce(name)
		}
	}
	return list, err
})

// scope ties a cursor to the filter and grouping that it was made for.
func (in issuesInput) scope() string { return result.TypedScope(in.filter(), in.GroupBy) }

func (in issuesInput) columnNames(ctx context.Context, query *search.Query) ([]string, error) {
	names := []string{"key"}
	if len(in.Fields) == 0 {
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

func (in issuesInput) filter() search.Filter {
	filter := search.Filter{
		Projects:      in.Project,
		Keyword:       in.Keyword,
		Statuses:      in.Status,
		Assignees:     in.Assignee,
		Types:         in.Type,
		Priorities:    in.Priority,
		Milestones:    in.Milestone,
		Categories:    in.Category,
		Versions:      in.Version,
		Resolutions:   in.Resolution,
		Creators:      in.CreatedBy,
		Due:           in.DueDate,
		Start:         in.StartDate,
		Created:       in.Created,
		Updated:       in.Updated,
		Parents:       in.Parent,
		Issues:        in.Issues,
		Hierarchy:     in.Hierarchy,
		HasAttachment: in.HasAttachment.Bool(),
		HasSharedFile: in.HasSharedFile.Bool(),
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
