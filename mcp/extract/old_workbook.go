package extract

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// This file reads Excel 97-2003 workbooks, for which there is no well-kept library. Microsoft documents them as [MS-XLS].

const (
	recordFormula       = 0x0006
	recordEnd           = 0x000A
	recordNote          = 0x001C
	recordDate1904      = 0x0022
	recordPassword      = 0x002F
	recordFont          = 0x0031
	recordContinue      = 0x003C
	recordObject        = 0x005D
	recordColumns       = 0x007D
	recordSheet         = 0x0085
	recordPackedNumbers = 0x00BD
	recordStyle         = 0x00E0
	recordMerges        = 0x00E5
	recordDrawing       = 0x00EC
	recordTexts         = 0x00FC
	recordSharedText    = 0x00FD
	recordObjectText    = 0x01B6
	recordNumber        = 0x0203
	recordText          = 0x0204
	recordBoolOrError   = 0x0205
	recordFormulaText   = 0x0207
	recordRow           = 0x0208
	recordPackedNumber  = 0x027E
	recordFormat        = 0x041E
	recordBegin         = 0x0809
)

var errExcel95 = notRead("an Excel 95 workbook", "A copy saved as .xlsx can be")

var cellErrors = map[int]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
}

type oldWorkbook struct {
	sheetWriter
	formats *numberFormats
	fonts   []look
	styles  []cellStyle
	texts   [][]textRun
	listed  []oldSheetEntry
}

type oldSheetEntry struct {
	name     string
	offset   int
	isHidden bool
}

func (r *reading) readOldWorkbook(stream []byte) error {
	book := &oldWorkbook{sheetWriter: sheetWriter{reading: r}, formats: newNumberFormats()}
	if _, err := eachRecord(stream, book.takeGlobal); err != nil {
		return err
	}
	var names []string
	for _, sheet := range book.listed {
		names = append(names, sheet.name)
	}
	isWanted, err := r.chooseSheets(names)
	if err != nil {
		return err
	}
	// Sheets do not overlap, so together they are no longer than the stream.
	room := len(stream)
	for _, listed := range book.listed {
		if !isWanted(listed.name) {
			continue
		}
		book.begin(listed.name, listed.isHidden)
		sheet := &oldSheet{oldWorkbook: book, rows: map[int]*Row{}, notes: map[int]string{}}
		length, err := eachRecord(stream[min(listed.offset, len(stream)):], sheet.take)
		if err != nil {
			return damaged(err)
		}
		room -= length
		if room < 0 {
			return damaged(errors.New("its sheets overlap"))
		}
		for _, number := range slices.Sorted(maps.Keys(sheet.rows)) {
			if err := book.addRow(*sheet.rows[number]); err != nil {
				return damaged(err)
			}
		}
		book.end()
	}
	return nil
}

// eachRecord offers the records of the workbook's head or of one sheet, but not those of a chart inside it.
func eachRecord(stream []byte, take func(*record) error) (length int, err error) {
	rest := stream
	for depth := 0; ; {
		var next *record
		next, rest, err = nextRecord(rest)
		if err != nil {
			return 0, damaged(err)
		}
		if next.kind == recordBegin {
			depth++
		}
		if depth == 1 {
			if err := take(next); err != nil {
				return 0, err
			}
		}
		if next.kind == recordEnd {
			depth--
		}
		if depth <= 0 {
			return len(stream) - len(rest), nil
		}
	}
}

func (b *oldWorkbook) takeGlobal(r *record) error {
	switch r.kind {
	case recordBegin:
		const excel97 = 0x0600
		if r.uint16() != excel97 {
			return errExcel95
		}
	case recordPassword:
		return errPassword
	case recordDate1904:
		b.formats.date1904 = r.uint16() == 1
	case recordFont:
		const struckFlag, superscript, unusedIndex = 0x08, 1, 4
		if len(b.fonts) == unusedIndex {
			b.fonts = append(b.fonts, look{})
		}
		r.skip(2)
		flags := r.uint16()
		r.skip(4)
		b.fonts = append(b.fonts, look{struck: flags&struckFlag != 0, raised: r.uint16() == superscript})
	case recordFormat:
		id := r.uint16()
		b.formats.codes[id] = r.text(r.uint16())
	case recordStyle:
		font := itemAt(b.fonts, r.uint16())
		b.styles = append(b.styles, cellStyle{struck: font.struck, format: b.formats.byID(r.uint16())})
	case recordSheet:
		const macros = 6
		sheet := oldSheetEntry{offset: r.uint32(), isHidden: r.uint8()&3 != 0}
		kind := r.uint8()
		sheet.name = r.text(r.uint8())
		if kind != macros {
			b.listed = append(b.listed, sheet)
		}
	case recordTexts:
		r.skip(4)
		for count := r.uint32(); count > 0 && !r.isShort; count-- {
			b.texts = append(b.texts, b.sharedText(r))
		}
	}
	return nil
}

func (b *oldWorkbook) sharedText(r *record) []textRun {
	length, flags := r.uint16(), r.uint8()
	var fontCount, furiganaBytes int
	if flags&textHasFonts != 0 {
		fontCount = r.uint16()
	}
	if flags&textHasFurigana != 0 {
		furiganaBytes = r.uint32()
	}
	units := r.characters(length, flags)
	var changes []fontChange
	for len(changes) < fontCount && !r.isShort {
		changes = append(changes, fontChange{at: r.uint16(), font: r.uint16()})
	}
	r.skip(furiganaBytes)
	return splitRuns(units, changes, b.fonts)
}

