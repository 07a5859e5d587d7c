package text

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the removed and added lines, in at most limit characters.
func Diff(before, after string, limit int) string {
	before, after = wholeLines(before), wholeLines(after)
	diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), 0)
	if err != nil || diff == "" {
		return "(only line ends changed)"
	}
	// The first two lines name files.
	diff = strings.TrimSuffix(strings.SplitN(diff, "\n", 3)[2], "\n")
	if short := Shorten(diff, limit); short != diff {
		return short + " (the diff goes on; Backlog's page shows all of it)"
	}
	return diff
}

// wholeLines ends every line, the last one too, in a line feed.
func wholeLines(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}
