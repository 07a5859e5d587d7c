package extract

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// workbook is an .xlsx while it is read. Excelize's own reader drops strike-outs and
// shapes, and reads a sheet that breaks off as complete, so the XML is read here.
type workbook struct {
	sheetWriter
	styles []cellStyle
	// conditionalStrikes tells which of the styles that rules apply strike a cell out.
	conditionalStrikes []bool
	// texts are the texts that cells name by number.
	texts [][]textRun
	// people has the names of those who commented, by id.
	people map[string]string
	// coloured is of the sheet that is being read.
	coloured *colouredAreas
}

func (f *officeFile) readWorkbook(main *part) error {
	root, err := main.parse(nil)
	if err != nil {
		return err
	}
	listed := root.child("sheets").all("sheet")
	var names []string
	for _, sheet := range listed {
		names = append(names, sheet.attribute("name"))
	}
	isWhole := f.job.Entry == ""
	isWanted, err := f.chooseSheets(names)
	if err != nil || f.job.Entry != "" {
		return err
	}
	book := &workbook{sheetWriter: sheetWriter{reading: f.reading}, people: map[string]string{}}
	if err := book.readStyles(main, root.child("workbookPr").is("date1904")); err != nil {
		return err
	}
	if err := book.readTexts(main.linked("sharedStrings")); err != nil {
		return err
	}
	for person := range main.linked("person").tree().each("person") {
		book.people[person.attribute("id")] = person.attribute("displayName")
	}
	for i, sheet := range listed {
		if !isWanted(names[i]) {
			continue
		}
		book.begin(names[i], strings.Contains(strings.ToLower(sheet.attribute("state")), "hidden"))
		// A sheet that only holds macros has no part.
		if id := sheet.reference("id"); id != "" {
			if err := book.readSheet(main.follow(id)); err != nil {
				return err
			}
		}
		book.end()
	}
	if isWhole {
		f.noteUnnamed()
	}
	return nil
}

func (b *workbook) readStyles(main *part, date1904 bool) error {
	styles := main.linked("styles")
	if styles == nil {
		return nil
	}
	// Old workbooks gather tens of thousands of named styles, which no cell needs.
	root, err := styles.parse(func(parent, _ *node) (bool, error) {
		return parent.name == "cellStyles" || parent.name == "cellStyleXfs", nil
	})
	formats := newNumberFormats()
	formats.date1904 = date1904
	for format := range root.child("numFmts").each("numFmt") {
		formats.codes[format.number("numFmtId")] = format.attribute("formatCode")
	}
	fonts := root.child("fonts").all("font")
	fills := root.child("fills").all("fill")
	colours := newPalette(main.linked("theme").tree(), root)
	for _, stored := range root.child("cellXfs").all("xf") {
		font := itemAt(fonts, stored.number("fontId"))
		style := cellStyle{format: formats.byID(stored.number("numFmtId")), struck: font.child("strike").isOn()}
		style.fill, style.textColour = colours.describe(itemAt(fills, stored.number("fillId")), font)
		b.styles = append(b.styles, style)
	}
	for _, style := range root.child("dxfs").all("dxf") {
		b.conditionalStrikes = append(b.conditionalStrikes, style.child("font", "strike").isOn())
	}
	return err
}

// itemAt returns the zero value for an index that a damaged file has made up.
func itemAt[T any](items []T, index int) (item T) {
	if index >= 0 && index < len(items) {
		return items[index]
	}
	return item
}

func (b *workbook) readTexts(texts *part) error {
	if texts == nil {
		return nil
	}
	_, err := texts.parse(func(_, element *node) (bool, error) {
		if element.name != "si" {
			return false, nil
		}
		b.texts = append(b.texts, textRuns(element))
		return true, nil
	})
	return err
}

// textRuns leaves out the furigana, which Excel stores with every Japanese word that was typed.
func textRuns(text *node) []textRun {
	var runs []textRun
	for _, element := range text.orEmpty().children {
		switch element.name {
		case "t":
			runs = append(runs, textRun{text: unescapeCell(element.text())})
		case "r":
			font := element.child("rPr")
			style := look{struck: font.child("strike").isOn(), raised: font.child("vertAlign").attribute("val") == "superscript"}
			runs = append(runs, textRun{text: unescapeCell(element.child("t").text()), look: style, hasFont: font != nil})
		}
	}
	return runs
}

