package extract

import (
	"encoding/binary"
	"strings"
)

// Office stores a pasted table or diagram as an enhanced metafile, a list of Windows drawing commands. See [MS-EMF].

func isMetafile(data []byte) bool {
	return len(data) > 44 && string(data[:4]) == "\x01\x00\x00\x00" && string(data[40:44]) == " EMF"
}

// readMetafile gives the words in a drawing, since only Windows can draw it.
func (r *reading) readMetafile(data []byte) error {
	const drawText, smallestRecord = 84, 8
	// These are places in a record that draws text.
	const heightAt, lengthAt, textAt, optionsAt, fixedBytes = 40, 44, 48, 52, 56
	const isGlyphNumbers = 0x10
	number := func(record []byte, at int) int { return int(binary.LittleEndian.Uint32(record[at:])) }

	r.MIMEType = "image/emf"
	var text strings.Builder
	var lastHeight int
	for len(data) >= smallestRecord && number(data, 4) >= smallestRecord && number(data, 4) <= len(data) {
		record := data[:number(data, 4)]
		data = data[len(record):]
		if number(record, 0) != drawText || len(record) < fixedBytes || number(record, optionsAt)&isGlyphNumbers != 0 {
			continue
		}
		start := number(record, textAt)
		end := start + 2*number(record, lengthAt)
		if end > len(record) {
			continue
		}
		if number(record, heightAt) == lastHeight {
			text.WriteByte(' ')
		} else {
			text.WriteByte('\n')
		}
		lastHeight = number(record, heightAt)
		text.WriteString(fromUTF16(record[start:end]))
	}
	words := strings.TrimSpace(text.String())
	if words == "" {
		return unreadError("is a Windows drawing (EMF), which cannot be drawn here, and has no words that can be read")
	}
	r.note("It is a Windows drawing, which cannot be drawn here. These are the words that could be read from it.")
	r.addLines(Lines, "", []string{words})
	return nil
}
