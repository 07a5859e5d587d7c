package search

import (
	"slices"

	"backlog-mcp/backlog"
)

// Matches reports whether an issue fits the query's statuses, types, priorities, resolutions,
// people, milestones, versions, categories and custom fields. Only Backlog judges the other parts.
func (q *Query) Matches(issue backlog.Issue) bool { return !q.impossible && q.passes(issue) }

// StandardField returns the name of the standard field that a word stands for, in English or Japanese.
func StandardField(word string) (name string, found bool) {
	index := slices.IndexFunc(fieldWords, func(words []string) bool { return isOneOf(word, words...) })
	if index < 0 {
		return "", false
	}
	return fieldWords[index][0], true
}
