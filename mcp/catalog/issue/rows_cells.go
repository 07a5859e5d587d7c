package issue

import (
	"context"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/sheet"
)

// fieldCell is a cell with the field that it is for.
type fieldCell struct {
	sheet.Cell
	field record.Field
	// custom is the zero CustomField for a standard field.
	custom backlog.CustomField
}

// fieldCell finds the cell's field, in the draft's project and for its type.
func (d *issueDraft) fieldCell(ctx context.Context, row sheet.Row, column fieldColumn) (cell fieldCell, err error) {
	cell = fieldCell{Cell: row.Cell(column.Column), field: column.standard}
	if column.customName != "" {
		cell.custom, err = d.customField(ctx, d.customFields(), column.customName)
		cell.field = fieldOf(cell.custom)
	}
	return cell, err
}

// holdsNothing is true of an empty cell, and of a dash or "none" where that cannot be a text or an option's name.
func (c fieldCell) holdsNothing() bool {
	switch {
	case c.IsEmpty():
		return true
	case c.field.Type == record.Line, c.field.Type == record.LongText, c.IsStruck():
		return false
	case c.field.Type != record.Choice, c.field == record.Assignee, c.field == record.ParentIssue:
		return c.IsDash() || search.IsNone(c.Line())
	}
	return c.IsDash() && len(backlog.Matches(c.custom.Options, c.Line())) == 0
}

// name is what the arguments call the field. An id keeps a custom field apart from any other of its name.
func (c fieldCell) name() string {
	if c.custom.ID != 0 {
		return c.custom.Name + " (id " + strconv.FormatInt(c.custom.ID, 10) + ")"
	}
	return c.field.Name
}

// arguments returns what a model would pass to set the field as the cell has it.
func (d *issueDraft) arguments(ctx context.Context, cell fieldCell) (updateFields, error) {
	if cell.holdsNothing() {
		return updateFields{Clear: []string{cell.name()}}, nil
	}
	values, err := d.cellValues(ctx, cell)
	if err != nil || len(values) == 0 {
		return updateFields{}, err
	}
	var in updateFields
	texts := map[record.Field]*string{
		record.Summary: &in.Summary, record.Description: &in.Description, record.IssueType: &in.Type, record.Status: &in.Status,
		record.Resolution: &in.Resolution, record.Priority: &in.Priority, record.Assignee: &in.Assignee, record.ParentIssue: &in.Parent,
		record.StartDate: &in.StartDate, record.DueDate: &in.DueDate, newComment: &in.Comment,
		record.EstimatedHours: &in.EstimatedHours, record.ActualHours: &in.ActualHours,
	}
	lists := map[record.Field]*[]string{record.Milestones: &in.Milestone, record.Categories: &in.Category, record.Versions: &in.Version}
	switch {
	case texts[cell.field] != nil:
		*texts[cell.field] = values[0]
	case lists[cell.field] != nil:
		*lists[cell.field] = values
	default:
		in.CustomFields = []namedValue{{Name: cell.name(), Value: values}}
	}
	return in, nil
}

// cellValues reads a cell as its field needs: as one text, number or date, or as several names.
func (d *issueDraft) cellValues(ctx context.Context, cell fieldCell) ([]string, error) {
	if err := cell.Check(); err != nil {
		return nil, err
	}
	session, project := d.call.Backlog, d.issue.Project.Key
	switch {
	case cell.field.Type == record.LongText:
		return []string{cell.Text()}, nil
	case cell.field.Type == record.Date:
		day, err := cell.Day()
		return []string{day}, err
	case cell.field.Type == record.Hours:
		hours, err := cell.Hours()
		return []string{record.Float(hours).Text}, err
	case cell.field.Type == record.Number:
		number, err := cell.Number(cell.custom.Unit)
		return []string{record.Float(number).Text}, err
	case cell.field == record.Milestones, cell.field == record.Versions:
		return namesIn(ctx, cell.Cell, session.Versions(project))
	case cell.field == record.Categories:
		return namesIn(ctx, cell.Cell, session.Categories(project))
	case cell.custom.Type.IsMultiple():
		return cell.List(isNameIn(cell.custom.Options))
	}
	return []string{cell.Line()}, nil
}

func namesIn[T backlog.Named](ctx context.Context, cell sheet.Cell, lookup backlog.Lookup[T]) ([]string, error) {
	known, err := lookup.All(ctx)
	if err != nil {
		return nil, err
	}
	return cell.List(isNameIn(known))
}

func isNameIn[T backlog.Named](known []T) func(string) bool {
	return func(name string) bool { return len(backlog.Matches(known, name)) > 0 }
}

// rowCheck tries a row's cells one at a time on a draft that is then thrown away.
// The tools stop at an item's first bad value, and a sheet's author needs to hear of each.
type rowCheck struct {
	file  *rowsFile
	draft *issueDraft
	// given are the arguments of the good cells.
	given updateFields
	// lastDate is the cell to blame if the start comes after the due date.
	lastDate    sheet.Cell
	hasBadCells bool
}

// try takes one cell's arguments, or notes why they cannot be taken.
func (r *rowCheck) try(ctx context.Context, cell fieldCell, in updateFields) error {
	if err := r.draft.take(ctx, in); err != nil {
		return r.refuse(cell.Cell, err)
	}
	if cell.field == record.StartDate || cell.field == record.DueDate {
		r.lastDate = cell.Cell
	}
	r.given = in.over(r.given)
	return nil
}

func (r *rowCheck) refuse(cell sheet.Cell, err error) error {
	r.hasBadCells = r.hasBadCells || err != nil
	return r.file.note(cell, err)
}

// checkPeriod waits for both dates, since either may make room for the other.
func (r *rowCheck) checkPeriod() error {
	if r.lastDate.Column == nil {
		return nil
	}
	return r.refuse(r.lastDate, r.draft.checkPeriod())
}

const errBadRow sheet.CellError = "The row lacks a required field, or does not fit the call's other arguments."

// refuseRow notes what is wrong with a row whose cells are each good.
func (f *rowsFile) refuseRow(row sheet.Row, err error) error {
	if f.private && backlog.KindOf(err) == backlog.BadInput {
		err = errBadRow
	}
	return f.note(sheet.Cell{Row: row.Number}, err)
}
