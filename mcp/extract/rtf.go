package extract

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Some Outlook mails have their body only as compressed RTF. See [MS-OXRTFCP].

// rtfDictionary is what the format's window of past text holds at the start.
const rtfDictionary = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript ` +
	`\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

func unpackRTF(packed []byte) ([]byte, error) {
	const headerBytes, windowBytes = 16, 4096
	if len(packed) < headerBytes {
		return nil, io.ErrUnexpectedEOF
	}
	method, packed := string(packed[8:12]), packed[headerBytes:]
	if method == "MELA" {
		return packed, nil
	}
	text := []byte(rtfDictionary)
	for len(packed) > 0 && len(text) < maxUnpacked {
		// Each bit says whether the next item is a byte, or a stretch of the window to repeat.
		flags := packed[0]
		packed = packed[1:]
		for bit := 0; bit < 8 && len(packed) > 0; bit++ {
			if flags>>bit&1 == 0 {
				text = append(text, packed[0])
				packed = packed[1:]
				continue
			}
			if len(packed) < 2 {
				return nil, io.ErrUnexpectedEOF
			}
			item := int(binary.BigEndian.Uint16(packed))
			packed = packed[2:]
			distance := (len(text) - item>>4 + windowBytes) % windowBytes
			if distance == 0 {
				return text[len(rtfDictionary):], nil
			}
			if distance > len(text) {
				return nil, errors.New("it repeats text that it does not have")
			}
			for range item&0xF + 2 {
				text = append(text, text[len(text)-distance])
			}
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// rtfGroup is the state that braces keep apart.
type rtfGroup struct {
	isSkipped, isStruck bool
	// isFiller marks RTF that Outlook added around the HTML that the mail came as.
	isFiller bool
	// standIns is how many characters follow a Unicode one, for readers that lack it.
	standIns int
}

type rtfReader struct {
	mail     *mailText
	encoding string
	group    rtfGroup
	outer    []rtfGroup
	text     markedText
	// bytes and units wait to be decoded, since one character may take several.
	bytes  []byte
	units  []uint16
	toSkip int
}

var (
	rtfSkipped    = []string{"*", "fonttbl", "colortbl", "stylesheet", "info", "pict", "object"}
	rtfCharacters = map[string]string{
		"par": "\n", "line": "\n", "row": "\n", "\n": "\n", "\r": "\n", "tab": "\t", "cell": " | ", "~": " ", "_": "-",
		"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
	}
)

func (m *mailText) rtfLines(rtf []byte) []string {
	r := &rtfReader{mail: m, encoding: "windows-1252", group: rtfGroup{standIns: 1}}
	for len(rtf) > 0 {
		next := rtf[0]
		rtf = rtf[1:]
		switch {
		case next == '{' && len(r.outer) < maxXMLDepth:
			r.outer = append(r.outer, r.group)
		case next == '}' && len(r.outer) > 0:
			r.flush()
			r.group, r.outer = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1]
		case next == '\\' && len(rtf) > 0:
			rtf = r.readControl(rtf)
		case next != '\r' && next != '\n' && next != 0:
			r.addByte(next)
		}
	}
	r.flush()
	return appendFilled(nil, strings.TrimSpace(r.text.String()))
}

// readControl acts on what follows a backslash, and returns the rest.
func (r *rtfReader) readControl(rtf []byte) []byte {
	if rtf[0] == '\'' && len(rtf) >= 3 {
		value, _ := strconv.ParseUint(string(rtf[1:3]), 16, 8)
		r.addByte(byte(value))
		return rtf[3:]
	}
	afterWord := bytes.TrimLeft(rtf, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if len(afterWord) == len(rtf) {
		r.obey(string(rtf[:1]), "")
		return rtf[1:]
	}
	rest := bytes.TrimLeft(bytes.TrimPrefix(afterWord, []byte("-")), "0123456789")
	r.obey(string(rtf[:len(rtf)-len(afterWord)]), string(afterWord[:len(afterWord)-len(rest)]))
	return bytes.TrimPrefix(rest, []byte(" "))
}

func (r *rtfReader) obey(word, argument string) {
	switch word {
	case `\`, "{", "}":
		r.addByte(word[0])
		return
	case "u":
		if len(r.bytes) > 0 {
			r.flush()
		}
		r.units = append(r.units, uint16(wholeNumber(argument)))
		r.toSkip = r.group.standIns
		return
	}
	r.flush()
	switch {
	case word == "ansicpg":
		r.encoding = codePageName(uint64(wholeNumber(argument)))
	case word == "uc":
		r.group.standIns = wholeNumber(argument)
	case word == "strike":
		r.group.isStruck = argument != "0"
	case word == "plain":
		r.group.isStruck = false
	case word == "htmlrtf":
		r.group.isFiller = argument != "0"
	case slices.Contains(rtfSkipped, word):
		r.group.isSkipped = true
	case !r.group.isSkipped:
		r.text.add(rtfCharacters[word], look{})
	}
}

func (r *rtfReader) addByte(value byte) {
	if r.toSkip > 0 {
		r.toSkip--
		return
	}
	if len(r.units) > 0 {
		r.flush()
	}
	r.bytes = append(r.bytes, value)
}

func (r *rtfReader) flush() {
	if len(r.bytes)+len(r.units) > 0 && !r.group.isSkipped && !r.group.isFiller {
		r.text.add(r.mail.decode(r.bytes, r.encoding)+string(utf16.Decode(r.units)), look{struck: r.group.isStruck})
	}
	r.bytes, r.units = nil, nil
}
