package issue

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

// maxRowsCompared is how many issues one call reads to see whether their rows differ. It takes a hundred searches.
const maxRowsCompared = 10_000

const (
	errNoKey        sheet.CellError = "The row needs an issue's key, such as APP-12."
	errSecondRow    sheet.CellError = "An earlier row changes the same issue."
	errCopiedRow    sheet.CellError = "Another row has the same key. For a new issue, empty the key; otherwise delete one row."
	errChangedSince sheet.CellError = "Backlog has changed this since the export. Export again, and redo the edit there."
	errTooLong      sheet.CellError = "The text is too long for a cell, so the sheet had only its start. Change it in Backlog."
)

// rowsToUpdate plans a change for each row of a file that asks for one.
type rowsToUpdate struct {
	*rowsFile
	in      updateIssueInput
	issues  *draft.Issues
	uploads draft.Uploads
	// parentKeys has the key of each current parent, if there is a column for them.
	parentKeys map[int64]string
}

type targetRow struct {
	sheet.Row
	issue draft.Issue
}

// updateRows is update_issue with rows_from.
func updateRows(ctx context.Context, call *tool.Call, in updateIssueInput) ([]change.Change, error) {
	if len(in.Issues)+len(in.Each) > 0 {
		return nil, tool.BadInput("rows_from names the issues by its key column, so leave out issues and each.")
	}
	file, err := openRows(ctx, call, in.RowsFrom, sheet.Key)
	if err != nil {
		return nil, err
	}
	r := rowsToUpdate{rowsFile: file, in: in, issues: draft.NewIssues(call), parentKeys: map[int64]string{}}
	if r.uploads, err = draft.ReadUploads(call, in.Files); err != nil {
		return nil, err
	}
	targets, err := r.readTargets(ctx, r.rowsToCompare())
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 && r.exported == nil {
		// Without an issue there is no project to tell the custom fields.
		r.remark("No row has a key and a value.")
		return r.finish(nil)
	}
	if err := r.prepare(ctx, targets); err != nil {
		return nil, err
	}
	changes, err := r.planAll(ctx, targets)
	if err != nil {
		return nil, err
	}
	switch unchanged := len(r.table.Rows) - len(changes); {
	case len(changes) == 0 && r.exported != nil:
		r.remark("No cell that sets a field was edited since the export. If the user edited one, they have yet to save the file.")
	case unchanged > 0:
		r.remark("%d of %d rows ask for no change.", unchanged, len(r.table.Rows))
	}
	return r.finish(changes)
}

// appliesToEveryRow reports whether the call's own arguments set a field. A comment alone goes
// only with the rows that change something, unless the file is just a list of keys.
func (r *rowsToUpdate) appliesToEveryRow() bool {
	fields := r.in.updateFields
	fields.Comment, fields.TextVersion = "", ""
	// over makes every empty list nil.
	setsField := !reflect.DeepEqual(fields.over(updateFields{}), updateFields{})
	return setsField || len(r.table.Columns) == 1
}

// rowsToCompare leaves out the rows of our workbook that nobody edited, so that their issues are not even read.
func (r *rowsToUpdate) rowsToCompare() (rows []sheet.Row) {
	everyRow := r.appliesToEveryRow()
	rowsWithKey := map[string]int{}
	for _, row := range r.table.Rows {
		rowsWithKey[text.Fold(r.keyCell(row).Line())]++
	}
	var added []int
	for _, row := range r.table.Rows {
		key := r.keyCell(row)
		asks := slices.ContainsFunc(r.table.Columns, func(column *sheet.Column) bool {
			// A row with only a running number counts as empty.
			isOnlyNumber := key.IsEmpty() && column.Field == sheet.Informative
			return column != key.Column && !isOnlyNumber && r.isGiven(row, row.Cell(column))
		})
		switch {
		case !asks && (!everyRow || key.IsEmpty()):
		case key.IsEmpty() && r.exported != nil && !row.Cell(r.table.Column(sheet.Summary)).IsEmpty():
			added = append(added, row.Number)
		case key.Check() != nil:
			r.problems.Add(key, key.Check())
		case !namesIssue(key.Line()):
			r.problems.Add(key, errNoKey)
		case r.exported != nil && rowsWithKey[text.Fold(key.Line())] > 1:
			// A row that was copied to start a new issue would overwrite the one it came from, unasked.
			r.problems.Add(key, errCopiedRow)
		default:
			rows = append(rows, row)
		}
	}
	if len(added) > 0 {
		r.remark("Skipped, for having no key: %s. add_issue with the same file creates just those.", sheet.Rows(added))
	}
	return rows
}

