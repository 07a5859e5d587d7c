package catalog

import (
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// longestCell caps a description or a text field in a list. get_issue has all of it.
const longestCell = 1000

const (
	cutNote        = "Texts that end in … are cut; get_issue has all of them."
	cutForGoodNote = "Texts that end in … are cut; Backlog's own page has all of them."
)

// longestExcerpt caps a comment in a feed. The tool for its issue or page has all of it.
const longestExcerpt = 300

const excerptNote = "Texts that end in … are cut; get_issue_context or the page's own tool has all of them."

func isLonger(typed string, limit int) bool { return text.Shorten(typed, limit) != typed }

// excerpt returns the start of a text on one line.
func excerpt(typed string, limit int) string {
	return text.Shorten(strings.Join(strings.Fields(text.Shorten(typed, 4*limit)), " "), limit)
}

// mayBeReadCut reports whether a description is too long to be sure of room beside the rest of a result.
func mayBeReadCut(description string) bool {
	return result.FullBudget().Share(2).TakeText(description) != description
}

const cutMark = "…"

// isCutCopy reports whether text seems made from old as a read cuts it: it has
// the start, or the mark of a cut, and lacks the rest. It needs no memory of the read.
func isCutCopy(typed, old string) bool {
	// Texts are compared by their runs of so many characters, which survive changes around them.
	const run = 8
	// A result that is full ends anywhere, but not this early. Less than leastLost is taken for an edit.
	const earliestPageEnd, leastLost = 2000, 200
	flat := func(text string) []rune { return []rune(strings.Join(strings.Fields(text), " ")) }
	sent, whole := flat(typed), flat(old)
	runs := map[[run]rune]int{}
	for end := run; end <= len(sent); end++ {
		runs[[run]rune(sent[end-run:end])]++
	}
	// kept counts the runs of old that text has, up to each place.
	kept := make([]int, len(whole)+1)
	for end := run; end <= len(whole); end++ {
		kept[end] = kept[end-1]
		if key := [run]rune(whole[end-run : end]); runs[key] > 0 {
			runs[key]--
			kept[end]++
		}
	}
	all := kept[len(whole)]
	cuts := []int{longestExcerpt}
	if cell := text.Shorten(old, longestCell); cell != old {
		cuts = append(cuts, len(flat(strings.TrimSuffix(cell, cutMark))))
	}
	if all >= earliestPageEnd && len(whole)-all >= leastLost {
		cuts = append(cuts, all)
	}
	marked := strings.HasSuffix(string(sent), cutMark) && !strings.HasSuffix(string(whole), cutMark)
	return slices.ContainsFunc(cuts, func(cut int) bool {
		return cut < len(whole) && 4*(all-kept[cut]) < len(whole)-cut && (marked || 3*kept[cut] > 2*cut)
	})
}
