package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Term is one thing that a query looks for.
type Term struct {
	Text string
	// Weight is 1 for a term that tells the subject, and less for one that may be grammar.
	Weight float64
}

// Query is one wording of what is wanted.
type Query struct {
	Terms []Term
	// Phrases must all be in a result. They are folded, with single spaces.
	Phrases []string
}

// The weights of terms that may be grammar rather than subject.
const (
	mixedPairWeight    = 0.5
	functionWordWeight = 0.3
)

// Parse reads a sentence or words. Quotation marks demand a phrase; one without its partner is ignored.
func Parse(text string) Query {
	folded := strings.NewReplacer("“", `"`, "”", `"`, "〝", `"`, "〟", `"`).Replace(Fold(text))
	var query Query
	parts := strings.Split(folded, `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		if phrase := singleSpaced(parts[i]); phrase != "" {
			query.Phrases = append(query.Phrases, phrase)
		}
	}
	query.Terms = weigh(folded)
	return query
}

// Like returns the query for texts that are about the same thing as this one.
func Like(title, body string) Query {
	// The start of a report says what it is about, and the rest is often a log.
	const bodyRunes = 1000
	terms := weigh(Fold(title))
	for i := range terms {
		terms[i].Weight *= 2
	}
	for _, term := range weigh(Fold(firstRunes(body, bodyRunes))) {
		at := slices.IndexFunc(terms, func(held Term) bool { return held.Text == term.Text })
		if at < 0 {
			terms = append(terms, term)
		} else {
			terms[at].Weight += term.Weight
		}
	}
	return Query{Terms: terms}
}

// weigh returns each term of folded text once. Hiragana grammar counts only where there is nothing else.
func weigh(folded string) []Term {
	var terms, grammar []Term
	seen := map[string]bool{}
	for typed := range strings.FieldsFuncSeq(folded, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }) {
		for text, kind := range split(typed) {
			if seen[text] {
				continue
			}
			seen[text] = true
			switch {
			case kind == hiraganaPair && !isHiraganaKeyword(typed), kind == loneKana:
				grammar = append(grammar, Term{text, 1})
			case kind == mixedPair:
				terms = append(terms, Term{text, mixedPairWeight})
			case kind == functionWord:
				terms = append(terms, Term{text, functionWordWeight})
			default:
				terms = append(terms, Term{text, 1})
			}
		}
	}
	if len(terms) == 0 {
		return grammar
	}
	return terms
}

// isHiraganaKeyword reports whether what stood between spaces is a word such as ふりがな.
func isHiraganaKeyword(typed string) bool {
	const longestWord = 6
	return leading(typed, isHiragana) == typed && utf8.RuneCountInString(typed) <= longestWord
}

// PhraseTerms returns terms that every text with this phrase has.
func PhraseTerms(phrase string) []string {
	var terms []string
	for text, kind := range split(phrase) {
		if kind != joinedWords && kind != loneKana {
			terms = append(terms, text)
		}
	}
	return terms
}

// HasPhrases reports whether each of the query's phrases is in one of texts.
func (q Query) HasPhrases(texts ...string) bool {
	missing := slices.Clone(q.Phrases)
	for _, text := range texts {
		if len(missing) == 0 {
			break
		}
		folded := singleSpaced(Fold(text))
		missing = slices.DeleteFunc(missing, func(phrase string) bool { return strings.Contains(folded, phrase) })
	}
	return len(missing) == 0
}

// Keywords returns the words of text that a plain keyword search can look for, the longest first.
func Keywords(text string) []string {
	var keywords []string
	for rest := Fold(text); rest != ""; {
		first, size := utf8.DecodeRuneInString(rest)
		found := ""
		switch {
		case isKatakana(first):
			found = leading(rest, isKatakana)
		case isUnspaced(first) && !isHiragana(first):
			found = leading(rest, func(r rune) bool { return isUnspaced(r) && !isHiragana(r) && !isKatakana(r) })
		case isWordCharacter(first):
			found = leading(rest, isWordCharacter)
		}
		rest = rest[max(size, len(found)):]
		// A keyword matches inside words, so a stem finds every form.
		keyword := found[:commonPrefix(found, stem(found))]
		if keyword != "" && !isFunctionWord(found) && !slices.Contains(keywords, keyword) {
			keywords = append(keywords, keyword)
		}
	}
	if len(keywords) == 0 {
		return strings.Fields(strings.ReplaceAll(Fold(text), `"`, " "))
	}
	slices.SortStableFunc(keywords, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return keywords
}

func commonPrefix(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

func firstRunes(text string, count int) string {
	for i := range text {
		if count == 0 {
			return text[:i]
		}
		count--
	}
	return text
}
