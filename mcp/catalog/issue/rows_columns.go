package issue

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

const (
	errNoHeader      sheet.CellError = "The column has values but no header."
	errUnknownColumn sheet.CellError = "The header is no field's name. Rename or delete the column."
	errSecondColumn  sheet.CellError = "An earlier column is for the same field."
)

// newComment is the column whose text is posted with an update.
var newComment = record.Field{Name: "comment", Type: record.LongText}

// fieldColumn is a column that sets a field.
type fieldColumn struct {
	*sheet.Column
	// standard is the zero Field if the column is for a custom field, which each row's project and type then decide.
	standard   record.Field
	customName string
}

// chooseColumns sorts the table's columns into those that set a field, those that are skipped and those that are wrong.
// unset are the standard fields that this tool cannot set.
func (f *rowsFile) chooseColumns(ctx context.Context, projects []backlog.Project, unset ...string) error {
	customs, err := customFieldsOf(ctx, f.call.Backlog, projects)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, column := range f.table.Columns {
		chosen := fieldColumn{Column: column, customName: f.customName(column, customs, taken[column.Field])}
		identity := column.Field
		if chosen.customName != "" {
			identity = "custom " + text.Fold(chosen.customName)
		} else {
			chosen.standard = standardField(column.Field)
		}
		header := sheet.Cell{Row: f.table.HeaderRow, Column: column}
		switch {
		case column.Header == "":
			f.problems.Add(header, errNoHeader)
		case identity == "" && (!f.exported.HasColumn(column) || f.isEdited(column)):
			f.problems.Add(header, f.unknownColumn(customs))
		case identity == sheet.Key && taken[identity]:
			f.problems.Add(header, errSecondColumn)
		case identity == sheet.Key && !slices.Contains(unset, identity):
		case chosen.customName == "" && chosen.standard == record.Field{}, slices.Contains(unset, identity):
			f.skipped = append(f.skipped, column)
		case taken[identity]:
			f.problems.Add(header, errSecondColumn)
		case chosen.standard == record.IssueType:
			f.columns = slices.Insert(f.columns, 0, chosen)
		default:
			f.columns = append(f.columns, chosen)
		}
		taken[identity] = true
	}
	return nil
}

func standardField(name string) record.Field {
	if name == newComment.Name {
		return newComment
	}
	return writableFields[name]
}

func customFieldsOf(ctx context.Context, session *backlog.Session, projects []backlog.Project) ([]backlog.CustomField, error) {
	lists, err := backlog.Each(ctx, projects, func(ctx context.Context, project backlog.Project) ([]backlog.CustomField, error) {
		fields, err := session.CustomFields(project.Key).Fresh().All(ctx)
		// A plan without custom fields refuses to list them.
		if kind := backlog.KindOf(err); kind == backlog.Forbidden || kind == backlog.NotFound {
			return nil, nil
		}
		return fields, err
	})
	return slices.Concat(lists...), err
}

// customName returns the name of the custom field that a column is for, or "".
// A custom field wins over a standard one of the same name, unless the header is
// that of a field that can be set, or a program wrote it for the standard one.
func (f *rowsFile) customName(column *sheet.Column, customs []backlog.CustomField, isSecond bool) string {
	if column.Field != "" && !isSecond {
		isOwnLabel := sheet.IsLabel(column.Header)
		isSettable := column.Field == sheet.Key || writableFields[column.Field] != record.Field{}
		if f.table.FromBacklog || isOwnLabel && (isSettable || f.exported.HasColumn(column)) {
			return ""
		}
	}
	for _, name := range []string{column.Header, sheet.Bare(column.Header), strings.TrimSuffix(column.Header, sheet.CustomMark)} {
		// Matches would take a number for an id.
		if name != "" && !backlog.IsID(name) && len(backlog.Matches(customs, name)) > 0 {
			return name
		}
	}
	return ""
}

func (f *rowsFile) unknownColumn(customs []backlog.CustomField) error {
	if f.private {
		return errUnknownColumn
	}
	names := []string{sheet.Key}
	for name := range writableFields {
		names = append(names, name)
	}
	slices.Sort(names)
	names = append(names, backlog.Names(customs)...)
	return tool.BadInput("%v The fields are: %s.", errUnknownColumn, strings.Join(names, ", "))
}

// isEdited reports whether any cell of an exported column is not as it was.
func (f *rowsFile) isEdited(column *sheet.Column) bool {
	return f.table.Column(sheet.Key) != nil && slices.ContainsFunc(f.table.Rows, func(row sheet.Row) bool {
		return f.isGiven(row, row.Cell(column))
	})
}

// isGiven reports whether a cell asks for something: it was edited since it was exported, or else it is not empty.
func (f *rowsFile) isGiven(row sheet.Row, cell sheet.Cell) bool {
	if exported, found := f.exported.Cell(f.keyCell(row).Line(), cell.Column); found {
		return !exported.IsStillIn(cell)
	}
	return !cell.IsEmpty()
}

func (f *rowsFile) keyCell(row sheet.Row) sheet.Cell { return row.Cell(f.table.Column(sheet.Key)) }
