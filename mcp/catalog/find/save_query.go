package find

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/catalog/internal/saved"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

// The rows are held until the statement ends, so that writing them does not count against its time.
const (
	maxSavedBytes = 200 << 20
	maxSavedCells = 5_000_000
)

// savedQuery is the result of query with save_as.
type savedQuery struct {
	saved.Result
	Index string `json:"index,omitempty"`
}

// saveQuery writes every row of a statement to a file.
func saveQuery(ctx context.Context, call *tool.Call, opened *index.Index, status index.Status, sql, saveAs string) (saved.Result, error) {
	if err := saved.CheckName(saveAs); err != nil {
		return saved.Result{}, err
	}
	projects := backlog.IDs(status.Projects)
	answer, err := opened.Query(ctx, index.Query{Projects: projects, SQL: sql, MaxBytes: maxSavedBytes, MaxCells: maxSavedCells})
	if err != nil {
		return saved.Result{}, err
	}
	if answer.HasMore {
		return saved.Result{}, tool.BadInput("Nothing was saved: the rows are over the limit of %d cells or %d MB. Select fewer.",
			maxSavedCells, maxSavedBytes>>20)
	}
	table, err := saved.StartTable(call, saveAs, "Query", answer.Columns)
	if err != nil {
		return saved.Result{}, err
	}
	defer table.Discard()
	keys := backlog.Names(status.Projects)
	for _, cells := range answer.Rows {
		row := make([]sheet.Value, len(cells))
		for i, cell := range cells {
			row[i] = sheetValue(call.Backlog, keys, answer.Columns[i], cell)
		}
		if err := table.Add(row); err != nil {
			return saved.Result{}, err
		}
	}
	file, err := table.Finish(projects)
	file.Notes = append(file.Notes, answer.Hints...)
	return file, err
}

// sheetValue tells dates and keys by their form, since SQL has no type for either. What people wrote stays text.
func sheetValue(session *backlog.Session, projectKeys []string, column string, cell any) sheet.Value {
	switch cell := cell.(type) {
	case int64:
		return sheet.Integer(cell)
	case float64:
		return sheet.Number(cell)
	case string:
		if column == "summary" || column == "description" || column == "content" {
			return sheet.Text(cell)
		}
		project, number, _ := strings.Cut(cell, "-")
		if backlog.IsID(number) && slices.Contains(projectKeys, project) {
			return sheet.Link(cell, session.IssueURL(cell))
		}
		return sheet.Date(cell)
	}
	return sheet.Value{}
}
