package search

import (
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// sameWord also ignores hyphens, which is safe only among this package's own words.
func sameWord(a, b string) bool { return bare(a) == bare(b) }

func bare(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text.Fold(word), "_", ""), "-", "")
}

func isOneOf(text string, words ...string) bool {
	text = bare(text)
	return slices.ContainsFunc(words, func(word string) bool { return bare(word) == text })
}

// IsNotClosed reports whether text stands for every status but Closed.
func IsNotClosed(text string) bool { return isOneOf(text, "not closed", "未完了", "完了以外") }

func isOverdue(text string) bool { return isOneOf(text, "overdue", "期限切れ", "期限超過") }

func isCurrent(text string) bool {
	return isOneOf(text, "current", "current sprint", "this sprint", "現在", "今のスプリント")
}

// IsNone reports whether text stands for an empty field.
func IsNone(text string) bool {
	return isOneOf(text, "none", "unassigned", "nobody", "empty", "未設定", "なし", "未割り当て")
}

func needsNoMembers(name string) bool { return backlog.IsMe(name) || IsNone(name) }

// Keyword separates words by plain spaces. Their width stays, since it may be that of the text sought.
func Keyword(text string) string { return strings.Join(strings.Fields(text), " ") }

// HasWords reports whether text holds every word of keyword, in any case or width.
func HasWords(typed, keyword string) bool {
	folded := text.Fold(typed)
	for word := range strings.FieldsSeq(keyword) {
		if !strings.Contains(folded, text.Fold(word)) {
			return false
		}
	}
	return true
}