// oldSheet gathers a sheet, whose records come in no useful order.
type oldSheet struct {
	*oldWorkbook
	rows map[int]*Row
	// pending is the cell of a formula whose text is in the next record.
	pending oldCell
	// object is the shape that the records are now describing.
	object struct{ row, column, kind, id int }
	// notes has the texts of notes by their object's id, until a later record gives their cells.
	notes map[int]string
}

type oldCell struct {
	row, column int
	style       cellStyle
}

func (s *oldSheet) row(number int) *Row {
	if s.rows[number] == nil {
		s.rows[number] = &Row{Number: number}
	}
	return s.rows[number]
}

func (s *oldSheet) put(place oldCell, cell Cell) {
	if cell.Value != "" {
		cell.Column = place.column
		row := s.row(place.row)
		row.Cells = append(row.Cells, cell)
	}
}

func (s *oldSheet) take(r *record) error {
	switch r.kind {
	case recordSharedText, recordText, recordNumber, recordPackedNumber, recordPackedNumbers, recordBoolOrError, recordFormula:
		return s.takeCell(r)
	case recordFormulaText:
		s.put(s.pending, s.pending.style.textCell(textRun{text: r.text(r.uint16())}))
	case recordRow:
		const hiddenFlag = 0x20
		row := s.row(r.uint16() + 1)
		r.skip(10)
		row.Hidden = r.uint16()&hiddenFlag != 0
	case recordColumns:
		first, last := r.uint16()+1, r.uint16()+1
		r.skip(4)
		if r.uint16()&1 != 0 {
			s.hideColumns(first, last)
		}
	case recordMerges:
		for count := r.uint16(); count > 0 && !r.isShort; count-- {
			row, lastRow, column, lastColumn := r.uint16()+1, r.uint16()+1, r.uint16()+1, r.uint16()+1
			s.addMerge(row, column, lastRow, lastColumn)
		}
	default:
		s.takeObject(r)
	}
	return nil
}

func (s *oldSheet) takeCell(r *record) error {
	place := oldCell{row: r.uint16() + 1, column: r.uint16() + 1, style: itemAt(s.styles, r.uint16())}
	switch r.kind {
	case recordSharedText:
		index := r.uint32()
		if index >= len(s.texts) {
			return errMissingText
		}
		s.put(place, place.style.textCell(s.texts[index]...))
	case recordText:
		s.put(place, place.style.textCell(textRun{text: r.text(r.uint16())}))
	case recordNumber:
		s.put(place, place.style.numberCell(math.Float64frombits(r.uint64())))
	case recordPackedNumber, recordPackedNumbers:
		for ; len(r.data) >= 4; place.column++ {
			s.put(place, place.style.numberCell(r.packedNumber()))
			place.style = itemAt(s.styles, r.uint16())
		}
	case recordBoolOrError:
		value, isError := r.uint8(), r.uint8() == 1
		s.put(place, boolOrError(place.style, value, isError))
	case recordFormula:
		// A result that is no number has its top two bytes set, and its kind in the lowest.
		const isText, isBool, isError = 0, 1, 2
		result := r.uint64()
		switch kind := result & 0xFF; {
		case result>>48 != 0xFFFF:
			s.put(place, place.style.numberCell(math.Float64frombits(result)))
		case kind == isText:
			s.pending = place
		case kind == isBool || kind == isError:
			s.put(place, boolOrError(place.style, int(result>>16&0xFF), kind == isError))
		}
	}
	return nil
}

func boolOrError(style cellStyle, value int, isError bool) Cell {
	if isError {
		return style.literalCell(ErrorCell, cellErrors[value])
	}
	return style.boolCell(value != 0)
}

// takeObject follows a shape through its three records: its place, its kind and its text.
func (s *oldSheet) takeObject(r *record) {
	const chart, picture, note = 0x05, 0x08, 0x19
	switch r.kind {
	case recordDrawing:
		s.takePlace(r.data)
	case recordObject:
		r.skip(4)
		s.object.kind, s.object.id = r.uint16(), r.uint16()
		if s.object.kind == chart || s.object.kind == picture {
			s.addObject(s.object.row, s.object.column, "[picture or chart]")
		}
		if s.object.kind != note {
			s.note("Pictures, charts and arrows in an .xls are not read. A copy saved as .xlsx has them.")
		}
		s.takePlace(bytes.Join(r.more, nil))
	case recordObjectText:
		r.skip(10)
		length := r.uint16()
		// The text is in the continuing records, and its fonts follow it.
		r.data = nil
		units := r.characters(length, 0)
		r.data = nil
		var changes []fontChange
		for at := 0; at < length && !r.isShort; r.skip(4) {
			at = r.uint16()
			changes = append(changes, fontChange{at: at, font: r.uint16()})
		}
		text := cellStyle{}.textCell(splitRuns(units, changes, s.fonts)...).Text
		if s.object.kind == note {
			s.notes[s.object.id] = text
		} else {
			s.addObject(s.object.row, s.object.column, tagged("shape", text))
		}
		s.takePlace(bytes.Join(r.more, nil))
	case recordNote:
		row, column := r.uint16()+1, r.uint16()+1
		r.skip(2)
		s.addObject(row, column, tagged("note", s.notes[r.uint16()]))
	}
}

// takePlace finds the next shape's top left cell in drawing data. In a large drawing, that continues other records.
func (s *oldSheet) takePlace(drawing []byte) {
	const anchorHeader, anchorBytes = "\x00\x00\x10\xF0\x12\x00\x00\x00", 18
	_, anchor, _ := bytes.Cut(drawing, []byte(anchorHeader))
	if len(anchor) >= anchorBytes {
		s.object.column = int(binary.LittleEndian.Uint16(anchor[2:])) + 1
		s.object.row = int(binary.LittleEndian.Uint16(anchor[6:])) + 1
	}
}
