package issue

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/search"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/saved"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

// savedIssues is the result of get_issues with save_as.
type savedIssues struct {
	saved.Result
	issueTotal
	Next string `json:"next,omitempty"`
}

// issueFile writes issues to a table as they arrive.
type issueFile struct {
	session *backlog.Session
	columns *issueColumns
	table   *saved.Table
	// projects has the ids of the projects that the rows are from.
	projects map[int64]bool
	// customColumns has, for each custom field met, the index of its column or -1.
	customColumns map[int64]int

	// With a column for the parent, rows wait until every key is known. Most parents are among the rows.
	parentColumn int
	waiting      []waitingRow
	keys         map[int64]string
}

type waitingRow struct {
	values   []sheet.Value
	parentID int64
}

// saveIssues writes every match to a file, or the first limit of them if that is above 0.
func saveIssues(ctx context.Context, call *tool.Call, query *search.Query, columns *issueColumns, in issuesInput) (savedIssues, error) {
	scope := in.scope()
	var from search.Position
	var known int64
	if err := result.ReadCursor(in.Cursor, scope, &from.Offset, &from.LastID, &from.LastCreated, &known); err != nil {
		return savedIssues{}, err
	}
	if err := columns.loadZone(ctx); err != nil {
		return savedIssues{}, err
	}
	table, err := startTable(ctx, call, in.SaveAs, columns.names())
	if err != nil {
		return savedIssues{}, err
	}
	defer table.Discard()
	file := issueFile{
		session: call.Backlog, columns: columns, table: table, projects: map[int64]bool{}, customColumns: map[int64]int{},
		parentColumn: slices.Index(columns.names(), record.ParentIssue.Name), keys: map[int64]string{},
	}

	limit := sheet.MaxRows
	if in.Limit != nil && *in.Limit > 0 {
		limit = min(limit, *in.Limit)
	}
	var writeErr error
	outcome, err := query.List(ctx, from, limit, int(known), func(issue backlog.Issue) bool {
		writeErr = file.add(ctx, issue)
		return writeErr == nil
	})
	if err := cmp.Or(err, writeErr); err != nil {
		return savedIssues{}, err
	}
	if err := file.addWaitingRows(ctx); err != nil {
		return savedIssues{}, err
	}

	if outcome.Stopped != nil {
		table.MarkIncomplete()
	}
	answer := savedIssues{issueTotal: newIssueTotal(query, outcome)}
	if answer.Result, err = table.Finish(slices.Sorted(maps.Keys(file.projects))); err != nil {
		return savedIssues{}, err
	}
	switch {
	case outcome.More:
		answer.Next = result.Cursor(scope, outcome.Next.Offset, outcome.Next.LastID, outcome.Next.LastCreated, known)
		answer.warn("The file does not have every match. With next as the cursor, the rest goes to another file.")
	case outcome.Shifted || from == search.Position{} && answer.Count != outcome.Total:
		answer.warn("The matches changed while they were read, so the file may lack some.")
	}
	return answer, nil
}

// saveGroups writes the figures of group_by to a file.
func saveGroups(ctx context.Context, call *tool.Call, query *search.Query, in issuesInput) (savedIssues, error) {
	if err := saved.CheckName(in.SaveAs); err != nil {
		return savedIssues{}, err
	}
	groups, err := groupIssues(ctx, call.Backlog, query, in)
	if err != nil {
		return savedIssues{}, err
	}
	table, err := startTable(ctx, call, in.SaveAs, groups.Columns)
	if err != nil {
		return savedIssues{}, err
	}
	defer table.Discard()
	for _, group := range groups.Groups {
		row := make([]sheet.Value, len(group))
		for i, value := range group {
			row[i] = plainValue(groups.Columns[i], value)
		}
		if err := table.Add(row); err != nil {
			return savedIssues{}, err
		}
	}
	if groups.Partial {
		table.MarkIncomplete()
	}
	answer := savedIssues{issueTotal: groups.issueTotal}
	answer.Result, err = table.Finish(slices.Sorted(maps.Keys(groups.projects)))
	return answer, err
}

