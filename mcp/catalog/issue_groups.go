package catalog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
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

// roundHours drops the noise of summing; Backlog keeps two decimals.
func roundHours(hours float64) float64 { return math.Round(hours*100) / 100 }

func groupIssues(ctx context.Context, query *search.Query, columns *issueColumns, scope, cursor string) (result issueGroups, err error) {
	var issues []backlog.Issue
	outcome, err := query.Tally(ctx, func(issue backlog.Issue) {
		issue.Description = backlog.Shorten(issue.Description, longestCell)
		issues = append(issues, issue)
		if slices.Contains(columns.names(), "parent") {
			columns.parentKey(issue)
		}
	})
	if err != nil {
		return result, err
	}
	if err := cmp.Or(columns.loadZone(ctx), columns.findParents(ctx, issues)); err != nil {
		return result, err
	}

	var whole issueSum
	sums := map[groupKey]*issueSum{}
	for _, issue := range issues {
		whole.add(issue)
		keys := groupKeys(columns, issue)
		if len(keys) > 1 {
			result.Note = "An issue with several values counts in each of their groups."
		}
		for _, key := range keys {
			if sums[key] == nil {
				sums[key] = &issueSum{}
			}
			sums[key].add(issue)
		}
	}

	result.issueTotal = newIssueTotal(outcome)
	if outcome.Shifted {
		result.Partial, result.Warning = true, "Issues changed while they were counted, so some may be missing. Call again for exact figures."
	}
	if result.Partial {
		result.Columns = append(columns.names(), "count_at_least", "estimated_hours_at_least", "actual_hours_at_least")
	} else {
		result.Columns = append(columns.names(), "count", "estimated_hours", "actual_hours")
		result.EstimatedHours, result.ActualHours = new(roundHours(whole.estimated)), new(roundHours(whole.actual))
	}
	budget := tool.FullBudget()
	budget.Spend(result)
	result.Groups, result.Next, err = pageList(budget, groupRows(sums, len(columns.chosen)), scope, cursor)
	return result, err
}

// groupKeys returns each combination of an issue's values.
func groupKeys(columns *issueColumns, issue backlog.Issue) []groupKey {
	keys := []groupKey{{}}
	for i, column := range columns.chosen {
		var values []any
		switch value := column.value(issue).(type) {
		case []string:
			values = mapped(slices.Compact(slices.Sorted(slices.Values(value))), func(name string) any { return name })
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
func groupRows(sums map[groupKey]*issueSum, fields int) [][]any {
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
	nameOf := namer(people)
	return mapped(groups, func(g group) []any {
		row := mapped(g.key[:fields], func(value any) any {
			if person, ok := value.(backlog.User); ok {
				return plainCell(nameOf(person))
			}
			return value
		})
		sum := sums[g.key]
		return append(row, sum.count, roundHours(sum.estimated), roundHours(sum.actual))
	})
}
