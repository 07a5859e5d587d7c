package search

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// bare also drops hyphens, which is safe only among this package's own words.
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

// IsNone reports whether text stands for an empty field.
func IsNone(text string) bool {
	return isOneOf(text, "none", "unassigned", "nobody", "empty", "未設定", "なし", "未割り当て")
}

// CutNot returns what follows "not", or precedes 以外.
func CutNot(name string) (rest string, negated bool) {
	name = text.Tidy(name)
	for _, word := range []string{"not ", "not_", "except ", "!=", "!"} {
		if len(name) > len(word) && strings.EqualFold(name[:len(word)], word) {
			return strings.TrimSpace(name[len(word):]), true
		}
	}
	if rest, found := strings.CutSuffix(name, "以外"); found && rest != "" {
		return rest, true
	}
	return name, false
}

// isFilterWord reports whether name is likely one of a filter's own words, and so is not expected in any list.
func isFilterWord(name string) bool {
	return IsNegated(name) || IsNone(name) || timingOf(name) != byName
}

func needsNoMembers(name string) bool {
	name, _ = CutNot(name)
	return backlog.IsMe(name) || IsNone(name)
}

// Keyword returns a keyword as most texts spell it: letters and digits narrow, kana wide, and plain spaces between words.
func Keyword(typed string) string { return joinWords(norm.NFC.String(width.Fold.String(typed))) }

// Spellings returns Keyword, and then the other widths to try if that finds nothing. Backlog may tell them apart.
func Spellings(typed string) []string {
	spellings := []string{Keyword(typed)}
	for _, other := range []string{joinWords(typed), joinWords(width.Widen.String(Keyword(typed)))} {
		if !slices.Contains(spellings, other) {
			spellings = append(spellings, other)
		}
	}
	return spellings
}

func joinWords(typed string) string { return strings.Join(strings.Fields(typed), " ") }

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

func namesMe(name string) bool {
	name, _ = CutNot(name)
	return backlog.IsMe(name)
}

// IsNegated reports whether a name stands for all values but one, as "not closed" does.
func IsNegated(name string) bool {
	_, negated := CutNot(name)
	return negated || IsNotClosed(name)
}
