package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// taggedFlags are the only emoji that are spelled with tag characters: England, Scotland and Wales.
var taggedFlags = []string{
	"\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

const blackFlag = '\U0001F3F4'

// WithoutInvisible removes tag characters, direction overrides and the like, and counts them.
// Emoji keep their joiners, and a kanji or emoji keeps its one variation selector.
func WithoutInvisible(original string) (visible string, removed int) {
	var kept strings.Builder
	var copiedTo, flagEnd int
	var previous rune
	for at, r := range original {
		if r == blackFlag {
			flagEnd = at + flagLength(original[at:])
		}
		if at >= flagEnd && isInvisible(r, previous) {
			kept.WriteString(original[copiedTo:at])
			copiedTo = at + utf8.RuneLen(r)
			removed++
		} else {
			previous = r
		}
	}
	if removed == 0 {
		return original, 0
	}
	return kept.String() + original[copiedTo:], removed
}

func flagLength(rest string) int {
	for _, flag := range taggedFlags {
		if strings.HasPrefix(rest, flag) {
			return len(flag)
		}
	}
	return 0
}

func isInvisible(r, previous rune) bool {
	switch {
	case r < 0x202A:
		return false
	case r <= 0x202E, r >= 0x2066 && r <= 0x2069: // direction embeddings, overrides and isolates
		return true
	case r >= 0x2061 && r <= 0x2064: // invisible mathematical operators
		return true
	case r >= 0xE0000 && r <= 0xE007F: // tags, which mirror ASCII
		return true
	case r >= 0xE0100 && r <= 0xE01EF: // selectors of a kanji's variant, which carry data anywhere else
		return !unicode.Is(unicode.Han, previous)
	case r >= 0xFE00 && r <= 0xFE0F:
		return unicode.Is(unicode.Variation_Selector, previous)
	}
	return false
}
