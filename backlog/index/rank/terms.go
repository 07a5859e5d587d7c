// Package rank orders texts by how well they answer a sentence, in Japanese or
// English, with no dictionary. It is BM25 over words and pairs of characters.
package rank

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// termKind says how a term was cut from its text, which decides its weight in a query.
type termKind int

const (
	// word is a word of a script that uses spaces, without its ending.
	word termKind = iota
	// functionWord is a word such as "the".
	functionWord
	// joinedWords is a whole such as 2.9.10, APP-3 or user_id. Its parts are terms too.
	joinedWords
	// kanji is one kanji.
	kanji
	// pair is two neighbouring characters, neither of them hiragana.
	pair
	// mixedPair is a hiragana and another character, which is often a particle beside a noun.
	mixedPair
	// hiraganaPair is mostly grammar.
	hiraganaPair
	// loneKana is a kana with no neighbour to pair with.
	loneKana
)

// maxTermBytes leaves out long runs such as encoded data, which nobody searches for. A SHA-256 fits.
const maxTermBytes = 64

// Fold returns text in the form that is compared: without case, width or invisible marks.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && isInvisible(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

func isInvisible(r rune) bool {
	if isHiragana(r) || isKatakana(r) || isCommonKanji(r) {
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// Terms returns the terms of text with spaces between them, as a full-text index stores them, and their number.
func Terms(text string) (joined string, count int) {
	var terms strings.Builder
	for term := range split(Fold(text)) {
		terms.WriteString(term)
		terms.WriteByte(' ')
		count++
	}
	return terms.String(), count
}

// split cuts folded text into terms.
func split(folded string) iter.Seq2[string, termKind] {
	return func(yield func(string, termKind) bool) {
		going := true
		emit := func(term string, kind termKind) {
			if going && len(term) <= maxTermBytes {
				going = yield(term, kind)
			}
		}
		for rest := folded; rest != "" && going; {
			first, size := utf8.DecodeRuneInString(rest)
			switch {
			case isUnspaced(first):
				size = splitUnspaced(rest, emit)
			case isWordCharacter(first):
				size = splitWords(rest, emit)
			}
			rest = rest[size:]
		}
	}
}

// splitUnspaced emits the terms of the run of Japanese or the like that starts text, and returns its length.
func splitUnspaced(text string, emit func(string, termKind)) int {
	run := leading(text, isUnspaced)
	var previous rune
	previousStart := 0
	for start, r := range run {
		end := start + utf8.RuneLen(r)
		if start > 0 {
			emit(run[previousStart:end], kindOfPair(previous, r))
		}
		if isKanji(r) {
			emit(run[start:end], kanji)
		} else if end-start == len(run) {
			emit(run, loneKana)
		}
		previous, previousStart = r, start
	}
	return len(run)
}

func kindOfPair(first, second rune) termKind {
	switch {
	case isHiragana(first) && isHiragana(second):
		return hiraganaPair
	case isHiragana(first) || isHiragana(second):
		return mixedPair
	}
	return pair
}

// splitWords emits the word that starts text, and those joined to it by . - or _, and returns their length.
func splitWords(text string, emit func(string, termKind)) int {
	end, words := 0, 0
	for {
		part := leading(text[end:], isWordCharacter)
		if isFunctionWord(part) {
			emit(part, functionWord)
		} else {
			emit(stem(part), word)
		}
		end += len(part)
		words++
		if !startsWithJoint(text[end:]) {
			break
		}
		end++
	}
	if words > 1 {
		emit(strings.Map(underscoreJoints, text[:end]), joinedWords)
	}
	return end
}

func startsWithJoint(text string) bool {
	if text == "" || !isJoint(rune(text[0])) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[1:])
	return isWordCharacter(next)
}

func isJoint(r rune) bool { return r == '.' || r == '-' || r == '_' }

func underscoreJoints(r rune) rune {
	if isJoint(r) {
		return '_'
	}
	return r
}

func leading(text string, belongs func(rune) bool) string {
	for i, r := range text {
		if !belongs(r) {
			return text[:i]
		}
	}
	return text
}

func isHiragana(r rune) bool    { return r >= 'ぁ' && r <= 'ゟ' }
func isKatakana(r rune) bool    { return r >= 'ァ' && r <= 'ヿ' && r != '・' }
func isCommonKanji(r rune) bool { return r >= 0x4e00 && r <= 0x9fff }

func isKanji(r rune) bool {
	return isCommonKanji(r) || !isHiragana(r) && !isKatakana(r) && unicode.Is(unicode.Han, r)
}

// isUnspaced reports whether r is of a script whose spaces do not mark its words.
func isUnspaced(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	return isHiragana(r) || isKatakana(r) || isKanji(r) || unicode.In(r, unicode.Hangul, unicode.Thai)
}

func isWordCharacter(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	}
	return !isUnspaced(r) && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
