package extract

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// People grey out what no longer holds, redden what changed, and draw schedules with fills alone.

// palette holds the colours that a workbook's styles name by number, as RRGGBB.
type palette struct{ theme, indexed []string }

func newPalette(theme, styles *node) palette {
	found := palette{indexed: excelize.IndexedColorMapping}
	for _, name := range []string{"lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"} {
		colour := theme.child("themeElements", "clrScheme", name)
		code := cmp.Or(colour.child("srgbClr").attribute("val"), colour.child("sysClr").attribute("lastClr"))
		found.theme = append(found.theme, code)
	}
	if own := styles.child("colors", "indexedColors").all("rgbColor"); own != nil {
		found.indexed = nil
		for _, colour := range own {
			found.indexed = append(found.indexed, colour.attribute("rgb"))
		}
	}
	return found
}

// name returns a colour in a word, or "" for none.
func (p palette) name(colour *node) string {
	const digits, firstSystemColour = 6, 64
	code := colour.attribute("rgb")
	switch {
	case colour.attribute("theme") != "":
		code = itemAt(p.theme, colour.number("theme"))
	case colour.attribute("indexed") != "" && colour.number("indexed") < firstSystemColour:
		code = itemAt(p.indexed, colour.number("indexed"))
	}
	rgb, err := strconv.ParseUint(code[max(len(code)-digits, 0):], 16, 32)
	if err != nil {
		return ""
	}
	hue, saturation, lightness := excelize.RGBToHSL(uint8(rgb>>16), uint8(rgb>>8), uint8(rgb))
	// A tint moves a colour towards white, or towards black if it is negative.
	tint, _ := strconv.ParseFloat(colour.attribute("tint"), 64)
	lightness = lightness*(1-math.Abs(tint)) + max(tint, 0)
	switch {
	case lightness > 0.98:
		return "white"
	case lightness < 0.1, saturation < 0.15 && lightness < 0.3:
		return "black"
	case saturation < 0.15:
		return "grey"
	}
	names := []string{"red", "orange", "yellow", "green", "blue", "purple", "pink", "red"}
	index, _ := slices.BinarySearch([]float64{15, 44, 70, 165, 255, 295, 345}, hue*360)
	return names[index]
}

// describe returns the words for a style's fill and for its text's colour. Each is "" if it is the usual one.
func (p palette) describe(fill, font *node) (ofFill, ofText string) {
	pattern := fill.child("patternFill")
	switch kind := pattern.attribute("patternType"); kind {
	case "", "none":
	case "solid":
		if name := p.name(pattern.child("fgColor")); name != "" && name != "white" {
			ofFill = name + " fill"
		}
	default:
		ofFill = "shaded"
	}
	if name := p.name(font.child("color")); name != "" && name != "black" && (name != "white" || ofFill == "") {
		ofText = name + " text"
	}
	return ofFill, ofText
}

// colouredAreas gathers the cells of each colour into rectangles, as the rows go by.
type colouredAreas struct {
	areas map[string][]*Merge
	// above has the rectangles that a row could extend, by their colour and columns.
	above map[colouredRun]*Merge
	// runs are those of the current row, and open has the last of each colour.
	runs []colouredRun
	open map[string]int
}

type colouredRun struct {
	colour      string
	first, last int
}

func newColouredAreas() *colouredAreas {
	return &colouredAreas{areas: map[string][]*Merge{}, above: map[colouredRun]*Merge{}, open: map[string]int{}}
}

func (c *colouredAreas) add(colour string, column int) {
	if colour == "" {
		return
	}
	if index, ok := c.open[colour]; ok && c.runs[index].last == column-1 {
		c.runs[index].last = column
		return
	}
	c.open[colour] = len(c.runs)
	c.runs = append(c.runs, colouredRun{colour: colour, first: column, last: column})
}

func (c *colouredAreas) endRow(row int) {
	for _, run := range c.runs {
		if area := c.above[run]; area != nil && area.LastRow == row-1 {
			area.LastRow = row
			continue
		}
		c.above[run] = &Merge{Row: row, Column: run.first, LastRow: row, LastColumn: run.last}
		c.areas[run.colour] = append(c.areas[run.colour], c.above[run])
	}
	c.runs = c.runs[:0]
	clear(c.open)
}

// lines has one for each colour, as in [red text: B2, A5:D7].
func (c *colouredAreas) lines() []string {
	var lines []string
	for _, colour := range slices.Sorted(maps.Keys(c.areas)) {
		var names []string
		for _, area := range c.areas[colour] {
			first, last := cellName(area.Row, area.Column), cellName(area.LastRow, area.LastColumn)
			if last != first {
				first += ":" + last
			}
			names = append(names, first)
		}
		lines = append(lines, tagged(colour, someOf(names)))
	}
	return lines
}
