package sheet

import (
	"strings"

	"golang.org/x/text/width"
)

// Widths are in digits, and the height is in points.
const (
	narrowestColumn = 8
	widestColumn    = 60
	filterButton    = 4
	cellPadding     = 2
	lineHeight      = 18
	// tallestRow is in lines. It keeps one description from filling the screen.
	tallestRow = 6
)

// columnLook has the style that the column's empty cells take, so that what is typed there is of the right kind.
type columnLook struct{ width, style int }

func chooseLooks(headers []string, sample [][]Value) []columnLook {
	looks := make([]columnLook, len(headers))
	for i, header := range headers {
		look := columnLook{width: max(narrowestColumn, displayWidth(header)+filterButton), style: plainStyle}
		for _, row := range sample {
			if row[i].text != "" {
				look.style = styleOf[row[i].kind]
			}
			for line := range strings.Lines(row[i].text) {
				look.width = max(look.width, displayWidth(line)+cellPadding)
			}
		}
		look.width = min(look.width, widestColumn)
		looks[i] = look
	}
	return looks
}

// linesIn estimates how many lines a row takes. It stops counting past tallestRow.
func linesIn(row []Value, columns []columnLook) int {
	most := 1
	for i, value := range row {
		room := columns[i].width - cellPadding
		if len(value.text) <= room && !strings.Contains(value.text, "\n") {
			continue
		}
		lines := 0
		for line := range strings.Lines(value.text) {
			lines += max(1, (displayWidth(line)+room-1)/room)
			if lines > tallestRow {
				return lines
			}
		}
		most = max(most, lines)
	}
	return most
}

func displayWidth(line string) int {
	total := 0
	for _, r := range line {
		switch width.LookupRune(r).Kind() {
		case width.EastAsianWide, width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}
