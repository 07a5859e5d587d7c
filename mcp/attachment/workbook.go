package attachment

import (
	"bytes"
	"context"
	"encoding/csv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	// maxUnpacked caps both a workbook's parts and the rows that they yield,
	// which can be far more: a cell may name a long text that is stored once.
	maxUnpacked = 200 << 20
)

// Sheet is a worksheet as Excel shows it. Row n is Rows[n-1], a CSV record with its line end.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   []string
}

func readWorkbook(ctx context.Context, data []byte) (sheets []Sheet, err error) {
	if err := checkArchive(ctx, data); err != nil {
		return nil, err
	}
	// Equal limits keep the library from writing parts to the temporary folder.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked,
		ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameJaJP,
	})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	reader := sheetReader{book: book, room: maxUnpacked}
	for _, name := range book.GetSheetList() {
		sheet, err := reader.read(ctx, name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

// rowOverhead is the memory that even an empty row takes.
const rowOverhead = 16

type sheetReader struct {
	book *excelize.File
	room int
}

func (r *sheetReader) read(ctx context.Context, name string) (sheet Sheet, err error) {
	visible, _ := r.book.GetSheetVisible(name) // a bad name fails below too
	sheet = Sheet{Name: name, Hidden: !visible}
	rows, err := r.book.Rows(name)
	if err != nil {
		return sheet, damaged(err)
	}
	defer rows.Close()
	var record bytes.Buffer
	writer, lastFilled := csv.NewWriter(&record), 0
	for rows.Next() {
		if ctx.Err() != nil {
			return sheet, ctx.Err()
		}
		cells, err := rows.Columns()
		if err != nil {
			return sheet, damaged(err)
		}
		r.room -= rowOverhead
		for _, cell := range cells {
			r.room -= len(cell) + 1
		}
		if r.room < 0 {
			return sheet, tooLarge("%d MB of rows", maxUnpacked>>20)
		}
		record.Reset()
		if err := writer.WriteAll([][]string{cells}); err != nil {
			return sheet, err
		}
		if sheet.Rows = append(sheet.Rows, record.String()); strings.Trim(record.String(), ",\n") != "" {
			lastFilled = len(sheet.Rows)
		}
	}
	if err := rows.Error(); err != nil {
		return sheet, damaged(err)
	}
	sheet.Rows = sheet.Rows[:lastFilled]
	return sheet, nil
}
