package extract

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
)

// separatorLine is how a file tells Excel its separator. Excel does not show it as a row.
var separatorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?\n`) })

// readSeparatedText reads CSV and its relatives as one sheet.
func (r *reading) readSeparatedText(data []byte) error {
	text, _, err := r.decodeText(data, r.job.Encoding)
	if err != nil {
		return err
	}
	if at := bytes.Index(text, []byte("\uFFFD")); at >= 0 {
		return fmt.Errorf("has a character on line %d that is not valid in its encoding. Save it as UTF-8", lineAt(text, at))
	}
	separator := likeliestSeparator(text)
	if declared := separatorLine().FindSubmatch(text); declared != nil {
		separator = rune(declared[1][0])
		text = text[len(declared[0]):]
	}
	rows, err := splitRows(text, separator, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// A quote in the middle of a cell, as in 5" disk, is just a character.
		rows, err = splitRowsLoosely(text, separator)
	}
	if problem, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("has a quote on line %d that does not close at the end of its cell", problem.StartLine)
	}
	r.sheets = []Sheet{{Rows: rows}}
	return err
}

func lineAt(text []byte, offset int) int { return bytes.Count(text[:offset], []byte("\n")) + 1 }

func newCSVReader(text []byte, separator rune, lazyQuotes bool) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lazyQuotes
	reader.ReuseRecord = true
	return reader
}

// likeliestSeparator is the one that gives the most rows of one width, and then the widest.
func likeliestSeparator(text []byte) rune {
	const sampleRows = 100
	best, bestRows, bestWidth := ',', 0, 0
	for _, separator := range "\t,;|" {
		reader := newCSVReader(text, separator, true)
		rowsOfWidth := map[int]int{}
		for range sampleRows {
			record, err := reader.Read()
			if err != nil {
				break
			}
			width := len(record)
			rowsOfWidth[width]++
			rows := rowsOfWidth[width]
			if width > 1 && (rows > bestRows || rows == bestRows && width > bestWidth) {
				best, bestRows, bestWidth = separator, rows, width
			}
		}
	}
	return best
}

// splitRowsLoosely adds a last row of its own, to notice a quote that swallows the rest of the file.
func splitRowsLoosely(text []byte, separator rune) ([]Row, error) {
	const lastRow = "\x00"
	rows, err := splitRows(append(text, "\n"+lastRow...), separator, true)
	if err != nil {
		return nil, err
	}
	if last := rows[len(rows)-1]; last.Cells[0].Text != lastRow {
		return nil, fmt.Errorf("has a quote in row %d that does not close at the end of its cell", last.Number)
	}
	return rows[:len(rows)-1], nil
}

func splitRows(text []byte, separator rune, lazyQuotes bool) ([]Row, error) {
	reader := newCSVReader(text, separator, lazyQuotes)
	var rows []Row
	// A break inside a cell starts a new line, but no new row.
	var breaksInCells, cells int
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		row := Row{Number: line - breaksInCells}
		for i, field := range record {
			breaksInCells += strings.Count(field, "\n")
			if field != "" {
				row.Cells = append(row.Cells, Cell{Column: i + 1, Text: field, Value: field})
			}
		}
		cells += len(row.Cells)
		if cells > maxCells {
			return nil, tooLarge("%d filled cells", maxCells)
		}
		if len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
}
