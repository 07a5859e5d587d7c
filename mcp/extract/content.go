// Package extract turns a file's bytes into text, rows and pictures. It knows nothing of Backlog.
//
// A Decoder does the work in a child process, so a bad or huge file costs one error.
// decoder.go is the parent's side, and reading.go is where the child starts.
package extract

import "image"

// MaxBytes is the largest file that is read. Backlog takes attachments of half that.
const MaxBytes = 100 << 20

// Request says what is wanted of a file.
type Request struct {
	// Name helps only where the bytes leave the kind of file open.
	Name string
	// Encoding says that the file is text in that encoding.
	Encoding string
	// Entry is a file inside this one, or a sheet. Slashes lead further in, as in "a.docx/image1.png".
	Entry string
	// Page asks for one page or slide as a picture. It counts from 1.
	Page int
	// Inside adds the text of the files in an archive or a mail.
	Inside bool
	// Original adds the entry's own bytes.
	Original bool
	// FromPage continues a PDF at an earlier Content's NextPage.
	FromPage int
	// Enough lets a PDF stop at the page that brings its text to so many bytes.
	Enough int
}

// Content describes what was read. The bytes of its sections come separately.
type Content struct {
	// Name and Size are the entry's, if one was asked for.
	Name     string
	Size     int64
	MIMEType string
	// Encoding is set for a text file.
	Encoding string
	// Pages counts pages or slides, and Page is the one that is shown alone.
	Pages, Page int
	// NextPage is the first page of a PDF that has not been read, or 0.
	NextPage int
	// Pixels is a picture's own size.
	Pixels   image.Point
	Sections []Section
	// HasEntries is set if the text names files that Request.Entry can open.
	HasEntries bool
	// HoldsFiles is set for an archive or a mail, whose entries Request.Inside can add.
	HoldsFiles bool
	// Notes are sentences about what is left out or uncertain.
	Notes []string
	// Unread says why there is no content, as in "is protected by a password".
	Unread string
}

// SectionKind tells what a section's bytes are.
type SectionKind int

const (
	// Lines is text with LF line ends.
	Lines SectionKind = iota
	// PageLines is a PDF's page, where a line may end in the middle of a word.
	PageLines
	// SheetRows is CSV, whose record n is row n.
	SheetRows
	// SheetObjects is a line for each shape, note or link of the sheet before it.
	SheetObjects
	// Picture is an encoded image. A very tall one takes several sections.
	Picture
	// Original is an entry as it was stored.
	Original
)

// Section is one stretch of a file's content.
type Section struct {
	Kind SectionKind
	// Label is a sheet's name, or a place such as "page 3".
	Label string
	// Length is in bytes. Each section starts where the one before it ends.
	Length int64

	// MIMEType is a picture's.
	MIMEType string

	// These are a sheet's. Rows also counts the lines of SheetObjects.
	Hidden        bool
	HiddenColumns string
	Rows          int
}

// Sheet is a worksheet, or all of a CSV file.
type Sheet struct {
	Name   string
	Hidden bool
	// Rows holds only the rows with something in them, in order.
	Rows []Row
	// Merges are the merged cells. Only the first cell of each has the value.
	Merges []Merge `json:",omitempty"`
}

// Merge is a block of cells that shows as one.
type Merge struct{ Row, Column, LastRow, LastColumn int }

// Row is a row of a sheet. Number counts from 1, as a spreadsheet shows it.
type Row struct {
	Number int
	Hidden bool `json:",omitempty"`
	// Cells holds only the filled cells, in order.
	Cells []Cell
}

// CellKind tells how a cell's Value is written.
type CellKind int

const (
	// TextCell is text. Every cell of a CSV file is one.
	TextCell CellKind = iota
	// NumberCell has no grouping, unit or exponent: 25% is 0.25.
	NumberCell
	// DateCell is 2027-01-15, 2027-01-15T09:30:00 or, for a time of day, 09:30:00.
	DateCell
	// BoolCell is TRUE or FALSE.
	BoolCell
	// ErrorCell has no usable value: it is an error such as #N/A, or a formula that was saved without its result.
	ErrorCell
)

// Cell is a filled cell. Column counts from 1.
type Cell struct {
	Column int
	Kind   CellKind `json:",omitempty"`
	// Text is what the spreadsheet shows, and Value is the same without its number format.
	Text, Value string
	// Struck is set if any of it is struck out. That part of Text, and of a text's Value, is between ~~ marks.
	Struck bool `json:",omitempty"`
}
