package query

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"backlog-mcp/backlog/text"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	bracedToken
	quotedToken
	colonToken
	commaToken
	minusToken
	hashToken
	rangeToken
)

type token struct {
	kind tokenKind
	text string
}

// plainSign returns the ASCII sign that a Japanese keyboard or a word processor may have typed as r.
func plainSign(r rune) rune {
	switch r {
	case '、', '､':
		return ','
	case '“', '”':
		return '"'
	case '−':
		return '-'
	}
	if properties := width.LookupRune(r); properties.Kind() == width.EastAsianFullwidth {
		return properties.Narrow()
	}
	return r
}

// lexer finds tokens in signs, which is typed after plainSign. It takes their text from typed,
// since a keyword's width may matter.
type lexer struct {
	typed, signs []rune
	at           int
}

func lex(query string) ([]token, error) {
	l := lexer{typed: []rune(query), signs: []rune(strings.Map(plainSign, query))}
	var tokens []token
	for l.at < len(l.signs) {
		if isSpace(l.sign(0)) {
			l.at++
			continue
		}
		next, err := l.next()
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
	}
	return tokens, checkWords(tokens)
}

// checkWords refuses wildcards and comparisons, which would be searched for as text and find nothing.
func checkWords(tokens []token) error {
	isRangeAt := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].kind == rangeToken }
	for i, each := range tokens {
		if each.kind != wordToken || isRangeAt(i-1) || isRangeAt(i+1) {
			continue
		}
		switch word := text.Tidy(each.text); {
		case strings.Trim(word, "*") != word:
			return unsupported("The wildcard in "+quoted(word), "Leave it out: Backlog also finds parts of words.")
		case isAnyOf(word, "=", "!=", "<", "<=", ">", ">="):
			return unsupported("The comparison "+quoted(word), "Write State: Open, State: -Open or Due Date: * .. Today.")
		}
	}
	return nil
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

// sign returns the character at an offset from the current one, or a space outside the text.
func (l *lexer) sign(offset int) rune {
	if index := l.at + offset; index >= 0 && index < len(l.signs) {
		return l.signs[index]
	}
	return ' '
}

func (l *lexer) take(kind tokenKind, length int) token {
	l.at += length
	return token{kind, string(l.typed[l.at-length : l.at])}
}

func (l *lexer) next() (token, error) {
	switch l.sign(0) {
	case '{':
		return l.enclosed(bracedToken, '}')
	case '"':
		return l.enclosed(quotedToken, '"')
	case '「':
		return l.enclosed(quotedToken, '」')
	case '}':
		return token{}, mistake("A } has no { before it.")
	case '(', ')':
		return token{}, unsupported("A parenthesis", "List alternatives with commas, or search twice. Put a name that has one in braces.")
	case ':':
		return l.take(colonToken, 1), nil
	case ',':
		return l.take(commaToken, 1), nil
	case '-':
		return l.take(minusToken, 1), nil
	case '#':
		return l.take(hashToken, 1), nil
	}
	if l.isRange(0) {
		return l.take(rangeToken, 2), nil
	}
	length := 1
	for !l.endsWord(length) {
		length++
	}
	return l.take(wordToken, length), nil
}

func (l *lexer) isRange(offset int) bool { return l.sign(offset) == '.' && l.sign(offset+1) == '.' }

func (l *lexer) endsWord(offset int) bool {
	sign := l.sign(offset)
	if sign == ':' {
		isInTime := unicode.IsDigit(l.sign(offset-1)) && unicode.IsDigit(l.sign(offset+1)) && unicode.IsDigit(l.sign(0))
		isInURL := l.sign(offset+1) == '/' && l.sign(offset+2) == '/'
		return !isInTime && !isInURL
	}
	return isSpace(sign) || strings.ContainsRune(`{}",()`, sign) || l.isRange(offset)
}

func (l *lexer) enclosed(kind tokenKind, closing rune) (token, error) {
	for end := l.at + 1; end < len(l.signs); end++ {
		if l.signs[end] != closing {
			continue
		}
		inside := string(l.typed[l.at+1 : end])
		if text.Tidy(inside) == "" {
			return token{}, mistake("There is nothing before a %c. Was a variable empty?", closing)
		}
		l.at = end + 1
		return token{kind, strings.TrimSpace(inside)}, nil
	}
	return token{}, mistake("A closing %c is missing.", closing)
}
