package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
)

// withWholeValues gives an attribute's last value the words after it, where together they are a name or a date.
// Otherwise `for: Ken Sato` would be Ken's issues that have the word Sato. In `for: me login`, the word stays a word.
func (p *plan) withWholeValues(ctx context.Context, terms []term) []term {
	var whole []term
	for len(terms) > 0 {
		next := terms[0]
		terms = terms[1:]
		words := leadingWords(terms)
		for count := len(words); count > 0 && next.kind == attributeTerm; count-- {
			last := &next.values[len(next.values)-1]
			longer := last.followedBy(words[:count])
			if p.isValueOf(ctx, next.attribute, longer) {
				*last = longer
				terms = terms[count:]
				break
			}
		}
		whole = append(whole, next)
	}
	return whole
}

// leadingWords returns the plain words at the start of terms, as many as a name can have after its first.
func leadingWords(terms []term) []string {
	var words []string
	for _, each := range terms[:min(len(terms), maxNameWords-1)] {
		if each.kind != textTerm || each.isQuoted || each.afterAnd {
			break
		}
		words = append(words, each.values[0].text)
	}
	return words
}

func (v value) followedBy(words []string) value {
	last := &v.text
	if v.end != "" {
		last = &v.end
	}
	*last += " " + strings.Join(words, " ")
	return v
}

// isValueOf is false for a field that holds text or numbers, where nothing tells a value from the words after it.
func (p *plan) isValueOf(ctx context.Context, name string, candidate value) bool {
	c := condition{field: attributeCalled(name), name: name}
	if c.field == customAttribute {
		fields, err := p.customFields(ctx, name)
		if err != nil || slices.ContainsFunc(fields, holdsTextOrNumbers) {
			return false
		}
	} else if namesIn(&search.Filter{}, c.field) == nil && periodIn(&search.Filter{}, c.field) == nil {
		return false
	}
	_, err := p.valueMatcher(ctx, c, candidate)
	// A name that two people share is a name, and so is one that could not be checked: the search then reports that.
	failure, hasFailed := errors.AsType[*backlog.Error](err)
	return !hasFailed || failure.Kind != backlog.BadInput || failure.Fault == backlog.NameAmbiguous
}

func holdsTextOrNumbers(field search.Field) bool {
	return !field.Type.HasOptions() && field.Type != backlog.DateField
}
