// Package query reads YouTrack's query language, and searches Backlog with it.
// What it cannot honour is an error that names it, and is never ignored.
package query

import (
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

const (
	maxQueryBytes = 8 << 10
	// maxNameWords is the most words that a name without braces can have.
	maxNameWords = 6
)

type termKind int

const (
	// attributeTerm is `State: Open, -Closed`.
	attributeTerm termKind = iota
	// valueTerm is `#Open` or `-Closed`, whose attribute has to be worked out.
	valueTerm
	// textTerm is a word or a quoted phrase.
	textTerm
)

// term is one part of a query, as it was written.
type term struct {
	kind      termKind
	attribute string
	values    []value
	// afterAnd is set by the word "and", which keeps a term apart from an earlier one of the same attribute.
	afterAnd bool
	isQuoted bool
}

type value struct {
	text string
	// end is set for a range, which starts at text. An open end is "*".
	end      string
	excluded bool
	// direction is "asc" or "desc" after the field of a sort.
	direction string
}

func mistake(format string, args ...any) error {
	return backlog.Errorf(backlog.BadInput, "search: "+format, args...)
}

func unsupported(what, alternative string) error {
	return mistake("%s is not supported. %s", what, alternative)
}

func quoted(typed string) string { return fmt.Sprintf("%q", text.Shorten(typed, 60)) }

type parser struct {
	tokens []token
	// isName tells where a name of several words starts, as in `login bug Due Date: Today`.
	isName func(string) bool
}

func parse(query string, isName func(string) bool) ([]term, error) {
	if len(query) > maxQueryBytes {
		return nil, mistake("The query is over the limit of %d KB.", maxQueryBytes>>10)
	}
	tokens, err := lex(query)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens, isName: isName}
	var terms []term
	for len(p.tokens) > 0 {
		afterAnd := len(terms) > 0 && p.skipWord("and", "かつ")
		next, err := p.term()
		if err != nil {
			return nil, err
		}
		next.afterAnd = afterAnd
		terms = append(terms, next)
	}
	return terms, nil
}

func (p *parser) peek(offset int) token {
	if offset < len(p.tokens) {
		return p.tokens[offset]
	}
	return token{kind: endToken}
}

func (p *parser) skip(kind tokenKind) bool {
	if p.peek(0).kind != kind {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) skipWord(words ...string) bool {
	return p.peek(0).kind == wordToken && slices.Contains(words, text.Fold(p.peek(0).text)) && p.skip(wordToken)
}

// words joins the next count tokens, if they are all plain words.
func (p *parser) words(count int) (string, bool) {
	words := make([]string, count)
	for i := range words {
		if p.peek(i).kind != wordToken {
			return "", false
		}
		words[i] = p.peek(i).text
	}
	return strings.Join(words, " "), true
}

// attributeAhead returns the name that the next tokens spell before a colon, and how many they are.
func (p *parser) attributeAhead() (name string, length int) {
	if first := p.peek(0); p.peek(1).kind == colonToken && (first.kind == wordToken || first.kind == bracedToken) {
		return first.text, 1
	}
	for length := 2; length <= maxNameWords; length++ {
		if p.peek(length).kind != colonToken {
			continue
		}
		if name, areWords := p.words(length); areWords && p.isName(name) {
			return name, length
		}
	}
	return "", 0
}

func (p *parser) term() (term, error) {
	if name, length := p.attributeAhead(); length > 0 {
		p.tokens = p.tokens[length+1:]
		values, err := p.values(name)
		return term{kind: attributeTerm, attribute: name, values: values}, err
	}
	if p.skipWord("or", "または") {
		return term{}, unsupported(`"or"`, "List one attribute's alternatives with commas, or search twice.")
	}
	if p.isNegationAhead() {
		return term{}, unsupported(`"not"`, "Put a minus before the value, as in State: -Closed.")
	}
	switch first := p.peek(0); first.kind {
	case wordToken, bracedToken, quotedToken:
		p.skip(first.kind)
		return term{kind: textTerm, values: []value{{text: first.text}}, isQuoted: first.kind == quotedToken}, nil
	case hashToken, minusToken:
		single, err := p.value(first.text)
		// YouTrack allows a comma between such values, and it means nothing.
		p.skip(commaToken)
		return term{kind: valueTerm, values: []value{single}}, err
	case endToken:
		return term{}, mistake(`The query ends with "and".`)
	default:
		return term{}, mistake("%s is out of place. Put a name with spaces in braces, and text to search for in quotes.", quoted(first.text))
	}
}

// isNegationAhead tells `not #Resolved` and `not State: Open` from the word in `does not start`.
func (p *parser) isNegationAhead() bool {
	rest := *p
	if !rest.skipWord("not") {
		return false
	}
	_, length := rest.attributeAhead()
	return length > 0 || rest.peek(0).kind == hashToken
}

func (p *parser) values(attribute string) ([]value, error) {
	var values []value
	for {
		if takesFields(attribute) {
			p.joinFieldName()
		}
		next, err := p.value(attribute + ":")
		if err != nil {
			return nil, err
		}
		if attributeCalled(attribute) == sortAttribute {
			next.direction = p.direction()
		}
		values = append(values, next)
		if !p.skip(commaToken) {
			return values, nil
		}
	}
}

// takesFields reports whether an attribute's values are themselves the names of fields.
func takesFields(name string) bool {
	field := attributeCalled(name)
	return field == hasAttribute || field == sortAttribute
}

// joinFieldName makes one token of a field's name of several words, as in `has: -Due Date`.
func (p *parser) joinFieldName() {
	start := 0
	if p.peek(0).kind == minusToken {
		start = 1
	}
	rest := parser{tokens: p.tokens[start:]}
	for length := maxNameWords; length > 1; length-- {
		if name, areWords := rest.words(length); areWords && p.isName(name) {
			p.tokens = slices.Concat(p.tokens[:start], []token{{bracedToken, name}}, rest.tokens[length:])
			return
		}
	}
}

func (p *parser) direction() string {
	switch {
	case p.skipWord("asc", "ascending", "昇順"):
		return "asc"
	case p.skipWord("desc", "descending", "降順"):
		return "desc"
	}
	return ""
}

func (p *parser) value(after string) (value, error) {
	parsed := value{excluded: p.skip(minusToken)}
	p.skip(hashToken)
	var err error
	if parsed.text, err = p.name(after); err != nil {
		return value{}, err
	}
	if p.skip(rangeToken) {
		parsed.end, err = p.name("..")
	}
	return parsed, err
}

func (p *parser) name(after string) (string, error) {
	next := p.peek(0)
	isText := next.kind == wordToken || next.kind == bracedToken || next.kind == quotedToken
	// In `for: State: Open`, a variable was empty.
	if _, length := p.attributeAhead(); !isText || length > 0 {
		return "", mistake("A value is missing after %s.", quoted(after))
	}
	p.skip(next.kind)
	return next.text, nil
}
