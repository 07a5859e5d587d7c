package issue

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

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
	// Sums has the total of each custom field that fields names.
	Sums map[string]float64 `json:"sums,omitempty"`
	// WithoutParents has each sum again, for the issues that have no child among the matches.
	WithoutParents map[string]float64 `json:"without_parents,omitempty"`
	Columns        []string           `json:"columns"`
	Groups         [][]any            `json:"groups"`
	Next           string             `json:"next,omitempty"`
	// projects has the ids of the projects that the counts may cover.
	projects map[int64]bool
}

// groupKey has one single value for each field. People stay whole, so that namesakes stay apart.
type groupKey [maxGroupFields]any

// group is a count of issues, and a sum for each column of numbers.
type group struct {
	key   groupKey
	count int
	sums  []float64
}

// grouping is one call with group_by.
type grouping struct {
	issueGroups
	by, summed *issueColumns
}

func pageOfGroups(ctx context.Context, session *backlog.Session, query *search.Query, in issuesInput) (issueGroups, error) {
	answer, err := groupIssues(ctx, session, query, in)
	if err != nil {
		return answer, err
	}
	all := answer.Groups
	answer.Groups = nil
	// The page is as large as can be, since each further one counts every issue again.
	budget := result.FullBudget()
	budget.Spend(answer)
	answer.Groups, answer.Next, err = result.PageList(budget, all, in.scope(), in.Cursor)
	return answer, err
}

// groupIssues returns every group.
func groupIssues(ctx context.Context, session *backlog.Session, query *search.Query, in issuesInput) (issueGroups, error) {
	g, err := newGrouping(ctx, session, query, in)
	if err != nil {
		return issueGroups{}, err
	}
	var issues []backlog.Issue
	outcome, counted, err := query.TallyOrCount(ctx, g.by.names(), len(g.summed.chosen) == 0, func(issue backlog.Issue) {
		// One character more than a cell holds still shows that it is cut.
		issue.Description = text.Shorten(issue.Description, view.LongestCell+1)
		issues = append(issues, issue)
		g.projects[issue.ProjectID] = true
	})
	if err != nil {
		return issueGroups{}, err
	}
	g.issueTotal = newIssueTotal(query, outcome)
	var groups []*group
	if counted != nil {
		var searched []backlog.Project
		searched, err = search.Projects(ctx, session, in.Project)
		groups = g.fromCounts(counted, searched)
	} else {
		groups, err = g.fromIssues(ctx, issues)
	}
	if err != nil {
		return issueGroups{}, err
	}

	g.Columns = g.by.names()
	for _, name := range append([]string{"count"}, g.summed.names()...) {
		if g.Partial {
			name += "_at_least"
		}
		g.Columns = append(g.Columns, name)
	}
	g.Groups = g.rows(groups)
	return g.issueGroups, nil
}

func newGrouping(ctx context.Context, session *backlog.Session, query *search.Query, in issuesInput) (g *grouping, err error) {
	g = &grouping{issueGroups: issueGroups{projects: map[int64]bool{}}}
	if g.by, err = groupColumns(ctx, session, query, in.GroupBy); err != nil {
		return nil, err
	}
	names := []string{"estimated_hours", "actual_hours"}
	if len(in.Fields) > 0 {
		names = slices.DeleteFunc(slices.Clone(in.Fields), func(name string) bool { return text.SameWord(name, "count") })
	}
	if g.summed, err = chooseColumns(ctx, session, query, names); err != nil {
		return nil, err
	}
	g.summed.chosen = slices.DeleteFunc(g.summed.chosen, func(column issueColumn) bool {
		return len(in.Fields) > 0 && slices.Contains(g.by.names(), column.name)
	})
	for _, column := range g.summed.chosen {
		if column.kind != numberColumn {
			return nil, tool.BadInput("group_by gives figures in place of rows, so fields can only name count, hours "+
				"and custom fields that hold numbers, which %s is not. Leave one of them out.", column.name)
		}
	}
	return g, nil
}

// fromCounts is for groups that Backlog counted, so that no issue was read.
func (g *grouping) fromCounts(counted []search.Group, searched []backlog.Project) []*group {
	for _, project := range searched {
		g.projects[project.ID] = true
	}
	if len(g.summed.chosen) > 0 {
		g.note("The counts are exact, but Backlog's rate limit does not allow reading this many issues for their sums. " +
			"A narrower search gives those too.")
		g.summed.chosen = nil
	}
	if slices.Contains(g.by.names(), "assignee") {
		g.note("An empty assignee also stands for people who have left the project.")
	}
	if slices.ContainsFunc(g.by.chosen, func(column issueColumn) bool { return column.kind == listColumn }) {
		g.note("An issue with several values counts in each of their groups, and one with none in no group.")
	}
	return slice.Map(counted, func(each search.Group) *group {
		made := &group{count: each.Count}
		copy(made.key[:], each.Values)
		return made
	})
}

