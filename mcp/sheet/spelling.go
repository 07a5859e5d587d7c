package sheet

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
)

const (
	errDate      CellError = "It is not a calendar date with its year. Write it as 2027-01-15."
	errDateOrder CellError = "The day and the month could be either way round. Write it as 2027-01-15."
	errNumber    CellError = "It is not a number."
	errSign      CellError = "A sheet gives the value itself, not a step such as +2."
	errDecimal   CellError = "The column has both . and , as its decimal mark, so this could be either."
	errNegative  CellError = "Hours cannot be negative."
)

// spelling is how a column writes dates and numbers. It is learned from the unambiguous cells,
// and decides the ambiguous ones.
type spelling struct {
	dayFirst, monthFirst       bool
	decimalComma, decimalPoint bool
}

type patterns struct {
	yearLast, era, clock, ordinal, duration *regexp.Regexp
	// pointNumber has . as its decimal mark and , between thousands. commaNumber has them the other way round.
	pointNumber, commaNumber *regexp.Regexp
}

var spelled = sync.OnceValue(func() patterns {
	return patterns{
		yearLast:    regexp.MustCompile(`^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4})$`),
		era:         regexp.MustCompile(`^(令和|平成|R|H) ?(元|\d{1,2})([-/.年].*)$`),
		clock:       regexp.MustCompile(`(?i)(T|,? +)\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([AP]M)? ?(Z|[-+]\d\d:?\d\d)?$`),
		ordinal:     regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`),
		duration:    regexp.MustCompile(`^(\d{1,5})(?::|時間|h)([0-5]?\d)(?::00|分|m|min)?$`),
		pointNumber: regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[-+]?\d{1,2})?$`),
		commaNumber: regexp.MustCompile(`^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$`),
	}
})

func (c *Column) usualSpelling() spelling {
	if c.spelling != nil {
		return *c.spelling
	}
	c.spelling = &spelling{}
	for _, row := range c.table.Rows {
		cell := row.Cell(c)
		if cell.kind != extract.TextCell {
			continue
		}
		if first, second, _, found := yearLastDate(withoutClock(cell.value)); found {
			c.spelling.dayFirst = c.spelling.dayFirst || first > 12
			c.spelling.monthFirst = c.spelling.monthFirst || second > 12
		}
		digits := strings.TrimRightFunc(digitsOf(cell.value), func(r rune) bool { return r < '0' || r > '9' })
		withPoint, withComma := spelled().pointNumber.MatchString(digits), spelled().commaNumber.MatchString(digits)
		c.spelling.decimalPoint = c.spelling.decimalPoint || withPoint && !withComma
		c.spelling.decimalComma = c.spelling.decimalComma || withComma && !withPoint
	}
	return *c.spelling
}

// Day reads the cell as a date, and returns it as 2027-01-15. A time of day is dropped.
func (c Cell) Day() (string, error) {
	typed := withoutClock(c.value)
	if first, second, year, found := yearLastDate(typed); found {
		month, day, err := c.monthAndDay(first, second)
		if err != nil {
			return "", err
		}
		typed = fmt.Sprintf("%d-%d-%d", year, month, day)
	}
	if day, found := countedDay(typed); found {
		return day, nil
	}
	typed = withPlainMonth(withWesternYear(typed))
	// Nobody knows when a cell's "tomorrow" was written, so a date must be the same whatever today is.
	day, err := backlog.ParseDate(typed, dayZero)
	later, _ := backlog.ParseDate(typed, dayZero.AddDate(2, 0, 0))
	if err != nil || !day.Equal(later) {
		return "", errDate
	}
	return day.Format(time.DateOnly), nil
}

func withoutClock(typed string) string { return spelled().clock.ReplaceAllString(text.Tidy(typed), "") }

func yearLastDate(typed string) (first, second, year int, found bool) {
	parts := spelled().yearLast.FindStringSubmatch(typed)
	if parts == nil {
		return 0, 0, 0, false
	}
	first, _ = strconv.Atoi(parts[1])
	second, _ = strconv.Atoi(parts[3])
	year, _ = strconv.Atoi(parts[4])
	return first, second, year, true
}

func (c Cell) monthAndDay(first, second int) (month, day int, err error) {
	usual := c.Column.usualSpelling()
	switch {
	case first > 12:
		return second, first, nil
	case second > 12, first == second:
		return first, second, nil
	case usual.dayFirst == usual.monthFirst:
		return 0, 0, errDateOrder
	case usual.dayFirst:
		return second, first, nil
	}
	return first, second, nil
}

