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
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

const defaultIssueLimit = 50

// issueTotal is how many issues match, as far as that is known.
type issueTotal struct {
	Total        *int `json:"total,omitempty"`
	TotalAtLeast *int `json:"total_at_least,omitempty"`
	// The hours are summed only for groups.
	EstimatedHours *float64 `json:"estimated_hours,omitempty"`
	ActualHours    *float64 `json:"actual_hours,omitempty"`
	Partial        bool     `json:"partial,omitempty"`
	Warning        string   `json:"warning,omitempty"`
	Note           string   `json:"note,omitempty"`
}

func newIssueTotal(query *search.Query, outcome search.Outcome) issueTotal {
	total := issueTotal{Total: &outcome.Total, Note: strings.Join(query.Notes(), " ")}
	if outcome.AtLeast {
		total.Total, total.TotalAtLeast = nil, total.Total
	}
	if outcome.Stopped != nil {
		total.Partial = true
		total.warn(fmt.Sprintf("Incomplete: only %d of %d issues were read. %v A narrower search needs fewer requests.",
			outcome.Read, outcome.Candidates, outcome.Stopped))
	}
	if outcome.Total == 0 && !outcome.AtLeast && query.HasKeyword() {
		total.note(view.NoHitsNote)
	}
	return total
}

func (t *issueTotal) note(sentence string) { t.Note = strings.TrimSpace(t.Note + " " + sentence) }
func (t *issueTotal) warn(sentence string) { t.Warning = strings.TrimSpace(t.Warning + " " + sentence) }

// issueList has arrays for rows, since repeated keys would be a third of its tokens.
type issueList struct {
	issueTotal
	// EveryRow has the default columns that the filter made the same in all rows.
	EveryRow map[string]any `json:"in_every_row,omitempty"`
	Columns  []string       `json:"columns,omitzero"`
	Issues   [][]any        `json:"issues,omitzero"`
	Next     string         `json:"next,omitempty"`
}

// listCursor is what one page of issues hands to the next.
type listCursor struct {
	search.Position
	// knownTotal spares counting again, where that takes reading every issue.
	knownTotal int64
	// readAt is when the last page was read, in an order that an update can change. Otherwise it is 0.
	readAt int64
}

func listIssues(
	ctx context.Context, call *tool.Call, query *search.Query, columns *issueColumns, in issuesInput,
) (list issueList, err error) {
	columns.longestCell = call.TextLimit(view.LongestCell)
	var from listCursor
	err = result.ReadCursor(in.Cursor, in.scope(), &from.Offset, &from.LastID, &from.LastCreated, &from.knownTotal, &from.readAt)
	if err != nil {
		return list, err
	}
	budget, limit := call.PageBudget(), defaultIssueLimit
	if in.Limit != nil {
		budget, limit = call.FullBudget(), *in.Limit
		budget.Reserve(result.RoomForNotes)
	}
	budget.Spend(columns.names())
	budget.Reserve(result.RoomForNotes)

	readAt := call.Backlog.Now()
	var issues []backlog.Issue
	var zoneErr error
	outcome, err := query.List(ctx, from.Position, limit, int(from.knownTotal), func(issue backlog.Issue) bool {
		if zoneErr = columns.loadZone(ctx); zoneErr != nil {
			return false
		}
		fits := budget.Take(columns.row(issue)) || len(issues) == 0
		if fits {
			issues = append(issues, issue)
		}
		return fits
	})
	if err != nil || zoneErr != nil {
		return list, cmp.Or(err, zoneErr)
	}
	list.issueTotal = newIssueTotal(query, outcome)
	if call.ForScript {
		// A model is spared the columns of no rows. A script needs the same shape every time.
		list.Columns = columns.names()
	}
	if limit == 0 {
		list.note("limit 0 only counts. Leave it out to get the issues.")
		return list, nil
	}
	if err := list.setRows(ctx, columns, issues); err != nil {
		return list, err
	}
	list.warnOfMoves(ctx, query, outcome, from, issues)
	if outcome.More {
		list.Next = nextCursor(in.scope(), query, outcome, from, laterThanAll(readAt, issues))
	}
	return list, nil
}

func (l *issueList) setRows(ctx context.Context, columns *issueColumns, issues []backlog.Issue) error {
	if err := columns.findParents(ctx, issues); err != nil {
		return err
	}
	l.Issues = slice.Map(issues, columns.row)
	if len(issues) > 0 {
		l.Columns = columns.names()
	}
	if slices.ContainsFunc(issues, columns.cuts) {
		l.note(view.CutNote)
	}
	return nil
}

func nextCursor(scope string, query *search.Query, outcome search.Outcome, from listCursor, readAt time.Time) string {
	next := listCursor{Position: outcome.Next, knownTotal: from.knownTotal}
	if outcome.Counted && !outcome.AtLeast {
		next.knownTotal = int64(outcome.Total)
	}
	if !query.SortsByCreation() {
		next.readAt = readAt.Unix()
	}
	return result.Cursor(scope, next.Offset, next.LastID, next.LastCreated, next.knownTotal, next.readAt)
}

// laterThanAll moves a moment past the updates that a page already shows, since Backlog's times have whole seconds.
func laterThanAll(moment time.Time, issues []backlog.Issue) time.Time {
	for _, issue := range issues {
		if after := issue.Updated.Add(time.Second); after.After(moment) && after.Sub(moment) < time.Minute {
			moment = after
		}
	}
	return moment
}

// warnOfMoves tells of issues that an update may have moved into the pages that were already read.
func (l *issueList) warnOfMoves(ctx context.Context, query *search.Query, outcome search.Outcome, from listCursor, shown []backlog.Issue) {
	var moved []backlog.Issue
	var err error
	if from.readAt != 0 {
		moved, err = query.UpdatedSince(ctx, time.Unix(from.readAt, 0))
		moved = slices.DeleteFunc(moved, func(issue backlog.Issue) bool { return slices.Contains(backlog.IDs(shown), issue.ID) })
	}
	if len(moved) == 0 && err == nil && !outcome.Shifted && !outcome.Overtaken {
		return
	}
	l.warn("The matches changed while they were paged, so rows may repeat or be missed. The default sort is safe from this.")
	if len(moved) > 0 {
		l.warn("Updated since the last page: " + strings.Join(backlog.Names(moved), ", ") + ".")
	}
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
	l.EveryRow[name] = l.Issues[0][at]
	l.Columns = slices.Delete(l.Columns, at, at+1)
	l.Issues = slice.Map(l.Issues, func(row []any) []any { return slices.Delete(row, at, at+1) })
}
