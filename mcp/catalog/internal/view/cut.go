package view

import (
	"strings"

	"backlog-mcp/backlog/text"
)

// LongestCell caps a description or a text field in a list. get_issue has all of it.
const LongestCell = 1000

const (
	CutNote        = "Texts that end in … are cut; get_issue has all of them."
	CutForGoodNote = "Texts that end in … are cut; Backlog's own page has all of them."
)

// LongestExcerpt caps a comment in a feed. The tool for its issue or page has all of it.
const LongestExcerpt = 300

const ExcerptNote = "Texts that end in … are cut; get_issue_context or the page's own tool has all of them."

func IsLonger(typed string, limit int) bool { return text.Shorten(typed, limit) != typed }

// Excerpt returns the start of a text on one line.
func Excerpt(typed string, limit int) string {
	return text.Shorten(strings.Join(strings.Fields(text.Shorten(typed, 4*limit)), " "), limit)
}