// startTable heads the columns as Backlog does, in the user's language.
func startTable(ctx context.Context, call *tool.Call, saveAs string, names []string) (*saved.Table, error) {
	me, err := call.Backlog.Myself(ctx)
	if err != nil {
		return nil, err
	}
	space, err := call.Backlog.Space(ctx)
	if err != nil {
		return nil, err
	}
	inJapanese := cmp.Or(me.Language, space.Language) == "ja"
	headers := slice.Map(names, func(name string) string { return sheet.Label(name, inJapanese) })
	if inJapanese {
		return saved.StartTable(call, saveAs, "課題", headers)
	}
	return saved.StartTable(call, saveAs, "Issues", headers)
}

func (f *issueFile) add(ctx context.Context, issue backlog.Issue) error {
	f.projects[issue.ProjectID] = true
	row, err := f.row(ctx, issue)
	if err != nil {
		return err
	}
	if f.parentColumn < 0 {
		return f.table.Add(row)
	}
	f.keys[issue.ID] = issue.Key
	f.waiting = append(f.waiting, waitingRow{values: row, parentID: issue.ParentID})
	return nil
}

// row takes each field that can be changed from the issue's record, which is what rows_from later compares it with.
func (f *issueFile) row(ctx context.Context, issue backlog.Issue) ([]sheet.Value, error) {
	current, err := record.OfIssue(ctx, f.session, issue)
	if err != nil {
		return nil, err
	}
	row := make([]sheet.Value, len(f.columns.chosen))
	for i, column := range f.columns.chosen {
		if field, isWritable := writableFields[column.name]; isWritable {
			row[i] = cellValue(field, current.Values.Get(field))
		} else {
			row[i] = f.readOnlyValue(column, issue)
		}
	}
	for _, custom := range issue.CustomFields {
		field := record.Custom(custom.Item, custom.Type)
		if i := f.columnOf(custom); i >= 0 && !current.Values.Get(field).IsEmpty() {
			row[i] = cellValue(field, current.Values.Get(field))
		}
	}
	return row, nil
}

func (f *issueFile) columnOf(custom backlog.CustomValue) int {
	index, met := f.customColumns[custom.ID]
	if !met {
		index = slices.IndexFunc(f.columns.names(), func(name string) bool {
			return !sheet.IsField(name) && len(backlog.Matches([]backlog.CustomValue{custom}, name)) > 0
		})
		f.customColumns[custom.ID] = index
	}
	return index
}

func (f *issueFile) readOnlyValue(column issueColumn, issue backlog.Issue) sheet.Value {
	if column.name == sheet.Key {
		return sheet.Link(issue.Key, f.session.IssueURL(issue.Key))
	}
	return plainValue(column.name, column.value(issue))
}

// plainValue returns the cell for a value of a column or of a group.
func plainValue(column string, value any) sheet.Value {
	switch value := value.(type) {
	case nil:
		return sheet.Value{}
	case backlog.User:
		return sheet.Text(value.Name)
	case []string:
		return sheet.List(value)
	case float64:
		return sheet.Number(value)
	case int64:
		return sheet.Integer(value)
	}
	if column == "created" || column == "updated" || writableFields[column].Type == record.Date {
		return sheet.Date(fmt.Sprint(value))
	}
	return sheet.Text(fmt.Sprint(value))
}

func (f *issueFile) addWaitingRows(ctx context.Context) error {
	parents := slice.Map(f.waiting, func(row waitingRow) int64 { return row.parentID })
	if err := findKeys(ctx, f.session, parents, f.keys); err != nil {
		return err
	}
	for _, row := range f.waiting {
		row.values[f.parentColumn] = sheet.Text(f.keys[row.parentID])
		if err := f.table.Add(row.values); err != nil {
			return err
		}
	}
	return nil
}

// writableFields are the standard fields that a cell can set, by name.
var writableFields = map[string]record.Field{
	"summary": record.Summary, "description": record.Description, "type": record.IssueType, "status": record.Status,
	"resolution": record.Resolution, "priority": record.Priority, "assignee": record.Assignee, "parent": record.ParentIssue,
	"milestone": record.Milestones, "category": record.Categories, "version": record.Versions,
	"start_date": record.StartDate, "due_date": record.DueDate,
	"estimated_hours": record.EstimatedHours, "actual_hours": record.ActualHours,
}

// cellValue returns what a sheet shows for a field's value.
func cellValue(field record.Field, value record.Value) sheet.Value {
	switch field.Type {
	case record.Date:
		return sheet.Date(value.Text)
	case record.Number, record.Hours:
		if number, err := strconv.ParseFloat(value.Text, 64); err == nil {
			return sheet.Number(number)
		}
	}
	return sheet.Text(field.Words(value))
}