func (g *grouping) fromIssues(ctx context.Context, issues []backlog.Issue) ([]*group, error) {
	if err := g.by.loadZone(ctx); err != nil {
		return nil, err
	}
	g.summed.zone = g.by.zone
	if err := g.by.findParents(ctx, issues); err != nil {
		return nil, err
	}
	if !slices.Contains(g.by.names(), "project") {
		unifyNames(issues, func(i *backlog.Issue) (*string, string) { return &i.Status.Name, backlog.StandardName(i.Status) })
		unifyNames(issues, func(i *backlog.Issue) (*string, string) { return &i.Type.Name, backlog.StandardName(i.Type) })
	}
	groups := map[groupKey]*group{}
	var hasSeveral bool
	for _, issue := range issues {
		keys := groupKeys(g.by, issue)
		hasSeveral = hasSeveral || len(keys) > 1
		for _, key := range keys {
			if groups[key] == nil {
				groups[key] = g.newGroup(key)
			}
			g.add(groups[key], issue)
		}
	}
	if hasSeveral {
		g.note("An issue with several values counts in each of their groups.")
	}
	if slices.ContainsFunc(issues, g.by.cuts) {
		g.note(view.CutNote)
	}
	if !g.Partial {
		g.setTotals(issues)
	}
	return slices.Collect(maps.Values(groups)), nil
}

func (g *grouping) newGroup(key groupKey) *group {
	return &group{key: key, sums: make([]float64, len(g.summed.chosen))}
}

func (g *grouping) add(to *group, issue backlog.Issue) {
	to.count++
	for i, column := range g.summed.chosen {
		number, _ := column.value(issue).(float64)
		to.sums[i] += number
	}
}

// setTotals sums all matches, and again without parents, whose figures often repeat those of their children.
func (g *grouping) setTotals(issues []backlog.Issue) {
	isParent := map[int64]bool{}
	for _, issue := range issues {
		isParent[issue.ParentID] = true
	}
	all, leaves := g.newGroup(groupKey{}), g.newGroup(groupKey{})
	for _, issue := range issues {
		g.add(all, issue)
		if !isParent[issue.ID] {
			g.add(leaves, issue)
		}
	}
	g.Sums, g.WithoutParents = map[string]float64{}, map[string]float64{}
	for i, name := range g.summed.names() {
		switch sum := roundSum(all.sums[i]); name {
		case "estimated_hours":
			g.EstimatedHours = &sum
		case "actual_hours":
			g.ActualHours = &sum
		default:
			g.Sums[name] = sum
		}
		if !slices.Equal(all.sums, leaves.sums) {
			g.WithoutParents[name] = roundSum(leaves.sums[i])
		}
	}
	if len(g.WithoutParents) > 0 {
		g.note("The sums include parents as well as their children, which may count work twice.")
	}
}

// roundSum drops the noise of adding up decimal fractions.
func roundSum(sum float64) float64 { return math.Round(sum*1e4) / 1e4 }

// rows puts dates in their order, and otherwise the largest groups first. Rows with the same first value stay together.
func (g *grouping) rows(groups []*group) [][]any {
	var people []backlog.User
	firstCounts := map[any]int{}
	for _, each := range groups {
		firstCounts[each.key[0]] += each.count
		for _, value := range each.key {
			if person, ok := value.(backlog.User); ok {
				people = append(people, person)
			}
		}
	}
	compareBy := func(field int, a, b *group, aCount, bCount int) int {
		if g.by.chosen[field].kind != dateColumn && aCount != bCount {
			return bCount - aCount
		}
		return cmp.Compare(fmt.Sprint(a.key[field:]), fmt.Sprint(b.key[field:]))
	}
	slices.SortFunc(groups, func(a, b *group) int {
		if a.key[0] != b.key[0] {
			return compareBy(0, a, b, firstCounts[a.key[0]], firstCounts[b.key[0]])
		}
		return compareBy(min(1, len(g.by.chosen)-1), a, b, a.count, b.count)
	})
	nameOf := view.Namer(people)
	return slice.Map(groups, func(each *group) (row []any) {
		for _, value := range each.key[:len(g.by.chosen)] {
			if person, ok := value.(backlog.User); ok {
				value = plainCell(nameOf(person))
			}
			row = append(row, value)
		}
		row = append(row, float64(each.count))
		for _, sum := range each.sums {
			row = append(row, roundSum(sum))
		}
		return row
	})
}
