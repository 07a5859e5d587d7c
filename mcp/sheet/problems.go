package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
)

const (
	mostReasons   = 100
	mostPlaces    = 200
	longestReason = 600
	longestQuote  = 40
)

// Problems gathers all that is wrong with a table, so that it is mended in one go.
type Problems struct {
	// Private keeps the file's content out of the message: no value, no header, and no reason that is not a Fault.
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
	fault, isFault := errors.AsType[Fault](err)
	reason := text.Shorten(err.Error(), longestReason)
	switch {
	case p.Private && isFault:
		reason = string(fault)
	case p.Private:
		reason = "It cannot be used."
	case isFault && cell.Line() != "":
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
	var lines []string
	unnamed := len(p.all)
	for _, same := range groups[:min(len(groups), mostReasons)] {
		named := rows[same][:min(len(rows[same]), mostPlaces)]
		unnamed -= len(named)
		lines = append(lines, p.place(named, same.column)+": "+same.reason)
	}
	if unnamed > 0 {
		lines = append(lines, fmt.Sprintf("There are %d more problems.", unnamed))
	}
	return strings.Join(lines, "\n")
}

func (p *Problems) place(rows []int, column *Column) string {
	numbers := make([]string, len(rows))
	for i, row := range rows {
		numbers[i] = fmt.Sprint("row ", row)
	}
	place := strings.Join(numbers, ", ")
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
