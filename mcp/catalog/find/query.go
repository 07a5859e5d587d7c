package find

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
)

type queryInput struct {
	SQL    string `json:"sql" doc:"Omit for all views, notes and examples"`
	SaveAs string `json:"save_as" doc:"As in get_issues"`
	Cursor string `json:"cursor"`
}

type queryResult struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Next    string   `json:"next,omitempty"`
	Note    string   `json:"note,omitempty"`
	Index   string   `json:"index,omitempty"`
}

var queryTool = tool.Read(tool.Spec{
	Name:       "query",
	Purpose:    "Answer questions about totals and the past",
	NeedsIndex: true,
	Description: "Totals and history, by one SQLite SELECT. " +
		"issues(key,project,summary,type,status,priority,assignee,parent,due_date,estimated_hours,actual_hours," +
		"created,created_by,updated,closed,reopened,postponed) " +
		"issue_values(issue,field,value) comments(issue,author,at,content) changes(issue,at,author,field,old_value,new_value) " +
		"status_periods(issue,status,since,until,is_closed) hours(issue,at,author,hours) mentions(issue,at,author,person,answered). " +
		"issue=key. Values are names; times 'YYYY-MM-DD HH:MM'; closed and until are times, NULL if open; reopened and postponed are counts; hours are increments; " +
		"issue_values has field='milestone' etc. me(), today().",
}, func(ctx context.Context, call *tool.Call, in queryInput) (any, error) {
	if call.Index == nil {
		return nil, space.ErrNoIndex
	}
	return withFreshIndex(ctx, call, func(opened *index.Index, status index.Status) (any, error) {
		notes := strings.Join(gapNotes(status, status.Projects, status.Others, false), " ")
		sql := bareSQL(in.SQL)
		switch {
		case sql == "" && in.SaveAs != "":
			return nil, tool.BadInput("save_as needs sql.")
		case sql == "":
			return newGuide(status, notes), nil
		case in.SaveAs != "":
			file, err := saveQuery(ctx, call, opened, status, sql, in.SaveAs)
			return savedQuery{Result: file, Index: notes}, err
		}
		query := index.Query{Projects: backlog.IDs(status.Projects), SQL: sql}
		answer, err := queryPage(ctx, call, opened, query, in.Cursor)
		answer.Index = notes
		return answer, err
	})
})

// bareSQL takes a statement out of the code block that it was pasted in.
func bareSQL(typed string) string {
	sql := strings.TrimSpace(strings.TrimPrefix(typed, "\ufeff"))
	if inner, isFenced := strings.CutPrefix(sql, "```"); isFenced {
		inner = strings.TrimPrefix(strings.TrimPrefix(inner, "sqlite"), "sql")
		return strings.TrimSpace(strings.TrimSuffix(inner, "```"))
	}
	return sql
}

func queryPage(ctx context.Context, call *tool.Call, opened *index.Index, query index.Query, cursor string) (queryResult, error) {
	var skip, lastRow int64
	if err := result.ReadCursor(cursor, query.SQL, &skip, &lastRow); err != nil {
		return queryResult{}, err
	}
	// No character takes more than four bytes, so these are more rows than any result holds.
	query.Skip, query.MaxBytes = int(skip), 4*call.TextLimit(result.MaxCharacters)
	table, err := opened.Query(ctx, query)
	if err != nil {
		return queryResult{}, err
	}
	if skip > 0 && fingerprint(table.LastSkipped) != lastRow {
		table.Hints = append(table.Hints, "The data changed since the last page, so rows may repeat or be missed. Start again to be sure.")
	}
	answer := queryResult{Columns: table.Columns, Rows: [][]any{}, Note: strings.Join(table.Hints, " ")}
	budget := call.FullBudget()
	if !strings.Contains(strings.ToLower(query.SQL), "limit") {
		// The model has not said how much it wants.
		budget = call.PageBudget()
	}
	budget.Reserve(roomForNotes)
	budget.Spend(answer)
	for _, row := range table.Rows {
		if !budget.Take(row) {
			break
		}
		answer.Rows = append(answer.Rows, row)
	}
	if len(answer.Rows) == 0 && len(table.Rows) > 0 {
		answer.addLongRow(call.FullBudget(), table.Rows[0])
	}
	if len(answer.Rows) < len(table.Rows) || table.HasMore {
		answer.Next = result.Cursor(query.SQL, skip+int64(len(answer.Rows)), fingerprint(table.Rows[len(answer.Rows)-1]))
	}
	return answer, nil
}

// fingerprint tells one row from another. Fractions do not count, since an age in days grows from call to call.
func fingerprint(row []any) int64 {
	steady := slices.DeleteFunc(slices.Clone(row), func(cell any) bool {
		_, isFraction := cell.(float64)
		return isFraction
	})
	return int64(crc32.ChecksumIEEE(fmt.Appendf(nil, "%#v", steady)))
}

// roomForNotes is kept free for what is said under index.
const roomForNotes = 700

// addLongRow makes one row the whole result. If it is too long even for that, its texts share the room.
func (r *queryResult) addLongRow(budget *result.Budget, row []any) {
	budget.Reserve(2 * roomForNotes)
	budget.Spend(r)
	if !budget.Take(row) {
		row = slices.Clone(row)
		for i, cell := range row {
			whole, isText := cell.(string)
			if !isText {
				budget.Spend(cell)
				continue
			}
			part := budget.Share(len(row) - i).TakeText(whole)
			if part != whole {
				row[i] = part + "…"
			}
			budget.Spend(row[i])
		}
		r.Note = strings.TrimSpace(r.Note + " Texts that end in … were cut; substr() reads further.")
	}
	r.Rows = append(r.Rows, row)
}
