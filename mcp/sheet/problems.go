package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
)

const (
	// Past roomForReasons bytes, cells are named without their reasons.
	roomForReasons = 12_000
	longestReason  = 600
	longestQuote   = 40
)

// Problems gathers all that is wrong with a table, so that it is mended in one go.
type Problems struct {
	// Private keeps the file's content out of the message: no value, no header, and no reason that is not a CellError.
	Private bool
	all     []problem
}

type problem struct {
	row    int
	column *Column
	reason string
}

// Add notes a cell's error, if there is one. A cell without a column stands for its whole row.
func (p *Problems) Add(cell Cell, err error) {
	if err == nil {
		return
	}
	cellError, isCellError := errors.AsType[CellError](err)
	reason := text.Shorten(err.Error(), longestReason)
	switch {
	case p.Private && isCellError:
		reason = string(cellError)
	case p.Private:
		reason = "It cannot be used."
	case isCellError && cell.Line() != "":
		reason = fmt.Sprintf("%q: %s", text.Shorten(cell.Line(), longestQuote), reason)
	}
	p.all = append(p.all, problem{row: cell.Row, column: cell.Column, reason: reason})
}

// Count returns how many problems there are so far.
func (p *Problems) Count() int { return len(p.all) }

// String names each problem by row and column, on one line for each column and reason.
func (p *Problems) String() string {
	type group struct {
		column *Column
		reason string
	}
	slices.SortStableFunc(p.all, func(a, b problem) int {
		return cmp.Or(a.row-b.row, numberOf(a.column)-numberOf(b.column))
	})
	var groups []group
	rows := map[group][]int{}
	for _, each := range p.all {
		same := group{each.column, each.reason}
		if rows[same] == nil {
			groups = append(groups, same)
		}
		rows[same] = append(rows[same], each.row)
	}
	var message strings.Builder
	var columns []*Column
	unexplained := map[*Column][]int{}
	for _, same := range groups {
		if message.Len() < roomForReasons {
			fmt.Fprintf(&message, "%s: %s\n", p.place(rows[same], same.column), same.reason)
			continue
		}
		if unexplained[same.column] == nil {
			columns = append(columns, same.column)
		}
		unexplained[same.column] = append(unexplained[same.column], rows[same]...)
	}
	for _, column := range columns {
		slices.Sort(unexplained[column])
		fmt.Fprintf(&message, "%s: These are wrong too.\n", p.place(unexplained[column], column))
	}
	return strings.TrimSuffix(message.String(), "\n")
}

func (p *Problems) place(rows []int, column *Column) string {
	place := Rows(rows)
	if column == nil {
		return place
	}
	place += fmt.Sprintf(", column %d (%s", column.Number, ColumnName(column.Number))
	if !p.Private && column.Header != "" {
		place += ", " + text.Shorten(column.Header, longestQuote)
	}
	return place + ")"
}

func numberOf(column *Column) int {
	if column == nil {
		return 0
	}
	return column.Number
}

// Rows words a sorted list of row numbers, as "row 2, row 5" or, if it is long, as "rows 2, 5-40".
func Rows(numbers []int) string {
	const fewRows, mostRuns = 20, 500
	if len(numbers) <= fewRows {
		return strings.Join(slice.Map(numbers, func(number int) string { return fmt.Sprint("row ", number) }), ", ")
	}
	var runs []string
	for len(numbers) > 0 && len(runs) < mostRuns {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		run := fmt.Sprint(numbers[0])
		if length > 1 {
			run += fmt.Sprint("-", numbers[length-1])
		}
		runs = append(runs, run)
		numbers = numbers[length:]
	}
	if len(numbers) > 0 {
		runs = append(runs, fmt.Sprintf("and %d more", len(numbers)))
	}
	return "rows " + strings.Join(runs, ", ")
}
