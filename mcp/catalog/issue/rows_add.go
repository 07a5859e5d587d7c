package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

const (
	errNoSummary     sheet.CellError = "A new issue needs a summary."
	errHiddenRow     sheet.CellError = "The row is hidden or filtered out. Show it to have it created, or delete it."
	errOtherProject  sheet.CellError = "The rows are of more than one project, and one call creates issues in one."
	errUnknownParent sheet.CellError = "A parent is an issue's key, or the key or summary of another row."
	errSharedSummary sheet.CellError = "More than one row has that summary. Write #1 for the first row under the header, and so on."
	errParentLoop    sheet.CellError = "The row would be its own parent, or its parent's."
)

// rowsToAdd plans a new issue for each row of a file.
type rowsToAdd struct {
	*rowsFile
	adder *issueAdder
	rows  []sheet.Row
	// byName has the indexes of the rows with each key or summary.
	byName map[string][]int
	// places has each row's place among the planned changes, from 1. It is 0 before the row is planned, and -1 meanwhile.
	places []int
}

// addRows is add_issue with rows_from.
func (a *issueAdder) addRows(ctx context.Context) ([]change.Change, error) {
	if len(a.in.Issues) > 0 {
		return nil, tool.BadInput("Pass rows_from or issues, not both.")
	}
	file, err := openRows(ctx, a.call, a.in.RowsFrom, sheet.Summary)
	if err != nil {
		return nil, err
	}
	// Backlog makes every issue open, and gives it its key.
	err = file.chooseColumns(ctx, []backlog.Project{a.project}, sheet.Key, record.Status.Name, record.Resolution.Name, newComment.Name)
	if err != nil {
		return nil, err
	}
	r := rowsToAdd{rowsFile: file, adder: a, rows: file.newRows(a.project), byName: map[string][]int{}}
	if err := change.CheckCount(len(r.rows)); err != nil {
		return nil, err
	}
	r.places = make([]int, len(r.rows))
	for i, row := range r.rows {
		for _, cell := range []sheet.Cell{r.keyCell(row), r.standardCell(row, record.Summary)} {
			name := text.Fold(cell.Line())
			r.byName[name] = append(r.byName[name], i)
		}
	}
	r.checkOneProject()
	if err := r.readParentsAhead(ctx); err != nil {
		return nil, err
	}
	earlier := len(a.issues.Planned)
	for i := range r.rows {
		if err := r.plan(ctx, i); err != nil {
			return nil, err
		}
	}
	changes, err := file.finish(a.issues.Planned[earlier:])
	noteDuplicates(ctx, a.call, changes)
	return changes, err
}

// newRows leaves out the rows that set nothing. Where rows were added to a list
// of the project's own issues, it leaves those issues out too. In our workbook it
// always does, or a file whose new rows were not saved yet would double every issue.
func (f *rowsFile) newRows(project backlog.Project) []sheet.Row {
	rows := slices.DeleteFunc(slices.Clone(f.table.Rows), func(row sheet.Row) bool { return !f.setsAnything(row) })
	exists := func(row sheet.Row) bool {
		key, isKey := backlog.IssueKey(f.keyCell(row).Line())
		return isKey && strings.HasPrefix(key, project.Key+"-")
	}
	added := slices.DeleteFunc(slices.Clone(rows), exists)
	if len(added) == len(rows) || len(added) == 0 && f.exported == nil {
		return rows
	}
	f.remark("Skipped %d rows that already have a key of %s.", len(rows)-len(added), project.Key)
	if len(added) == 0 {
		f.remark("If the user added rows, they have yet to save the file or to empty those rows' keys.")
	}
	return added
}

// setsAnything is false for a row that has only its running number.
func (f *rowsFile) setsAnything(row sheet.Row) bool {
	return slices.ContainsFunc(f.columns, func(column fieldColumn) bool { return !row.Cell(column.Column).IsEmpty() })
}

func (f *rowsFile) standardCell(row sheet.Row, field record.Field) sheet.Cell {
	for _, column := range f.columns {
		if column.standard == field {
			return row.Cell(column.Column)
		}
	}
	return row.Cell(nil)
}

func (r *rowsToAdd) checkOneProject() {
	column := r.table.Column("project")
	if !slices.Contains(r.skipped, column) {
		return
	}
	var first string
	for _, row := range r.rows {
		name := text.Fold(row.Cell(column).Line())
		first = cmp.Or(first, name)
		if name != "" && name != first {
			r.problems.Add(row.Cell(column), errOtherProject)
		}
	}
}

