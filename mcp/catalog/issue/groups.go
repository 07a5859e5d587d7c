package issue

import (
	"cmp"
	"context"
	"fmt"
	"math"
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

const maxGroupFields = 3

type issueGroups struct {
	issueTotal
	EstimatedHours *float64 `json:"estimated_hours,omitempty"`
	ActualHours    *float64 `json:"actual_hours,omitempty"`
	Note           string   `json:"note,omitempty"`
	Columns        []string `json:"columns"`
	Groups         [][]any  `json:"groups"`
	Next           string   `json:"next,omitempty"`
	// projects has the id of each that an issue was counted in.
	projects map[int64]bool
}

// groupKey has one single value for each field. People stay whole, so that namesakes stay apart.
type groupKey [maxGroupFields]any

type issueSum struct {
	count             int
	estimated, actual float64
}

func (s *issueSum) add(issue backlog.Issue) {
	s.count++
	s.estimated += *cmp.Or(issue.EstimatedHours, new(0.0))
	s.actual += *cmp.Or(issue.ActualHours, new(0.0))
}

func (s *issueSum) measure(name string) float64 {
	return roundHours(map[string]float64{"count": float64(s.count), "estimated_hours": s.estimated, "actual_hours": s.actual}[name])
}

// chooseMeasures returns the count and the sums that fields asks for, or all.
func chooseMeasures(ctx context.Context, query *search.Query, fields, grouped []string) ([]string, error) {
	all := []string{"count", "estimated_hours", "actual_hours"}
	names := slice.Map(fields, func(name string) string { return query.FieldName(ctx, name) })
	has := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return text.SameWord(other, name) })
	}
	if slices.ContainsFunc(names, func(name string) bool { return !has(all, name) && !has(grouped, name) }) {
		return nil, tool.BadInput("group_by gives figures in place of rows, so fields can only choose from %s. Leave one of them out.", strings.Join(all, ", "))
	}
	return slices.DeleteFunc(all, func(name string) bool { return name != "count" && len(names) > 0 && !has(names, name) }), nil
}

// unifyNames spells a standard name as the first issue does, since filters take
// Open and 未対応 as one. Where one project has both, they are two things.
func unifyNames(issues []backlog.Issue, field func(*backlog.Issue) (name *string, standard string)) {
	type use struct {
		project  int64
		standard string
	}
	first, inProject, distinct := map[string]string{}, map[use]string{}, map[string]bool{"": true}
	for i := range issues {
		name, standard := field(&issues[i])
		at := use{issues[i].ProjectID, standard}
		first[standard], inProject[at] = cmp.Or(first[standard], *name), cmp.Or(inProject[at], *name)
		distinct[standard] = distinct[standard] || inProject[at] != *name
	}
	for i := range issues {
		if name, standard := field(&issues[i]); !distinct[standard] {
			*name = first[standard]
		}
	}
}

// roundHours drops the noise of summing; Backlog keeps two decimals.
func roundHours(hours float64) float64 { return math.Round(hours*100) / 100 }

func pageOfGroups(ctx context.Context, query *search.Query, columns *issueColumns, fields []string, scope, cursor string) (issueGroups, error) {
	answer, err := groupIssues(ctx, query, columns, fields)
	if err != nil {
		return answer, err
	}
	all := answer.Groups
	answer.Groups = nil
	// Each further page would count every issue again.
	budget := result.FullBudget()
	budget.Spend(answer)
	answer.Groups, answer.Next, err = result.PageList(budget, all, scope, cursor)
	return answer, err
}

