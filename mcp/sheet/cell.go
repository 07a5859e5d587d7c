package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
)

// Cell is a cell of a table. What it means depends on the field that it is for.
type Cell struct {
	Row    int
	Column *Column

	kind         extract.CellKind
	shown, value string
	struck       bool
}

// CellError is a reason why a cell cannot be used. It holds nothing of the file's content.
type CellError string

func (e CellError) Error() string { return string(e) }

const (
	errStruck   CellError = "It is struck out. Delete it, or remove the line."
	errNoValue  CellError = "It holds an error, or a formula that was saved without its result."
	errCut      CellError = "It holds only the start of a text that was too long for a cell."
	errLongList CellError = "It is too long for a list of names."
	errRounded  CellError = "It is a long number that the spreadsheet has rounded. Format the cell as text and type it again."
)

// IsEmpty reports whether the cell has nothing in it.
func (c Cell) IsEmpty() bool { return c.value == "" && c.kind != extract.ErrorCell }

// IsStruck reports whether any of the cell is struck out.
func (c Cell) IsStruck() bool { return c.struck }

// IsDash reports whether the cell holds only what people put for "no date", "no number" or "nobody".
func (c Cell) IsDash() bool {
	return c.kind == extract.TextCell && slices.Contains(dashes, text.Fold(c.value))
}

var dashes = []string{"-", "--", "ー", "−", "‐", "–", "—", "―", "n/a"}

// Check fails for a cell that no field can take.
func (c Cell) Check() error {
	switch {
	case c.struck:
		return errStruck
	case c.kind == extract.ErrorCell, slices.Contains(errorValues, c.value):
		return errNoValue
	case strings.HasSuffix(c.value, cutMark):
		return errCut
	case c.kind == extract.TextCell && isRoundedNumber(c.value):
		return errRounded
	}
	return nil
}

// errorValues are how a spreadsheet's errors arrive in CSV.
var errorValues = []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}

// isRoundedNumber is true of 4.90123E+12, which is what Excel saves in CSV for a long code.
func isRoundedNumber(value string) bool {
	digits, exponent, found := strings.Cut(value, "E+")
	isLong := len(exponent) == 2 && exponent >= "11"
	return found && isLong && strings.Contains(digits, ".") && strings.Trim(digits+exponent, "0123456789.") == ""
}

// Text returns what the person sees in the cell, for a field of several lines.
func (c Cell) Text() string {
	content := c.content()
	// Backlog's export spells a line break as \n.
	if content != "" && c.Column.table.FromBacklog && !strings.Contains(content, "\n") {
		return strings.ReplaceAll(content, `\n`, "\n")
	}
	return content
}

// Line returns the text for a field of one line. A break that only made it fit the cell becomes a space.
func (c Cell) Line() string {
	lines := strings.FieldsFunc(c.content(), func(r rune) bool { return r == '\n' })
	return strings.TrimFunc(strings.Join(lines, " "), isPadding)
}

func (c Cell) content() string {
	switch {
	case c.kind != extract.TextCell || c.value == "":
		return c.shown
	case c.Column.table.isOurWorkbook:
		return withLineFeeds(c.value)
	}
	content := withLineFeeds(c.value)
	// Some CSV files have a space after each comma. In a text of several lines it may be an indent.
	if !strings.Contains(content, "\n") {
		content = strings.Trim(content, " ")
	}
	return withoutFormulaGuard(content)
}

// Shows reports whether the cell says no more than a value, as far as a file can carry that.
// CSV in Shift_JIS has a ? for each character that it lacks, and Backlog's export cannot tell \n from a line break.
func (c Cell) Shows(value Value) bool {
	own, other := composed(c.Text()), composed(withLineFeeds(value.text))
	if c.kind == extract.NumberCell || c.kind == extract.DateCell {
		return own == other || value.kind != textValue && c.value == contentOf(value) && !strings.ContainsAny(own, "%:")
	}
	if c.Column.table.FromBacklog {
		own = strings.ReplaceAll(own, `\n`, "\n")
		other = strings.ReplaceAll(other, `\n`, "\n")
	}
	return slices.EqualFunc([]rune(strings.TrimSpace(own)), []rune(strings.TrimSpace(other)), func(a, b rune) bool {
		return a == b || a == '?' && b >= utf8.RuneSelf
	})
}

const listSeparators = ",，、､;；\n"

// List splits the cell into names. isName tells a name that has a separator in it from two names.
func (c Cell) List(isName func(string) bool) ([]string, error) {
	const longestList = 10_000
	if len(c.value) > longestList {
		return nil, errLongList
	}
	var names []string
	for rest := c.Text(); rest != ""; {
		end := endOfName(rest, isName)
		if name := strings.TrimFunc(rest[:end], isPadding); name != "" {
			names = append(names, name)
		}
		_, size := utf8.DecodeRuneInString(rest[end:])
		rest = rest[end+size:]
	}
	return names, nil
}

// endOfName returns the end of the longest known name that list starts with, or else of its first part.
func endOfName(list string, isName func(string) bool) int {
	const mostParts = 6
	// Free text comes last, and may have anything in it.
	if start := strings.TrimSpace(list); strings.HasPrefix(start, record.OtherPrefix) {
		return len(list)
	}
	var ends []int
	for i, r := range list + "," {
		if strings.ContainsRune(listSeparators, r) {
			ends = append(ends, i)
		}
		if len(ends) == mostParts {
			break
		}
	}
	for _, end := range slices.Backward(ends[1:]) {
		if isName(strings.TrimSpace(list[:end])) {
			return end
		}
	}
	return ends[0]
}
