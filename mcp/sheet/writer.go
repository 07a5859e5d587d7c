package sheet

import (
	"io"
	"path"
	"strings"

	"backlog-mcp/backlog/text"
)

// MaxRows is how many rows fit under the header of a worksheet.
const MaxRows = 1<<20 - 1

// Format is a kind of file that can be written, named by its extension.
type Format string

// The formats.
const (
	Workbook Format = ".xlsx"
	CSV      Format = ".csv"
)

// FormatOf returns the format that a file name asks for.
func FormatOf(name string) (format Format, found bool) {
	format = Format(strings.ToLower(path.Ext(text.Tidy(name))))
	return format, format == Workbook || format == CSV
}

// Origin says where the rows of a file came from.
type Origin struct {
	Space    string  `json:"space"`
	Projects []int64 `json:"projects"`
}

// Writer writes a table one row at a time.
type Writer interface {
	// Add writes a row, which has a value for each header.
	Add(row []Value) error
	// Finish ends the file, and returns what could not be written as it was given.
	Finish(origin Origin) (notes []string, err error)
}

// NewWriter starts a table. title names its worksheet, and must be fit for that.
func NewWriter(out io.Writer, format Format, title string, headers []string) Writer {
	if format == CSV {
		return newCSVWriter(out, headers)
	}
	return newWorkbookWriter(out, title, headers)
}