func (r *rowsToUpdate) readTargets(ctx context.Context, rows []sheet.Row) (targets []targetRow, err error) {
	if len(rows) > maxRowsCompared {
		return nil, tool.BadInput("Nothing was changed: one call compares at most %d rows with Backlog, and the file has %d.",
			maxRowsCompared, len(rows))
	}
	if err := r.issues.ReadAhead(ctx, slice.Map(rows, func(row sheet.Row) string { return r.keyCell(row).Line() })); err != nil {
		return nil, err
	}
	for _, row := range rows {
		key := r.keyCell(row)
		// Whether the issue may be changed matters only once its row turns out to change it.
		target := targetRow{Row: row}
		target.issue.Issue, err = r.issues.Find(ctx, key.Line())
		if err == nil {
			target.issue.Project, err = r.call.Backlog.ProjectByID(ctx, target.issue.ProjectID)
		}
		if err == nil {
			targets = append(targets, target)
		} else if err := r.note(key, err); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// prepare chooses the columns, and reads what comparing them needs.
func (r *rowsToUpdate) prepare(ctx context.Context, targets []targetRow) error {
	projects := slice.Map(targets, func(target targetRow) backlog.Project { return target.issue.Project })
	if r.exported != nil {
		for _, id := range r.exported.Origin.Projects {
			project, err := r.call.Backlog.ProjectByID(ctx, id)
			if err != nil {
				return err
			}
			projects = append(projects, project)
		}
	}
	if err := r.chooseColumns(ctx, backlog.Distinct(projects)); err != nil {
		return err
	}
	if r.table.Column(record.ParentIssue.Name) == nil {
		return nil
	}
	for _, target := range targets {
		r.parentKeys[target.issue.ID] = target.issue.Key
	}
	parents := slice.Map(targets, func(target targetRow) int64 { return target.issue.ParentID })
	return findKeys(ctx, r.call.Backlog, parents, r.parentKeys)
}

func (r *rowsToUpdate) planAll(ctx context.Context, targets []targetRow) (changes []change.Change, err error) {
	changed := map[int64]bool{}
	for _, target := range targets {
		planned, asks, err := r.plan(ctx, target)
		switch {
		case err != nil:
			return nil, err
		case !asks:
		case changed[target.issue.ID]:
			r.problems.Add(r.keyCell(target.Row), errSecondRow)
		default:
			changed[target.issue.ID] = true
			changes = append(changes, planned)
		}
	}
	return changes, change.CheckCount(len(changes))
}

// comparedRow is a row whose cells have been compared with the export and with Backlog.
type comparedRow struct {
	rowCheck
	// settled are the fields that already are as their cells say.
	settled []record.Field
	// isEdited is set if a cell asks for something, and unguarded if one of those was not exported.
	isEdited, unguarded, hasLongText bool
}

// plan returns a row's change. asks is false if it has none, or has problems.
func (r *rowsToUpdate) plan(ctx context.Context, target targetRow) (planned change.Change, asks bool, err error) {
	trial, err := newDraft(ctx, r.call, r.issues, target.issue, target.issue.Change(r.call, change.Update))
	if err != nil {
		return planned, false, err
	}
	row := comparedRow{rowCheck: rowCheck{file: r.rowsFile, draft: trial}}
	for _, column := range r.columns {
		if err := r.compare(ctx, &row, target.Row, column); err != nil {
			return planned, false, err
		}
	}
	if err := row.checkPeriod(); err != nil || row.hasBadCells {
		return planned, false, err
	}
	// Another file's cell may only spell the current value differently.
	differs := row.isEdited && (r.exported != nil || !trial.change.DoesNothing())
	if !differs && !r.appliesToEveryRow() {
		return planned, false, nil
	}
	key := r.keyCell(target.Row)
	if _, err := r.issues.Target(ctx, key.Line()); err != nil {
		return planned, false, r.refuseTarget(err)
	}
	update := issueUpdate{Issue: key.Line(), updateFields: row.given.over(r.in.updateFields)}
	if row.hasLongText {
		// The export's record, or else the user's approval, shows that no unseen text is lost.
		update.TextVersion = trial.current.TextVersion
	}
	if planned, err = update.plan(ctx, r.call, r.issues, target.issue, r.in.Notify, r.uploads); err != nil {
		return planned, false, r.refuseRow(target.Row, err)
	}
	row.guard(&planned)
	planned.AlwaysAsk = planned.AlwaysAsk || r.exported == nil || row.unguarded
	return planned, true, nil
}

// refuseTarget keeps the project's key, which came from the file, out of a refusal.
func (r *rowsToUpdate) refuseTarget(err error) error {
	if reason := refusal.ReasonOf(err); r.private && reason != "" {
		return refusal.New(reason,
			"Nothing was changed: a row is of a project that may not be changed. The user can change that in the app.")
	}
	return err
}

func (r *rowsToUpdate) compare(ctx context.Context, row *comparedRow, source sheet.Row, column fieldColumn) error {
	if !r.isGiven(source, source.Cell(column.Column)) {
		return nil
	}
	cell, err := row.draft.fieldCell(ctx, source, column)
	if err != nil && (cell.IsEmpty() || cell.IsDash()) && change.IsAboutItem(err) {
		// The issue has no such field, or loses it with its type.
		return nil
	}
	if err != nil {
		return row.refuse(cell.Cell, err)
	}
	current := r.currentValue(row.draft, cell.field)
	exported, wasExported := r.exported.Cell(r.keyCell(source).Line(), column.Column)
	switch {
	case cell.holdsNothing() && (!wasExported || cell.field == newComment):
		return nil
	case !wasExported && cell.Shows(current):
		row.settled = append(row.settled, cell.field)
		return nil
	}
	in, err := row.draft.arguments(ctx, cell)
	if err != nil {
		return row.refuse(cell.Cell, err)
	}
	if err := row.try(ctx, cell, in); err != nil {
		return err
	}
	row.isEdited = true
	row.hasLongText = row.hasLongText || cell.field.Type == record.LongText && cell.field != newComment
	switch edit := row.draft.editOf(cell.field); {
	case edit == nil || !edit.Changes():
	case !wasExported:
		row.unguarded = true
	case sheet.IsTooLong(current.String()):
		return row.refuse(cell.Cell, errTooLong)
	case !exported.Is(current):
		return row.refuse(cell.Cell, r.changedSince(current))
	}
	return nil
}

func (r *rowsToUpdate) currentValue(d *issueDraft, field record.Field) sheet.Value {
	if field == record.ParentIssue {
		return sheet.Text(r.parentKeys[d.issue.ParentID])
	}
	return cellValue(field, d.current.Values.Get(field))
}

func (r *rowsToUpdate) changedSince(current sheet.Value) error {
	return fmt.Errorf("%w It is now %q.", errChangedSince, text.Shorten(current.String(), 60))
}

// guard has each cell's value written only over the value that it was compared with.
func (row *comparedRow) guard(planned *change.Change) {
	for i, edit := range planned.Edits {
		if row.draft.editOf(edit.Field) != nil && edit.Adjust == nil && !edit.Dropped {
			planned.Edits[i].Guarded = true
		}
	}
	if planned.Comment == "" {
		return
	}
	// With every cell among its edits, a second call asks for the same thing, and so does not post the comment again.
	for _, field := range row.settled {
		if !slices.ContainsFunc(planned.Edits, func(edit change.Edit) bool { return edit.Field == field }) {
			held := row.draft.current.Values.Get(field)
			planned.Edits = append(planned.Edits, change.Edit{Field: field, Before: held, After: held, Guarded: true})
		}
	}
}
