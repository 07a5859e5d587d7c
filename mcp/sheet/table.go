package sheet

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
)

// headerSearchRows is how many filled rows are looked at for the header.
const headerSearchRows = 50

// Table is the rows under a header.
type Table struct {
	HeaderRow int
	// Columns are those with a header or with any content, from the left.
	Columns []*Column
	Rows    []Row
	// Footers are the numbers of the rows that hold a total, a footnote or a rule. They are not in Rows.
	Footers []int
	// FromBacklog is set for Backlog's own export.
	FromBacklog bool
	// isOurWorkbook is set where no text has been given an apostrophe to keep it from being a formula.
	isOurWorkbook bool
}

// Column is a column of a table. Number counts from 1.
type Column struct {
	Number int
	Header string
	// Field is the standard field that the header names, or "".
	Field string
	// IsEmpty is set if there is nothing under the header.
	IsEmpty bool

	table *Table
	// spelling is worked out when a cell first needs it.
	spelling *spelling
}

// Row is a filled row. Number counts from 1, as a spreadsheet shows it.
type Row struct {
	Number int
	Hidden bool
	cells  []extract.Cell
}

// SeveralTablesError says that more than one sheet of a workbook has a table.
type SeveralTablesError struct{ Names []string }

func (e *SeveralTablesError) Error() string { return "has a table on more than one sheet" }

// Why a file has no table. Each reads on from the file's name, and holds nothing of its content.
var (
	ErrNoSuchSheet = errors.New("has no sheet of that name")
	ErrNoHeader    = errors.New("has no header row")
)

// FindTable returns the one table that has a column for the needed field.
// With a sheet's name it looks only there, and otherwise on every sheet that is in view.
func FindTable(sheets []extract.Sheet, sheetName, needed string) (*Table, error) {
	hasRecord := slices.ContainsFunc(sheets, isRecord)
	sheets = slices.DeleteFunc(slices.Clone(sheets), func(sheet extract.Sheet) bool {
		if sheetName != "" {
			return text.Fold(sheet.Name) != text.Fold(sheetName) || isRecord(sheet)
		}
		return sheet.Hidden || isRecord(sheet)
	})
	if sheetName != "" && len(sheets) == 0 {
		return nil, ErrNoSuchSheet
	}
	var tables []*Table
	var names []string
	for _, sheet := range sheets {
		if header := findHeader(sheet.Rows, needed); header >= 0 {
			tables = append(tables, newTable(sheet, header))
			names = append(names, sheet.Name)
		}
	}
	switch len(tables) {
	case 0:
		return nil, ErrNoHeader
	case 1:
		tables[0].isOurWorkbook = hasRecord
		return tables[0], nil
	}
	return nil, &SeveralTablesError{names}
}

// findHeader returns the index of the row that names the needed field and the most others, or -1.
// The first such row would not do: a title block often has a 件名 of its own.
func findHeader(rows []extract.Row, needed string) int {
	best, mostFields := -1, 0
	for i, row := range rows[:min(len(rows), headerSearchRows)] {
		fields := map[string]bool{}
		for _, cell := range row.Cells {
			if field := FieldOf(cell.Value); field != "" {
				fields[field] = true
			}
		}
		if fields[needed] && len(fields) > mostFields {
			best, mostFields = i, len(fields)
		}
	}
	return best
}

func newTable(sheet extract.Sheet, headerIndex int) *Table {
	header := sheet.Rows[headerIndex]
	table := &Table{HeaderRow: header.Number}
	columns := map[int]*Column{}
	for _, cell := range filled(header.Cells) {
		name := strings.Join(strings.Fields(withoutFormulaGuard(cell.Value)), " ")
		columns[cell.Column] = &Column{Number: cell.Column, Header: name, Field: FieldOf(name), IsEmpty: true, table: table}
		if folded := foldHeader(name); folded == "keyid" || folded == "キーid" {
			table.FromBacklog = true
		}
	}
	for _, source := range withMergesFilled(sheet, header.Number)[headerIndex+1:] {
		row := Row{Number: source.Number, Hidden: source.Hidden, cells: filled(source.Cells)}
		switch {
		case len(row.cells) == 0, repeatsHeader(row, header):
		case isTotal(row), isFootnote(row):
			table.Footers = append(table.Footers, row.Number)
		default:
			table.Rows = append(table.Rows, row)
		}
	}
	for _, row := range table.Rows {
		for _, cell := range row.cells {
			if columns[cell.Column] == nil {
				columns[cell.Column] = &Column{Number: cell.Column, table: table}
			}
			columns[cell.Column].IsEmpty = false
		}
	}
	for _, column := range columns {
		table.Columns = append(table.Columns, column)
	}
	slices.SortFunc(table.Columns, func(a, b *Column) int { return a.Number - b.Number })
	return table
}