// countedDay reads a date that has lost its format, and shows as the number of days that a spreadsheet keeps.
func countedDay(typed string) (day string, found bool) {
	const year2000, year2100 = 36_526, 73_051
	days, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(days >= year2000 && days < year2100) {
		return "", false
	}
	return dayZero.AddDate(0, 0, int(days)).Format(time.DateOnly), true
}

var yearBeforeEra = map[string]int{"令和": 2018, "R": 2018, "平成": 1988, "H": 1988}

func withWesternYear(typed string) string {
	parts := spelled().era.FindStringSubmatch(typed)
	if parts == nil {
		return typed
	}
	year, _ := strconv.Atoi(strings.Replace(parts[2], "元", "1", 1))
	return strconv.Itoa(yearBeforeEra[parts[1]]+year) + parts[3]
}

// withPlainMonth respells "15-Jan-2027", "Jan. 15, 2027" and "Friday, January 15th 2027" as "15 Jan 2027".
func withPlainMonth(typed string) string {
	words := strings.FieldsFunc(spelled().ordinal.ReplaceAllString(typed, "$1"), func(r rune) bool {
		return strings.ContainsRune(" ,.-/", r)
	})
	if len(words) == 4 && isNameOf("Monday", words[0]) {
		words = words[1:]
	}
	switch {
	case len(words) != 3 || len(words[2]) != len("2027"):
		return typed
	case isNameOf("January", words[0]):
		return words[1] + " " + words[0][:3] + " " + words[2]
	case isNameOf("January", words[1]):
		return words[0] + " " + words[1][:3] + " " + words[2]
	}
	return typed
}

// isNameOf reports whether a word is a month or a weekday, whole or cut to three letters. layout is January or Monday.
func isNameOf(layout, word string) bool {
	_, notWhole := time.Parse(layout, word)
	_, notShort := time.Parse(layout[:3], strings.Replace(word, "Sept", "Sep", 1))
	return notWhole == nil || notShort == nil
}

// Number reads the cell as a number, with or without its unit. 25% is 25, as the person sees it.
func (c Cell) Number(units ...string) (float64, error) {
	switch c.kind {
	case extract.NumberCell:
		number, err := strconv.ParseFloat(c.value, 64)
		if err != nil {
			return 0, errNumber
		}
		if strings.HasSuffix(c.shown, "%") {
			number *= 100
		}
		return Number(number).number, nil
	case extract.TextCell:
		return c.typedNumber(units)
	default:
		return 0, errNumber
	}
}

func (c Cell) typedNumber(units []string) (float64, error) {
	digits := strings.TrimSuffix(digitsOf(c.value), "%")
	for _, unit := range units {
		digits = strings.TrimPrefix(strings.TrimSuffix(digits, text.Fold(unit)), text.Fold(unit))
	}
	if strings.HasPrefix(digits, "+") {
		return 0, errSign
	}
	withPoint, withComma := spelled().pointNumber.MatchString(digits), spelled().commaNumber.MatchString(digits)
	if withPoint && withComma && strings.ContainsAny(digits, ".,") {
		// 1,234 and 1.234 are read as in Japan, unless the column shows otherwise.
		usual := c.Column.usualSpelling()
		if usual.decimalComma && usual.decimalPoint {
			return 0, errDecimal
		}
		withPoint = !usual.decimalComma
	}
	switch {
	case withPoint:
		digits = strings.ReplaceAll(digits, ",", "")
	case withComma:
		digits = strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), ",", ".")
	default:
		return 0, errNumber
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsInf(number, 0) {
		return 0, errNumber
	}
	return number, nil
}

// digitsOf drops spaces and currency signs, and gives every way of writing a negative number a plain minus.
func digitsOf(typed string) string {
	digits := strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(`¥$€£円'`, r):
			return -1
		case strings.ContainsRune("−▲△", r):
			return '-'
		}
		return r
	}, text.Fold(typed))
	if strings.HasPrefix(digits, "(") && strings.HasSuffix(digits, ")") {
		return "-" + digits[1:len(digits)-1]
	}
	return digits
}

// Hours reads the cell as 1.5, "1.5h" or "1:30".
func (c Cell) Hours() (float64, error) {
	// A spreadsheet keeps 1:30 as a part of a day, so only what it shows tells the hours.
	if parts := spelled().duration.FindStringSubmatch(text.Fold(c.shown)); parts != nil {
		hours, _ := strconv.ParseFloat(parts[1], 64)
		minutes, _ := strconv.ParseFloat(parts[2], 64)
		return hours + minutes/60, nil
	}
	if strings.ContainsAny(c.shown, ":%") {
		return 0, errNumber
	}
	hours, err := c.Number("hours", "hour", "hrs", "hr", "h", "時間")
	if hours < 0 {
		return 0, errNegative
	}
	return math.Abs(hours), err
}
