//go:build !headless

package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns every line of both texts: kept, removed or added. Within a line
// that replaces another, the part that differs is marked. It may run off the UI thread.
func Diff(before, after string) (lines []Line) {
	before, after = terminated(Reveal(before)), terminated(Reveal(after))
	split := func(kind LineKind, text string) (lines []Line) {
		for line := range strings.Lines(text) {
			lines = append(lines, Line{Kind: kind, Text: strings.TrimSuffix(line, "\n")})
		}
		return lines
	}
	done := 0
	for _, edit := range udiff.Lines(before, after) {
		removed, added := split(RemovedLine, before[edit.Start:edit.End]), split(AddedLine, edit.New)
		for i := range min(len(removed), len(added)) {
			markDifference(&removed[i], &added[i])
		}
		lines = append(lines, split(PlainLine, before[done:edit.Start])...)
		lines = append(lines, removed...)
		lines = append(lines, added...)
		done = edit.End
	}
	return append(lines, split(PlainLine, before[done:])...)
}

func terminated(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

func markDifference(removed, added *Line) {
	a, b := []rune(removed.Text), []rune(added.Text)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if start+end == 0 {
		return
	}
	prefix, suffix := len(string(a[:start])), len(string(a[len(a)-end:]))
	removed.MarkFrom, removed.MarkTo = prefix, len(removed.Text)-suffix
	added.MarkFrom, added.MarkTo = prefix, len(added.Text)-suffix
}

// Condense leaves out unchanged text that is far from any change of a Diff,
// and reports whether there was any. gap gives the label for a run of omitted lines.
func Condense(lines []Line, gap func(count int) string) (kept []Line, condensed bool) {
	const context = 2
	near := make([]bool, len(lines))
	for i, line := range lines {
		if line.Kind == PlainLine {
			continue
		}
		for j := max(i-context, 0); j <= min(i+context, len(lines)-1); j++ {
			near[j] = true
		}
	}
	skipped := 0
	for i, line := range lines {
		if near[i] {
			short := clipUnchanged(line)
			kept = append(kept, short)
			condensed = condensed || short != line
			continue
		}
		skipped++
		if i+1 == len(lines) || near[i+1] {
			kept = append(kept, Line{Kind: LabelLine, Text: gap(skipped)})
			skipped, condensed = 0, true
		}
	}
	return kept, condensed
}

// clipUnchanged keeps a change in a very long paragraph from being buried in it.
func clipUnchanged(line Line) Line {
	const margin = 240 // bytes
	if line.Kind != PlainLine && line.MarkTo == 0 {
		return line
	}
	boundary := func(position int) int {
		for !utf8.RuneStart(line.Text[position]) {
			position--
		}
		return position
	}
	if len(line.Text)-line.MarkTo > 2*margin {
		line.Text = line.Text[:boundary(line.MarkTo+margin)] + "…"
	}
	if line.MarkFrom > 2*margin {
		cut := boundary(line.MarkFrom - margin)
		shift := len("…") - cut
		line.Text = "…" + line.Text[cut:]
		line.MarkFrom += shift
		line.MarkTo += shift
	}
	return line
}

// Patch returns the lines of a unified diff, without its header.
func Patch(unified string) (lines []Line) {
	inHunk := false
	for _, line := range Lines(PlainLine, strings.TrimSuffix(unified, "\n")) {
		switch {
		case strings.HasPrefix(line.Text, "@@"):
			if inHunk {
				lines = append(lines, Line{Kind: LabelLine, Text: "…"})
			}
			inHunk = true
		case inHunk && line.Text != "" && line.Text[0] != '\\':
			kind := map[byte]LineKind{'+': AddedLine, '-': RemovedLine}[line.Text[0]]
			lines = append(lines, Line{Kind: kind, Text: line.Text[1:]})
		}
	}
	return lines
}
