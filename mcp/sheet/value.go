// Package sheet writes tables as .xlsx or CSV, and reads the tables that people
// keep in spreadsheets. It sends no request and opens no file.
package sheet

import (
	"math"
	"strconv"
	"strings"
	"time"
)

type valueKind int

const (
	textValue valueKind = iota
	numberValue
	dayValue
	momentValue
)

const momentLayout = "2006-01-02 15:04"

// Value is what a cell is to hold. The zero Value is an empty cell.
type Value struct {
	kind valueKind
	text string
	// number is a number, or a date as a spreadsheet counts it.
	number float64
	link   string
}

// Text returns a value that stays text, whatever it looks like.
func Text(text string) Value { return Value{text: text} }

// Link returns text that leads to an address.
func Link(text, address string) Value { return Value{text: text, link: address} }

// List returns several names in one cell.
func List(names []string) Value { return Text(strings.Join(names, ", ")) }

// Number returns a number with the 15 digits that a spreadsheet keeps.
func Number(number float64) Value {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return Text(strconv.FormatFloat(number, 'f', -1, 64))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return Value{kind: numberValue, text: strconv.FormatFloat(rounded, 'f', -1, 64), number: rounded}
}

// Integer returns a whole number, as text if a spreadsheet would round it.
func Integer(number int64) Value {
	if number <= -1e15 || number >= 1e15 {
		return Text(strconv.FormatInt(number, 10))
	}
	return Number(float64(number))
}

// dayZero is where a spreadsheet's count of days starts.
var dayZero = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

const secondsInDay = 24 * 60 * 60

// Date returns "2027-01-15" or "2027-01-15 09:30" as a real date. Anything else stays text.
func Date(text string) Value {
	kind, layout := dayValue, time.DateOnly
	if len(text) == len(momentLayout) {
		kind, layout = momentValue, momentLayout
	}
	if len(text) != len(layout) {
		return Text(text)
	}
	moment, err := time.Parse(layout, text)
	// Spreadsheets disagree about the dates of 1900, and have none before it.
	if err != nil || moment.Year() <= 1900 {
		return Text(text)
	}
	return Value{kind: kind, text: text, number: float64(moment.Unix()-dayZero.Unix()) / secondsInDay}
}

// String returns the value as CSV spells it.
func (v Value) String() string { return v.text }