// groupIssues returns every group.
func groupIssues(ctx context.Context, query *search.Query, columns *issueColumns, fields []string) (answer issueGroups, err error) {
	measures, err := chooseMeasures(ctx, query, fields, columns.names())
	if err != nil {
		return answer, err
	}
	var issues []backlog.Issue
	outcome, err := query.Tally(ctx, func(issue backlog.Issue) {
		// One character more than a cell holds still shows that it is cut.
		issue.Description = text.Shorten(issue.Description, view.LongestCell+1)
		issues = append(issues, issue)
		if slices.Contains(columns.names(), "parent") {
			columns.parentKey(issue)
		}
	})
	if err != nil {
		return answer, err
	}
	if err := cmp.Or(columns.loadZone(ctx), columns.findParents(ctx, issues)); err != nil {
		return answer, err
	}

	unifyNames(issues, func(i *backlog.Issue) (*string, string) { return &i.Status.Name, backlog.StandardName(i.Status) })
	unifyNames(issues, func(i *backlog.Issue) (*string, string) { return &i.Type.Name, backlog.StandardName(i.Type) })
	var whole issueSum
	sums := map[groupKey]*issueSum{}
	answer.projects = map[int64]bool{}
	for _, issue := range issues {
		answer.projects[issue.ProjectID] = true
		whole.add(issue)
		keys := groupKeys(columns, issue)
		if len(keys) > 1 {
			answer.Note = "An issue with several values counts in each of their groups."
		}
		for _, key := range keys {
			if sums[key] == nil {
				sums[key] = &issueSum{}
			}
			sums[key].add(issue)
		}
	}

	answer.issueTotal = newIssueTotal(outcome)
	if outcome.Shifted {
		answer.Partial, answer.Warning = true, "Issues changed while they were counted, so some may be missing. Call again for exact figures."
	}
	if slices.ContainsFunc(issues, columns.cuts) {
		answer.Note = strings.TrimSpace(answer.Note + " " + view.CutNote)
	}
	answer.Columns = columns.names()
	for _, name := range measures {
		switch {
		case answer.Partial:
			name += "_at_least"
		case name == "estimated_hours":
			answer.EstimatedHours = new(whole.measure(name))
		case name == "actual_hours":
			answer.ActualHours = new(whole.measure(name))
		}
		answer.Columns = append(answer.Columns, name)
	}
	answer.Groups = groupRows(sums, len(columns.chosen), measures)
	return answer, nil
}

// groupKeys returns each combination of an issue's values.
func groupKeys(columns *issueColumns, issue backlog.Issue) []groupKey {
	keys := []groupKey{{}}
	for i, column := range columns.chosen {
		var values []any
		switch value := column.value(issue).(type) {
		case []string:
			values = slice.Map(slices.Compact(slices.Sorted(slices.Values(value))), func(name string) any { return name })
		case backlog.User:
			values = []any{backlog.User{ID: value.ID, Name: value.Name}}
		default:
			values = []any{plainCell(value)}
		}
		if len(values) == 0 {
			continue
		}
		var longer []groupKey
		for _, key := range keys {
			for _, value := range values {
				key[i] = value
				longer = append(longer, key)
			}
		}
		keys = longer
	}
	return keys
}

// groupRows puts the largest groups first. With several fields, rows with the same first value stay together.
func groupRows(sums map[groupKey]*issueSum, fields int, measures []string) [][]any {
	var people []backlog.User
	firstCounts := map[any]int{}
	type group struct {
		key   groupKey
		order string
	}
	var groups []group
	for key, sum := range sums {
		groups = append(groups, group{key, fmt.Sprint(key[0])})
		firstCounts[key[0]] += sum.count
		for _, value := range key {
			if person, ok := value.(backlog.User); ok {
				people = append(people, person)
			}
		}
	}
	slices.SortFunc(groups, func(a, b group) int {
		if order := cmp.Or(firstCounts[b.key[0]]-firstCounts[a.key[0]], cmp.Compare(a.order, b.order), sums[b.key].count-sums[a.key].count); order != 0 {
			return order
		}
		return cmp.Compare(fmt.Sprint(a.key), fmt.Sprint(b.key))
	})
	nameOf := view.Namer(people)
	return slice.Map(groups, func(g group) []any {
		row := slice.Map(g.key[:fields], func(value any) any {
			if person, ok := value.(backlog.User); ok {
				return plainCell(nameOf(person))
			}
			return value
		})
		return append(row, slice.Map(measures, func(name string) any { return sums[g.key].measure(name) })...)
	})
}
