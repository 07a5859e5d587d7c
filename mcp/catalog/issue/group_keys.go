package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/tool"
)

// groupColumns finds the column behind each name. A date goes by the day, or by the unit after its name, as in "created:month".
func groupColumns(ctx context.Context, session *backlog.Session, query *search.Query, names []string) (*issueColumns, error) {
	if len(names) > maxGroupFields {
		return nil, tool.BadInput("group_by takes at most %d fields.", maxGroupFields)
	}
	columns := newColumns(session)
	for _, name := range names {
		column, err := columns.find(ctx, query, name)
		unit := search.Day
		// A custom field can itself be called "Fiscal year".
		if field, typedUnit, hasUnit := cutUnit(name); hasUnit && err != nil {
			unit = typedUnit
			column, err = columns.find(ctx, query, cmp.Or(field, "created"))
			if err == nil && column.kind != dateColumn {
				err = tool.BadInput("%s is not a date, so it cannot be grouped by %s.", column.name, unit)
			}
		}
		if err != nil {
			return nil, err
		}
		if column.kind == dateColumn {
			column = byUnit(column, unit)
		}
		columns.add(column)
	}
	return columns, nil
}

// cutUnit reads "created:month", "created by month", "month(created)" or 登録日 月別.
func cutUnit(name string) (field string, unit search.Unit, found bool) {
	const punctuation = " :_.()"
	name = strings.Trim(strings.ToLower(text.Tidy(name)), punctuation)
	for unit, words := range map[search.Unit][]string{
		search.Day:     {"day", "daily", "日別"},
		search.Week:    {"week", "weekly", "週別", "週"},
		search.Month:   {"month", "monthly", "月別", "月"},
		search.Quarter: {"quarter", "quarterly", "四半期別", "四半期"},
		search.Year:    {"year", "yearly", "年別", "年"},
	} {
		for _, word := range words {
			field, found := strings.CutSuffix(name, word)
			if !found {
				field, found = strings.CutPrefix(name, word+"(")
			}
			if found {
				return strings.TrimSuffix(strings.Trim(field, punctuation), " by"), unit, true
			}
		}
	}
	return name, "", false
}

// byUnit returns a date column whose values name the day, the week by its Monday, the month, the quarter or the year.
func byUnit(column issueColumn, unit search.Unit) issueColumn {
	dateOf := column.value
	if unit != search.Day {
		column.name += ":" + string(unit)
	}
	column.value = func(issue backlog.Issue) any {
		shown, _ := dateOf(issue).(string)
		date, _, _ := strings.Cut(shown, " ")
		day, err := time.Parse(time.DateOnly, date)
		if err != nil {
			return nil
		}
		start := unit.Around(day, 0).From
		switch unit {
		case search.Year:
			return start.Format("2006")
		case search.Quarter:
			return fmt.Sprintf("%d-Q%d", start.Year(), (start.Month()+2)/3)
		case search.Month:
			return start.Format("2006-01")
		default:
			return start.Format(time.DateOnly)
		}
	}
	return column
}

// groupKeys returns each combination of an issue's values.
func groupKeys(columns *issueColumns, issue backlog.Issue) []groupKey {
	keys := []groupKey{{}}
	for i, column := range columns.chosen {
		var longer []groupKey
		for _, value := range singleValues(column.value(issue)) {
			for _, key := range keys {
				key[i] = value
				longer = append(longer, key)
			}
		}
		keys = longer
	}
	return keys
}

func singleValues(cell any) []any {
	if person, ok := cell.(backlog.User); ok {
		return []any{backlog.User{ID: person.ID, Name: person.Name}}
	}
	if names, _ := cell.([]string); len(names) > 0 {
		return slice.Map(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) any { return name })
	}
	return []any{plainCell(cell)}
}

// unifyNames spells a standard name as the first issue does, since filters take
// Open and 未対応 as one. Where one project has both, they are two things.
func unifyNames(issues []backlog.Issue, field func(*backlog.Issue) (name *string, standard string)) {
	type use struct {
		project  int64
		standard string
	}
	first, inProject := map[string]string{}, map[use]string{}
	// The names that are not standard stay as they are.
	keptApart := map[string]bool{"": true}
	for i := range issues {
		name, standard := field(&issues[i])
		at := use{issues[i].ProjectID, standard}
		first[standard] = cmp.Or(first[standard], *name)
		inProject[at] = cmp.Or(inProject[at], *name)
		if inProject[at] != *name {
			keptApart[standard] = true
		}
	}
	for i := range issues {
		if name, standard := field(&issues[i]); !keptApart[standard] {
			*name = first[standard]
		}
	}
}
