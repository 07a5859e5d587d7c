package catalog

import (
	"cmp"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// checkReplaced fails if a whole new text would lose a part of the old one that the caller has not seen.
func (e edit) checkReplaced() error {
	const inPlace = " Or change a description with edits, which keep the rest."
	advice := cmp.Or(map[string]string{
		"issue":                "Read it to its end with get_issue, and redo the change on that." + inPlace,
		"pull_request":         "Read it to its end with get_pull_request, and redo the change on that." + inPlace,
		"comment":              "Read it to its end with get_issue_comments, and redo the change on that.",
		"pull_request_comment": "Read it to its end with get_pull_request, and redo the change on that.",
	}[e.kind], "Read it again. If it is shown cut, the user can edit it in Backlog, or you can clear it first.")
	for _, edit := range e.current.editsTo(e.wanted) {
		old, text := edit.Before.text(), edit.After.text()
		if !edit.After.Prose || edit.After.Param == e.patched || old == "" || text == "" {
			continue
		}
		if isCutCopy(text, old) {
			return tool.BadInput("The %s of %s is longer than the part that was shown or sent back, and replacing it would lose the rest. %s", edit.After.Name, e.key, advice)
		}
	}
	return nil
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
	cuts := []int{view.LongestExcerpt}
	if cell := text.Shorten(old, view.LongestCell); cell != old {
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
