package backlog

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Tidy undoes full-width typing and drops the spaces and invisible marks around text.
func Tidy(text string) string { return strings.TrimFunc(norm.NFKC.String(text), isBlank) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Fold returns the form in which names are compared: no case, width or spaces.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isBlank(r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(name)))
}

// Shorten cuts text to at most limit characters and marks the cut.
func Shorten(text string, limit int) string {
	count := 0
	for i := range text {
		if count == limit {
			return text[:i] + "…"
		}
		count++
	}
	return text
}

// SplitCommas returns what is between the commas of text, Japanese ones included, without blank parts.
func SplitCommas(text string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",，、､", r) })
	return slices.DeleteFunc(parts, func(part string) bool { return Tidy(part) == "" })
}
