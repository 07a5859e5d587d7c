// Package text compares, trims and cuts text as people type it.
package text

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Tidy undoes full-width typing and drops the spaces and invisible marks around text.
func Tidy(text string) string { return strings.TrimFunc(norm.NFKC.String(text), IsBlank) }

// IsBlank reports whether a character is a space or an invisible mark.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Fold returns the form in which names are compared: no case, width or spaces.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if IsBlank(r) {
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

// SameWord reports whether two keywords match, as due_date, dueDate and "Due date" do.
func SameWord(a, b string) bool {
	return strings.ReplaceAll(Fold(a), "_", "") == strings.ReplaceAll(Fold(b), "_", "")
}

// Version returns a short token that changes whenever one of the texts does.
// Line ends do not count, since Backlog's editor and its API store different ones.
func Version(texts ...string) string {
	digest := sha256.New()
	for _, each := range texts {
		each = strings.ReplaceAll(each, "\r\n", "\n")
		each = strings.ReplaceAll(each, "\r", "\n")
		fmt.Fprintf(digest, "%d:%s", len(each), each)
	}
	// Digits cost the fewest tokens. The letter keeps a client from sending them back as a number.
	return fmt.Sprintf("t%09d", binary.BigEndian.Uint64(digest.Sum(nil))%1_000_000_000)
}
