package extract

import (
	"encoding/binary"
	"io"
	"math"
	"unicode/utf16"
)

// record is one record of an .xls, which is read from front to back. Reading past its end gives zeros.
type record struct {
	kind int
	data []byte
	// more holds the records that continue a long one.
	more [][]byte
	// isShort is set once something was read past the end.
	isShort bool
}

// nextRecord cuts the first record off a stream.
func nextRecord(stream []byte) (first *record, rest []byte, err error) {
	const headerBytes = 4
	for len(stream) >= headerBytes {
		kind := int(binary.LittleEndian.Uint16(stream))
		end := headerBytes + int(binary.LittleEndian.Uint16(stream[2:]))
		if first != nil && kind != recordContinue || end > len(stream) {
			break
		}
		if first == nil {
			first = &record{kind: kind, data: stream[headerBytes:end]}
		} else {
			first.more = append(first.more, stream[headerBytes:end])
		}
		stream = stream[end:]
	}
	if first == nil {
		return nil, nil, io.ErrUnexpectedEOF
	}
	return first, stream, nil
}

// advance moves on to the next continuing record if this one is used up, and reports whether it did.
func (r *record) advance() bool {
	if len(r.data) > 0 || len(r.more) == 0 {
		return false
	}
	r.data, r.more = r.more[0], r.more[1:]
	return true
}

func (r *record) uint8() int {
	r.advance()
	if len(r.data) == 0 {
		r.isShort = true
		return 0
	}
	value := r.data[0]
	r.data = r.data[1:]
	return int(value)
}

func (r *record) uint16() int { return r.uint8() | r.uint8()<<8 }
func (r *record) uint32() int { return r.uint16() | r.uint16()<<16 }

func (r *record) uint64() uint64 { return uint64(r.uint32()) | uint64(r.uint32())<<32 }

func (r *record) skip(count int) {
	for ; count > 0 && !r.isShort; count-- {
		r.uint8()
	}
}

// packedNumber reads the four-byte form of a number: an integer or the top of a float, perhaps in hundredths.
func (r *record) packedNumber() float64 {
	packed := uint32(r.uint32())
	number := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&2 != 0 {
		number = float64(int32(packed) >> 2)
	}
	if packed&1 != 0 {
		number /= 100
	}
	return number
}

// The flags before a text's characters.
const (
	textIsWide      = 0x01
	textHasFurigana = 0x04
	textHasFonts    = 0x08
)

// characters reads a text's characters. Each continuing record says anew whether they take two bytes.
func (r *record) characters(count, flags int) []uint16 {
	var units []uint16
	for len(units) < count && !r.isShort {
		if r.advance() {
			flags = r.uint8()
		}
		if flags&textIsWide != 0 {
			units = append(units, uint16(r.uint16()))
		} else {
			units = append(units, uint16(r.uint8()))
		}
	}
	return units
}

// text reads a text without fonts, whose length has been read already.
func (r *record) text(count int) string {
	if count == 0 {
		return ""
	}
	flags := r.uint8()
	return string(utf16.Decode(r.characters(count, flags)))
}

// fontChange is where a font starts inside a text.
type fontChange struct{ at, font int }

// splitRuns cuts a text where its font changes.
func splitRuns(units []uint16, changes []fontChange, fonts []look) []textRun {
	var runs []textRun
	var current textRun
	start := 0
	for _, change := range append(changes, fontChange{at: len(units)}) {
		end := min(max(change.at, start), len(units))
		current.text = string(utf16.Decode(units[start:end]))
		runs = append(runs, current)
		current = textRun{look: itemAt(fonts, change.font), hasFont: true}
		start = end
	}
	return runs
}