func filled(cells []extract.Cell) []extract.Cell {
	isBlank := func(cell extract.Cell) bool {
		return cell.Kind != extract.ErrorCell && strings.TrimFunc(cell.Value, isPadding) == ""
	}
	if !slices.ContainsFunc(cells, isBlank) {
		return cells
	}
	return slices.DeleteFunc(slices.Clone(cells), isBlank)
}

// Old programs end a text file with the character 0x1A.
func isPadding(r rune) bool { return text.IsBlank(r) || isUnprintable(r) }

// repeatsHeader is true where two files were joined, or the header was copied to each printed page.
func repeatsHeader(row Row, header extract.Row) bool {
	return slices.EqualFunc(row.cells, filled(header.Cells), func(a, b extract.Cell) bool {
		return a.Column == b.Column && strings.TrimFunc(a.Value, isPadding) == strings.TrimFunc(b.Value, isPadding)
	})
}

var totalWords = []string{"total", "totals", "subtotal", "grandtotal", "sum", "合計", "小計", "総計", "計"}

// isTotal is true of a row with a word for "total" and nothing else but numbers.
func isTotal(row Row) bool {
	const longestWord = 30
	hasWord := false
	for _, cell := range row.cells {
		if len(cell.Value) > longestWord {
			return false
		}
		folded := strings.TrimSuffix(text.Fold(cell.Value), ":")
		switch {
		case slices.Contains(totalWords, folded):
			hasWord = true
		case strings.Trim(folded, "0123456789.,-") != "":
			return false
		}
	}
	return hasWord && len(row.cells) > 1
}

// isFootnote is true of a row whose only cell is a ※ note, the closing 以上, or a rule of dashes or backticks.
func isFootnote(row Row) bool {
	if len(row.cells) != 1 || row.cells[0].Kind != extract.TextCell {
		return false
	}
	only := text.Tidy(row.cells[0].Value)
	return strings.HasPrefix(only, "※") || only == "以上" || strings.Trim(only, "-=_`") == ""
}

// withMergesFilled gives each row the value of a cell that is merged down into it, as a category beside its items is.
func withMergesFilled(sheet extract.Sheet, headerRow int) []extract.Row {
	rows := slices.Clone(sheet.Rows)
	// The cap keeps merges that overlap, which no spreadsheet makes, from taking long.
	left := 1_000_000
	for _, merge := range sheet.Merges {
		first, found := slices.BinarySearchFunc(rows, merge.Row, func(row extract.Row, number int) int { return row.Number - number })
		if !found || merge.Row <= headerRow {
			continue
		}
		top, found := findCell(rows[first].Cells, merge.Column)
		for i := first + 1; found && left > 0 && i < len(rows) && rows[i].Number <= merge.LastRow; i++ {
			if at, taken := findCell(rows[i].Cells, merge.Column); !taken {
				rows[i].Cells = slices.Insert(slices.Clip(rows[i].Cells), at, rows[first].Cells[top])
			}
			left--
		}
	}
	return rows
}

func findCell(cells []extract.Cell, column int) (index int, found bool) {
	return slices.BinarySearchFunc(cells, column, func(cell extract.Cell, column int) int { return cmp.Compare(cell.Column, column) })
}

func valueAt(row extract.Row, column int) string {
	if index, found := findCell(row.Cells, column); found {
		return row.Cells[index].Value
	}
	return ""
}

// Column returns the first column of a standard field, or nil.
func (t *Table) Column(field string) *Column {
	for _, column := range t.Columns {
		if column.Field == field {
			return column
		}
	}
	return nil
}

// Cell returns the row's cell in a column. It is empty for a nil column.
func (r Row) Cell(column *Column) Cell {
	cell := Cell{Row: r.Number, Column: column}
	if column == nil {
		return cell
	}
	if index, found := findCell(r.cells, column.Number); found {
		source := r.cells[index]
		cell.kind, cell.shown, cell.value, cell.struck = source.Kind, source.Text, source.Value, source.Struck
	}
	return cell
}