// unescapeCell reads _x000D_, which is how a workbook stores a character that XML cannot.
func unescapeCell(text string) string {
	const escapeLength = len("_x000D_")
	if !strings.Contains(text, "_x") {
		return text
	}
	var units []uint16
	for text != "" {
		if len(text) >= escapeLength && strings.HasPrefix(text, "_x") && text[escapeLength-1] == '_' {
			if unit, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16); err == nil {
				units = append(units, uint16(unit))
				text = text[escapeLength:]
				continue
			}
		}
		plain, _, _ := strings.Cut(text[1:], "_")
		end := 1 + len(plain)
		units = append(units, utf16.Encode([]rune(text[:end]))...)
		text = text[end:]
	}
	return string(utf16.Decode(units))
}

func (b *workbook) readSheet(sheet *part) error {
	b.coloured = newColouredAreas()
	var number int
	root, err := sheet.parse(func(parent, element *node) (bool, error) {
		if parent.name != "sheetData" {
			return false, nil
		}
		number = cmp.Or(element.number("r"), number+1)
		row, err := b.row(element, number)
		if err != nil {
			return true, err
		}
		return true, b.addRow(row)
	})
	for merge := range root.child("mergeCells").each("mergeCell") {
		first, last, _ := strings.Cut(merge.attribute("ref"), ":")
		row, column := cellPlace(first)
		lastRow, lastColumn := cellPlace(last)
		b.addMerge(row, column, lastRow, lastColumn)
	}
	if err == nil && !b.job.AsCells {
		b.readObjects(sheet, root)
	}
	return err
}

func (b *workbook) row(element *node, number int) (Row, error) {
	row := Row{Number: number, Hidden: element.is("hidden") || element.attribute("ht") == "0"}
	var column int
	for stored := range element.each("c") {
		column++
		if name := stored.attribute("r"); name != "" {
			_, column = cellPlace(name)
		}
		style := itemAt(b.styles, stored.number("s"))
		b.coloured.add(style.fill, column)
		cell, err := b.cell(stored, style)
		if err != nil {
			return row, err
		}
		if cell.Value != "" {
			cell.Column = column
			row.Cells = append(row.Cells, cell)
			b.coloured.add(style.textColour, column)
		}
	}
	b.coloured.endRow(number)
	return row, nil
}

func (b *workbook) cell(stored *node, style cellStyle) (Cell, error) {
	kind, value := stored.attribute("t"), stored.child("v").text()
	// A formula whose result is an empty text has an empty value, and that is no fault.
	hasResult := value != "" || kind == "inlineStr" || kind == "str" && stored.child("v") != nil
	switch {
	case stored.child("f") != nil && !hasResult:
		b.note("Cells that start with = are formulas that were saved without their results.")
		return style.literalCell(ErrorCell, "="+stored.child("f").text()), nil
	case kind == "inlineStr":
		return style.textCell(textRuns(stored.child("is"))...), nil
	case value == "":
		return Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(b.texts) {
			return Cell{}, errMissingText
		}
		return style.textCell(b.texts[index]...), nil
	case kind == "b":
		return style.boolCell(value == "1" || value == "true"), nil
	case kind == "e" && stored.attribute("vm") != "":
		return style.literalCell(ErrorCell, "[picture or linked data]"), nil
	case kind == "e":
		return style.literalCell(ErrorCell, value), nil
	case kind == "d":
		date := strings.TrimSuffix(strings.TrimSuffix(value, "Z"), ".000")
		return style.literalCell(DateCell, strings.TrimSuffix(date, "T00:00:00")), nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if kind == "str" || err != nil {
		return style.textCell(textRun{text: unescapeCell(value)}), nil //nolint:nilerr // what is no number is text
	}
	return style.numberCell(number), nil
}

const errMissingText = unreadError("is damaged: a cell names a text that the workbook lacks")
