package result

import (
	"math"
	"strings"
	"unicode/utf8"
)

// The most that any result may hold, and the size of a default list page.
const (
	MaxTokens     = 20_000
	MaxCharacters = 40_000
	PageBytes     = 8_000

	// envelope is room for the keys, the cursor and the notes around what a budget counts.
	envelope = 400
)

// Budget is the room that is left in a result. Its fields count down.
type Budget struct{ centitokens, characters, bytes int }

// FullBudget is for a result that may be as large as clients take.
func FullBudget() *Budget {
	return &Budget{centitokens: (MaxTokens - envelope) * 100, characters: MaxCharacters - envelope, bytes: math.MaxInt}
}

// PageBudget is for a list whose size the caller did not choose.
func PageBudget() *Budget {
	budget := FullBudget()
	budget.bytes = PageBytes - envelope
	return budget
}

// Take charges for value as one more item of JSON, if it fits.
func (b *Budget) Take(value any) bool { return b.take(string(MustEncode(value)) + ",") }

// Spend charges for value whether or not it fits.
func (b *Budget) Spend(value any) { b.spend(string(MustEncode(value)) + ",") }

// Reserve sets aside room for that many characters of English.
func (b *Budget) Reserve(characters int) {
	b.centitokens -= characters * centitokensInRun[upperCase]
	b.characters -= characters
	b.bytes -= characters
}

// Share returns a separate budget with one of so many equal parts of what is left.
func (b *Budget) Share(parts int) *Budget {
	return &Budget{b.centitokens / parts, b.characters / parts, b.bytes / parts}
}

// TakeText charges for as much of the start of text as fits, and returns it.
// A cut is at a line end, unless that would waste over half of the room.
func (b *Budget) TakeText(text string) string {
	left, end, previous := *b, 0, classOf(0)
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if escape := escaped(r, size); escape != "" {
			left.spend(escape)
			previous = classOf(0)
		} else {
			previous = left.spendRune(r, previous)
		}
		if left.overdrawn() {
			if lineEnd := strings.LastIndexByte(text[:end], '\n') + 1; lineEnd > end/2 {
				end = lineEnd
			}
			break
		}
		end += size
	}
	b.Spend(text[:end])
	return text[:end]
}

// escaped returns a stand-in as costly as the JSON escape of r, or "" if r needs none.
func escaped(r rune, size int) string {
	switch {
	case r == '\n' || r == '\r' || r == '\t':
		return `\n`
	case r == '"' || r == '\\':
		return `\"`
	case r < ' ' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError && size == 1:
		return `\u0a0a`
	}
	return ""
}

func (b *Budget) take(text string) bool {
	left := *b
	left.spend(text)
	if left.overdrawn() {
		return false
	}
	*b = left
	return true
}

func (b *Budget) overdrawn() bool { return b.centitokens < 0 || b.characters < 0 || b.bytes < 0 }

func (b *Budget) spend(text string) {
	previous := classOf(0)
	for _, r := range text {
		previous = b.spendRune(r, previous)
	}
}

// runeClass groups characters by how densely tokenizers pack them.
type runeClass int

const (
	control runeClass = iota
	lowerCase
	upperCase
	digit
	space
	punctuation
	kana
	twoTokens
	threeTokens
	fourTokens
)

// centitokensInRun is what a character costs after one of its own class, in
// hundredths of a token. These bound o200k_base from above even on random
// text; carrying the tokenizer itself would cost more than the whole program.
var centitokensInRun = [...]int{
	control: 100, lowerCase: 56, upperCase: 66, digit: 34, space: 50, punctuation: 85,
	kana: 125, twoTokens: 205, threeTokens: 300, fourTokens: 400,
}

func (b *Budget) spendRune(r rune, previous runeClass) runeClass {
	class := classOf(r)
	cost := centitokensInRun[class]
	// A new run starts a new token, but a word shares one with the space before it.
	joinsSpace := previous == space && (class == lowerCase || class == upperCase)
	if class != previous && !joinsSpace {
		cost = max(cost, 100)
	}
	b.centitokens -= cost
	b.bytes -= utf8.RuneLen(r)
	// JavaScript clients count UTF-16 units.
	b.characters--
	if class == fourTokens {
		b.characters--
	}
	return class
}

func classOf(r rune) runeClass {
	switch {
	case r >= 'a' && r <= 'z':
		return lowerCase
	case r >= 'A' && r <= 'Z':
		return upperCase
	case r >= '0' && r <= '9':
		return digit
	case r == ' ':
		return space
	case r < ' ' || r == 0x7f:
		return control
	case r < 0x80:
		return punctuation
	case r >= 'ぁ' && r <= 'ー' || r == '、' || r == '。':
		return kana
	case r < 0x800 || r >= 0x4e00 && r <= 0x9fff || r >= 0xff00 && r <= 0xffef:
		return twoTokens
	case r < 0x10000:
		return threeTokens
	}
	return fourTokens
}

// Fits reports whether text is small enough to be a whole result.
func Fits(text string) bool {
	if len(text) <= MaxTokens {
		return true
	}
	whole := Budget{centitokens: MaxTokens * 100, characters: MaxCharacters, bytes: math.MaxInt}
	return len(text) <= 3*MaxCharacters && whole.take(text)
}
