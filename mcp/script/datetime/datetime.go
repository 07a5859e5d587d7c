// Package datetime formats and parses times by the Java-style patterns that
// YouTrack's scripts use, such as "yyyy-MM-dd HH:mm".
package datetime

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// token is a run of one pattern letter, or literal text.
type token struct {
	letter  byte
	count   int
	literal string
}

const letters = "yYMdEHhmsSaZXz"

func isLetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

func (t token) isYear() bool { return t.letter == 'y' || t.letter == 'Y' }

func tokenize(pattern string) (tokens []token, err error) {
	quoted := false
	for rest := pattern; rest != ""; {
		first := rest[0]
		size := 1
		switch {
		case strings.HasPrefix(rest, "''"):
			size = 2
			tokens = append(tokens, token{literal: "'"})
		case first == '\'':
			quoted = !quoted
		case quoted || !isLetter(rune(first)):
			size = literalLength(rest, quoted)
			tokens = append(tokens, token{literal: rest[:size]})
		case strings.IndexByte(letters, first) < 0:
			return nil, fmt.Errorf("the letter %c in the date pattern %q is not supported. "+
				"Use those of %s, and put other text in single quotes", first, pattern, letters)
		default:
			size = len(rest) - len(strings.TrimLeft(rest, string(first)))
			tokens = append(tokens, token{letter: first, count: size})
		}
		rest = rest[size:]
	}
	return tokens, nil
}

// literalLength is how far literal text goes: to a quote or, outside quotes, to a letter.
func literalLength(rest string, quoted bool) int {
	end := strings.IndexFunc(rest, func(r rune) bool { return r == '\'' || !quoted && isLetter(r) })
	if end < 0 {
		return len(rest)
	}
	return end
}

// layout returns the token in Go's notation, unless it is a plain number.
func (t token) layout() string {
	switch {
	case t.letter == 'M' && t.count == 3:
		return "Jan"
	case t.letter == 'M' && t.count > 3:
		return "January"
	case t.letter == 'E' && t.count <= 3:
		return "Mon"
	case t.letter == 'E':
		return "Monday"
	case t.letter == 'a':
		return "PM"
	case t.letter == 'z':
		return "MST"
	case t.letter == 'Z' && t.count == 1:
		return "-0700"
	case t.letter == 'Z':
		return "-07:00"
	case t.letter == 'X':
		return []string{"Z07", "Z0700", "Z07:00"}[min(t.count, 3)-1]
	case t.isYear() && t.count == 2:
		return "06"
	}
	return ""
}

// Format writes a moment in its own zone.
func Format(moment time.Time, pattern string) (string, error) {
	tokens, err := tokenize(pattern)
	numbers := map[byte]int{
		'y': moment.Year(), 'Y': moment.Year(), 'M': int(moment.Month()), 'd': moment.Day(),
		'H': moment.Hour(), 'h': (moment.Hour()+11)%12 + 1, 'm': moment.Minute(), 's': moment.Second(),
	}
	var text strings.Builder
	for _, t := range tokens {
		switch {
		case t.letter == 0:
			text.WriteString(t.literal)
		case t.layout() != "":
			text.WriteString(moment.Format(t.layout()))
		case t.letter == 'S':
			text.WriteString(fmt.Sprintf("%09d", moment.Nanosecond())[:min(t.count, 9)])
		default:
			fmt.Fprintf(&text, "%0*d", t.count, numbers[t.letter])
		}
	}
	return text.String(), err
}

// Parse reads text by the first pattern that fits. With no pattern it takes
// ISO 8601, and a date as people write it. now gives the zone.
func Parse(typed string, patterns []string, now time.Time) (time.Time, error) {
	tidy := text.Tidy(typed)
	given := patterns
	if len(patterns) == 0 {
		for _, day := range []string{"yyyy-MM-dd'T'", "yyyy-MM-dd ", "yyyy/MM/dd "} {
			for _, clock := range []string{"HH:mm", "HH:mm:ss", "HH:mm:ss.S"} {
				patterns = append(patterns, day+clock, day+clock+"X")
			}
		}
	}
	for _, pattern := range patterns {
		tokens, err := tokenize(norm.NFKC.String(pattern))
		if err != nil {
			return time.Time{}, err
		}
		if moment, ok := parse(tidy, tokens, now.Location()); ok {
			return moment, nil
		}
	}
	if len(given) == 0 {
		return backlog.ParseDate(typed, now)
	}
	return time.Time{}, fmt.Errorf("%q is not a date of the form %s", text.Shorten(typed, 60), strings.Join(given, " or "))
}

// parse cuts the values out with a regular expression and gives only those to time.Parse,
// whose layouts have no way to quote literal text.
func parse(text string, tokens []token, zone *time.Location) (time.Time, bool) {
	expression := "(?i)^"
	for i, t := range tokens {
		expression += t.expression(i+1 < len(tokens) && tokens[i+1].letter != 0)
	}
	compiled, err := regexp.Compile(expression + "$")
	if err != nil {
		return time.Time{}, false
	}
	values := compiled.FindStringSubmatch(text)
	if values == nil {
		return time.Time{}, false
	}
	// A pattern without a year counts from 1970, as in Java.
	layouts := []string{"2006"}
	parts := []string{"1970"}
	fraction := 0.0
	for _, t := range tokens {
		if t.letter == 0 {
			continue
		}
		values = values[1:]
		if t.letter == 'S' {
			fraction, _ = strconv.ParseFloat("0."+values[0], 64)
			continue
		}
		layouts = append(layouts, t.layoutFor(values[0]))
		parts = append(parts, strings.ToUpper(values[0]))
	}
	moment, err := time.ParseInLocation(strings.Join(layouts, "|"), strings.Join(parts, "|"), zone)
	// Go takes a zone's name that it does not know for UTC.
	name, offset := moment.Zone()
	if offset == 0 && moment.Location() != zone && name != "" && name != "UTC" && name != "GMT" {
		return time.Time{}, false
	}
	return moment.Add(time.Duration(fraction * float64(time.Second)).Round(time.Microsecond)), err == nil
}

func (t token) expression(abutsNext bool) string {
	switch {
	case t.letter == 0:
		return regexp.QuoteMeta(t.literal)
	case t.letter == 'Z' || t.letter == 'X':
		return `(Z|[+-]\d\d(?::?\d\d)?)`
	case t.layout() == "06":
		return `(\d\d)`
	case t.layout() != "":
		return `([a-z]+)`
	case t.isYear():
		return `(\d{4})`
	case t.letter == 'S':
		return `(\d{1,9})`
	case abutsNext && t.count == 2:
		return `(\d\d)`
	}
	return `(\d\d?)`
}

func (t token) layoutFor(value string) string {
	switch {
	case t.letter == 'Z' || t.letter == 'X':
		return map[int]string{1: "Z07", 3: "Z07", 5: "Z0700", 6: "Z07:00"}[len(value)]
	case t.layout() != "":
		return t.layout()
	}
	return map[byte]string{'y': "2006", 'Y': "2006", 'M': "1", 'd': "2", 'H': "15", 'h': "3", 'm': "4", 's': "5"}[t.letter]
}
