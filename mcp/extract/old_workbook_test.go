package extract

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"unicode/utf16"
)

// oldRecord writes each int as two bytes, each string as it is, and anything else at its own size.
func oldRecord(kind uint16, fields ...any) []byte {
	var data bytes.Buffer
	for _, field := range fields {
		switch field := field.(type) {
		case int:
			_ = binary.Write(&data, binary.LittleEndian, uint16(field))
		case string:
			data.WriteString(field)
		default:
			_ = binary.Write(&data, binary.LittleEndian, field)
		}
	}
	header := binary.LittleEndian.AppendUint32(nil, uint32(data.Len())<<16|uint32(kind))
	return append(header, data.Bytes()...)
}

func wide(text string) []uint16 { return utf16.Encode([]rune(text)) }

func oldWorkbookStream() []byte {
	begin, end := oldRecord(recordBegin, 0x0600), oldRecord(recordEnd)
	head := func(sheetAt int) []byte {
		return slices.Concat(begin,
			oldRecord(recordFont, 200, 0, 0, 400, 0), oldRecord(recordFont, 200, 8, 0, 400, 0),
			oldRecord(recordStyle, 0, 0), oldRecord(recordStyle, 0, 14),
			oldRecord(recordSheet, uint32(sheetAt), "\x00\x00\x01\x01", wide("表")),
			// The text goes on in a second record, where its characters take one byte each.
			oldRecord(recordTexts, uint32(1), uint32(1), 7, "\x0D", 2, uint32(2), wide("上限は")),
			oldRecord(recordContinue, "\x001050", 3, 1, 5, 0, "xx"),
			end)
	}
	return slices.Concat(head(len(head(0))), begin,
		oldRecord(recordRow, 1, 0, 0, 0, 0, 0, 0x20),
		oldRecord(recordPackedNumbers, 1, 0, 1, uint32(46402<<2|2), 0, uint32(150<<2|3), 1),
		oldRecord(recordSharedText, 0, 0, 0, uint32(0)),
		oldRecord(recordFormula, 0, 1, 0, uint64(0xFFFF<<48)), oldRecord(recordFormulaText, 2, "\x00OK"),
		oldRecord(recordBoolOrError, 0, 2, 0, "\x2A\x01"),
		end)
}

func TestOldWorkbook(t *testing.T) {
	read := &reading{}
	err := read.readOldWorkbook(oldWorkbookStream())
	if err != nil || read.Sections[0].Label != "表" || string(read.bodies[0]) != "上限は~~10~~50,OK,#N/A\n[hidden row] 2027-01-15,1.5\n" {
		t.Errorf("got %+v, %q, %v", read.Sections, read.bodies, err)
	}
}
