package feed

import (
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
)

// Filter says which calls to show. The zero value shows all.
type Filter struct {
	Kind            Kind
	Client, Project string
	// Day is a local midnight, as DayOf gives it.
	Day time.Time
	// Search is words that must all occur, in any case or width.
	Search string
}

// DayOf returns the local midnight before a moment.
func DayOf(moment time.Time) time.Time {
	year, month, day := moment.Local().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.Local)
}

// matcher is a Filter that is ready to try many calls.
type matcher struct {
	Filter
	dayEnd time.Time
	terms  []term
}

type term struct {
	text string
	// isKey marks an issue's key, which must not match the start of a longer one.
	isKey bool
}

func newMatcher(filter Filter) matcher {
	m := matcher{Filter: filter, dayEnd: filter.Day.AddDate(0, 0, 1)}
	for word := range strings.FieldsSeq(fold(filter.Search)) {
		if _, rest, isAddress := strings.Cut(word, "/view/"); isAddress {
			word, _, _ = strings.Cut(rest, "#")
		}
		key, isKey := backlog.IssueKey(word)
		if isKey && activity.ProjectOfKey(key) != "" {
			m.terms = append(m.terms, term{strings.ToLower(key), true})
		} else {
			m.terms = append(m.terms, term{word, false})
		}
	}
	return m
}

func (m matcher) wants(call *Call) bool {
	if !m.Day.IsZero() && (call.Time.Before(m.Day) || !call.Time.Before(m.dayEnd)) {
		return false
	}
	facts := call.Facts()
	isKind := m.Kind == All || m.Kind == facts.Kind || m.Kind == Failed && facts.Outcome == activity.Error
	if !isKind || !m.wantsOrigin(facts) {
		return false
	}
	return !slices.ContainsFunc(m.terms, func(wanted term) bool { return !wanted.isIn(call) })
}

func (m matcher) wantsOrigin(facts Facts) bool {
	return (m.Client == "" || m.Client == facts.Client) && (m.Project == "" || hasKey(facts.projects, m.Project))
}

func (t term) isIn(call *Call) bool {
	if t.isKey {
		return hasKey(call.words, t.text)
	}
	// An id counts only whole, since a part of one matches by chance.
	return t.text == call.ID || strings.Contains(call.words, t.text)
}

func hasKey(text, key string) bool {
	for from := 0; ; {
		found := strings.Index(text[from:], key)
		if found < 0 {
			return false
		}
		start := from + found
		from = start + len(key)
		if !isKeyPart(text, start-1) && !isKeyPart(text, from) {
			return true
		}
	}
}

func isKeyPart(text string, index int) bool {
	if index < 0 || index >= len(text) {
		return false
	}
	char := text[index]
	return char == '_' || '0' <= char && char <= '9' || 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z'
}
