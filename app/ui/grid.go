//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Grid shows rows of text under a heading row that stays. It scrolls both ways, and builds only what is in sight.
// Every row must have a cell for each column.
func Grid(columns []string, rows [][]string) Object {
	const padding = 8
	newCell := func(text *Text) Object { return Pad(4, padding, text.OneLine()) }
	setCell := func(cell Object, text string) { cell.(*fyne.Container).Objects[0].(*Text).Set(text) }
	table := widget.NewTable(
		func() (int, int) { return len(rows), len(columns) },
		func() Object { return newCell(Body("")) },
		func(id widget.TableCellID, cell Object) { setCell(cell, rows[id.Row][id.Col]) })
	table.ShowHeaderRow = true
	table.CreateHeader = func() Object { return newCell(Strong("")) }
	table.UpdateHeader = func(id widget.TableCellID, cell Object) {
		if id.Col >= 0 {
			setCell(cell, columns[id.Col])
		}
	}
	for index, name := range columns {
		table.SetColumnWidth(index, columnWidth(name, rows, index)+2*padding+2)
	}
	return table
}

// columnWidth goes by the first rows, since measuring text is slow.
func columnWidth(name string, rows [][]string, index int) float32 {
	const sampled, widest, longestMeasured = 30, 300, 200
	width := font{bodySize, fyne.TextStyle{Bold: true}}.width(name)
	for _, row := range rows[:min(len(rows), sampled)] {
		if len(row[index]) > longestMeasured {
			return widest
		}
		width = max(width, font{size: bodySize}.width(row[index]))
	}
	return ceil(min(width, widest))
}
