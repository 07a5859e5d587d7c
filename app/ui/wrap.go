//go:build !headless

package ui

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// font measures text from remembered widths of single characters. Fyne's own
// wrapping shapes each line many times, which takes seconds on a Japanese page.
type font struct {
	size  float32
	style fyne.TextStyle
}

// firstWide is where the scripts of Japanese begin.
const firstWide = '⺀'

var advances = map[font]map[rune]float32{}

func (f font) measurer() func(rune) float32 {
	known := advances[f]
	if known == nil {
		known = map[rune]float32{}
		advances[f] = known
	}
	return func(char rune) float32 {
		if char >= '一' && char <= '鿿' {
			char = '一' // all kanji are equally wide
		}
		width, ok := known[char]
		if !ok {
			width = fyne.MeasureText(string(char), f.size, f.style).Width
			known[char] = width
		}
		return width
	}
}

func (f font) width(text string) (width float32) {
	advance := f.measurer()
	for _, char := range text {
		width += advance(char)
	}
	return width
}

func (f font) lineHeight() float32 { return ceil(f.size * 1.48) }

// shorten ends a text that is too wide with an ellipsis.
func (f font) shorten(text string, width float32) string {
	advance := f.measurer()
	var used float32
	fits := 0
	for i, char := range text {
		if used+advance('…') <= width {
			fits = i
		}
		used += advance(char)
		if used > width {
			return text[:fits] + "…"
		}
	}
	return text
}

// wrap cuts one paragraph into lines that, joined, are the paragraph again.
func wrap(paragraph string, width float32, advance func(rune) float32) []string {
	var (
		lines            []string
		start, breakAt   int
		used, afterBreak float32
		previous         rune
	)
	for i, char := range paragraph {
		if i > start && mayBreak(previous, char) {
			breakAt, afterBreak = i, 0
		}
		step := advance(char)
		for used+step > width && i > start {
			if breakAt <= start {
				breakAt, afterBreak = i, 0
			}
			lines = append(lines, paragraph[start:breakAt])
			start, used = breakAt, afterBreak
		}
		used += step
		afterBreak += step
		previous = char
	}
	return append(lines, paragraph[start:])
}

// mayBreak allows a break after a space or slash, and within Japanese except
// where a line would start or end with the wrong punctuation.
func mayBreak(before, after rune) bool {
	if after == ' ' {
		return false
	}
	if before == ' ' || before == '/' || before == '\\' {
		return true
	}
	return (before >= firstWide || after >= firstWide) &&
		!strings.ContainsRune("、。，．・：；？！ー）」』】〉っゃゅょッャュョァィゥェォ),.:;?!", after) &&
		!strings.ContainsRune("（「『【〈(", before)
}

// Reveal spells out the characters that would be invisible or would reorder
// the text around them, so that what is shown is all that is there.
func Reveal(text string) string {
	if !strings.ContainsFunc(text, unseen) {
		return text
	}
	var shown strings.Builder
	for _, char := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case char == '\t':
			shown.WriteString("    ")
		case unseen(char):
			fmt.Fprintf(&shown, "<U+%04X>", char)
		default:
			shown.WriteRune(char)
		}
	}
	return shown.String()
}

func unseen(char rune) bool {
	if char < utf8.RuneSelf {
		return char != '\n' && unicode.IsControl(char)
	}
	const emojiStyle = '\ufe0f'
	return char != emojiStyle && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