func (r *rowsToAdd) readParentsAhead(ctx context.Context) error {
	var keys []string
	for _, row := range r.rows {
		parent := r.standardCell(row, record.ParentIssue).Line()
		if namesIssue(parent) && r.byName[text.Fold(parent)] == nil {
			keys = append(keys, parent)
		}
	}
	return r.adder.issues.ReadAhead(ctx, keys)
}

// namesIssue is false for a number. In a sheet that is more likely a row's than an issue's id.
func namesIssue(typed string) bool {
	_, isKey := backlog.IssueKey(typed)
	return isKey || backlog.IsURL(typed)
}

// plan drafts a row, after the row of its parent. Backlog's export lists children first.
func (r *rowsToAdd) plan(ctx context.Context, index int) error {
	if r.places[index] != 0 {
		return nil
	}
	r.places[index] = -1
	row, issues := r.rows[index], r.adder.issues
	trial, err := r.adder.newDraft(ctx)
	if err != nil {
		return err
	}
	check := rowCheck{file: r.rowsFile, draft: trial}
	if err := r.checkCells(ctx, &check, index); err != nil {
		return err
	}
	// A bad row still takes its place, so that its children are not blamed for it.
	planned := trial.change
	if !check.hasBadCells {
		planned, err = r.adder.plan(ctx, check.given.issueFields.over(r.adder.in.issueFields))
	}
	issues.Planned = append(issues.Planned, planned)
	r.places[index] = len(issues.Planned)
	return r.refuseRow(row, err)
}

func (r *rowsToAdd) checkCells(ctx context.Context, check *rowCheck, index int) error {
	row, defaults := r.rows[index], r.adder.in.issueFields
	if row.Hidden {
		return check.refuse(sheet.Cell{Row: row.Number}, errHiddenRow)
	}
	if summary := r.standardCell(row, record.Summary); summary.IsEmpty() && draft.IsBlank(defaults.Summary) {
		_ = check.refuse(summary, errNoSummary) // A CellError is always kept.
	}
	if err := check.draft.setDefaultType(ctx, defaults.Type); err != nil {
		return err
	}
	for _, column := range r.columns {
		if row.Cell(column.Column).IsEmpty() {
			continue
		}
		cell, err := check.draft.fieldCell(ctx, row, column)
		var in updateFields
		switch {
		case cell.IsDash() && err != nil, err == nil && cell.holdsNothing():
			continue
		case err != nil:
		case cell.field == record.ParentIssue:
			in.Parent, err = r.parentOf(ctx, index, cell.Cell)
		default:
			in, err = check.draft.arguments(ctx, cell)
		}
		if err != nil {
			err = check.refuse(cell.Cell, err)
		} else {
			err = check.try(ctx, cell, in)
		}
		if err != nil {
			return err
		}
	}
	return check.checkPeriod()
}

// setDefaultType gives a trial the type that its row has unless a cell says otherwise.
func (d *issueDraft) setDefaultType(ctx context.Context, given string) (err error) {
	if draft.IsBlank(given) {
		if given, err = d.firstType(ctx); err != nil {
			return err
		}
	}
	return d.setType(ctx, given)
}

// parentOf returns a row's parent as add_issue takes it.
func (r *rowsToAdd) parentOf(ctx context.Context, index int, cell sheet.Cell) (string, error) {
	if err := cell.Check(); err != nil {
		return "", err
	}
	parents := r.rowsCalled(text.Fold(cell.Line()), index)
	switch {
	case len(parents) == 0 && namesIssue(cell.Line()):
		return cell.Line(), nil
	case len(parents) == 0:
		return "", errUnknownParent
	case len(parents) > 1:
		return "", errSharedSummary
	case r.places[parents[0]] < 0:
		return "", errParentLoop
	}
	err := r.plan(ctx, parents[0])
	return fmt.Sprint("#", r.places[parents[0]]), err
}

// rowsCalled returns the indexes of the rows that a child's cell can mean. Backlog's own
// import names a parent by its summary, and Nulab's template by * for the nearest one above.
func (r *rowsToAdd) rowsCalled(name string, child int) []int {
	if digits, marked := strings.CutPrefix(name, "#"); marked {
		if place, err := strconv.Atoi(digits); err == nil && place >= 1 && place <= len(r.rows) {
			return []int{place - 1}
		}
	}
	for i := child - 1; name == "*" && i >= 0; i-- {
		if r.standardCell(r.rows[i], record.ParentIssue).IsEmpty() {
			return []int{i}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.byName[name]), func(index int) bool { return index == child })
}
