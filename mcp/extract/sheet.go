package extract

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxCells caps the sheets that are handed over as cells, which the server then holds.
const maxCells = 1_000_000

// sheetWriter takes the rows of a workbook in order, whatever its file format, and adds them to a reading.
type sheetWriter struct {
	*reading
	// written and cells count over all sheets.
	written, cells int

	sheet         Sheet
	rows          *bytes.Buffer
	csv           *csv.Writer
	lastRow       int
	hiddenColumns []string
	objects       []sheetObject
}

// sheetObject is something on a sheet that is no cell's value. Row and column are 0 if it has no place.
type sheetObject struct {
	row, column int
	text        string
}

// chooseSheets reports which sheets to read: all, or the one that was asked for as an entry.
// If the entry is a pasted file, it is none.
func (r *reading) chooseSheets(names []string) (isWanted func(name string) bool, err error) {
	wanted := r.job.Entry
	if wanted == "" {
		return func(string) bool { return true }, nil
	}
	index := slices.Index(names, wanted)
	if index < 0 {
		index = slices.IndexFunc(names, func(name string) bool { return loosely(name) == loosely(wanted) })
	}
	if index >= 0 {
		r.job.Entry = ""
		return func(name string) bool { return name == names[index] }, nil
	}
	if _, _, err := r.entries.find(wanted); err != nil {
		for _, pasted := range r.entries.all {
			names = append(names, pasted.name)
		}
		return nil, fmt.Errorf("has no such sheet or entry. It has: %s", someOf(names))
	}
	return func(string) bool { return false }, nil
}

func (w *sheetWriter) begin(name string, isHidden bool) {
	rows := &bytes.Buffer{}
	*w = sheetWriter{
		reading: w.reading, written: w.written, cells: w.cells,
		sheet: Sheet{Name: name, Hidden: isHidden}, rows: rows, csv: csv.NewWriter(rows),
	}
}

func (w *sheetWriter) addRow(row Row) error {
	if len(row.Cells) == 0 {
		return nil
	}
	if row.Number <= w.lastRow || row.Number > excelize.TotalRows {
		return errors.New("its rows are out of order")
	}
	slices.SortStableFunc(row.Cells, func(a, b Cell) int { return a.Column - b.Column })
	width := row.Cells[len(row.Cells)-1].Column
	if row.Cells[0].Column < 1 || width > excelize.MaxColumns {
		return errors.New("a cell lies outside the sheet")
	}
	skipped := row.Number - w.lastRow - 1
	w.lastRow = row.Number
	w.cells += len(row.Cells)
	w.written += skipped + width
	for _, cell := range row.Cells {
		w.written += len(cell.Text)
	}
	if w.written > maxUnpacked {
		return tooLarge("%d MB of rows", maxUnpacked>>20)
	}
	if w.job.AsCells {
		if w.cells > maxCells {
			return tooLarge("%d filled cells", maxCells)
		}
		w.sheet.Rows = append(w.sheet.Rows, row)
		return nil
	}

	record := make([]string, width)
	for _, cell := range row.Cells {
		record[cell.Column-1] = cell.Text
	}
	if row.Hidden {
		record[0] = strings.TrimSpace("[hidden row] " + record[0])
	}
	w.rows.WriteString(strings.Repeat("\n", skipped))
	err := w.csv.Write(record)
	w.csv.Flush()
	return err
}

func (w *sheetWriter) hideColumns(first, last int) {
	name := columnName(first)
	if last > first {
		name += ":" + columnName(min(last, excelize.MaxColumns))
	}
	w.hiddenColumns = append(w.hiddenColumns, name)
}

func (w *sheetWriter) addObject(row, column int, text string) {
	if text != "" {
		w.objects = append(w.objects, sheetObject{row: row, column: column, text: oneLine(text)})
	}
}

// addMerge tells of a cell that stands for several rows, as a category beside its items does.
func (w *sheetWriter) addMerge(row, column, lastRow, lastColumn int) {
	w.sheet.Merges = append(w.sheet.Merges, Merge{Row: row, Column: column, LastRow: lastRow, LastColumn: lastColumn})
	if lastRow > row {
		w.addObject(row, column, "[merged to "+cellName(lastRow, lastColumn)+"]")
	}
}

func (w *sheetWriter) end() {
	if w.job.AsCells {
		w.sheets = append(w.sheets, w.sheet)
		return
	}
	w.add(Section{
		Kind: SheetRows, Label: w.sheet.Name, Hidden: w.sheet.Hidden,
		HiddenColumns: someOf(w.hiddenColumns), Rows: w.lastRow,
	}, w.rows.Bytes())

	slices.SortStableFunc(w.objects, func(a, b sheetObject) int {
		return cmp.Or(a.row-b.row, a.column-b.column)
	})
	var lines []string
	for _, object := range w.objects {
		lines = append(lines, strings.TrimSpace(cellName(object.row, object.column)+" "+object.text))
	}
	if len(lines) > 0 {
		w.addLines(SheetObjects, w.sheet.Name, lines)
	}
}

// columnName and cellName are "" for a place that no sheet has.
func columnName(column int) string {
	name, _ := excelize.ColumnNumberToName(column)
	return name
}

func cellName(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}

// cellPlace reads a name such as B3. Of a range, it gives the first cell.
func cellPlace(name string) (row, column int) {
	first, _, _ := strings.Cut(name, ":")
	column, row, err := excelize.CellNameToCoordinates(first)
	if err != nil {
		return 0, 0
	}
	return row, column
}

// cellStyle is what a cell's formatting does to its meaning.
type cellStyle struct {
	format *numberFormat
	struck bool
	// fill and textColour are words such as "grey fill", or "" for the usual colours.
	fill, textColour string
}

// textRun is a stretch of a cell's text. One without a font of its own looks as its cell does.
type textRun struct {
	text    string
	look    look
	hasFont bool
}

func (s cellStyle) textCell(runs ...textRun) Cell {
	var text markedText
	for _, run := range runs {
		if !run.hasFont {
			run.look.struck = s.struck
		}
		text.add(run.text, run.look)
	}
	value := strings.ReplaceAll(text.String(), "\r\n", "\n")
	return Cell{Text: s.format.showText(value), Value: value, Struck: text.hasStruck}
}

func (s cellStyle) numberCell(number float64) Cell { return s.mark(s.format.cell(number)) }

func (s cellStyle) boolCell(isTrue bool) Cell {
	if isTrue {
		return s.literalCell(BoolCell, "TRUE")
	}
	return s.literalCell(BoolCell, "FALSE")
}

func (s cellStyle) literalCell(kind CellKind, text string) Cell {
	return s.mark(Cell{Kind: kind, Text: text, Value: text})
}

func (s cellStyle) mark(cell Cell) Cell {
	if s.struck && cell.Text != "" {
		cell.Text = struckOut(cell.Text)
		cell.Struck = true
	}
	return cell
}
