package web

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Mask stands where a secret was.
const Mask = "<***>"

const (
	// leastTokenLength tells the token in a webhook's address from words such as "services".
	leastTokenLength = 12
	// leastEncodedLength keeps the few base64 characters of a very short secret from matching everywhere.
	leastEncodedLength = 4
)

// masker hides secrets in what a server sends back. It holds the texts to look for, longest first.
// Each is found in any case, and with any of its characters escaped as in a URL, JSON or HTML.
type masker []string

func newMasker(secrets map[string]Secret, logins ...string) masker {
	texts := slices.Clone(logins)
	for _, secret := range secrets {
		texts = append(texts, secretParts(secret.Value)...)
	}
	var sought []string
	for _, text := range texts {
		sought = append(sought, text)
		sought = append(sought, encodedForms(text)...)
	}
	slices.Sort(sought)
	sought = slices.Compact(sought)
	slices.SortStableFunc(sought, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(sought, func(text string) bool { return text == "" })
}

// secretParts adds the parts of a webhook's address, since a server echoes the path without the host.
func secretParts(secret string) []string {
	parts := []string{secret}
	address, _, err := parseAddress(secret)
	if err != nil {
		return parts
	}
	if path := address.RequestURI(); path != "/" {
		parts = append(parts, path)
	}
	tokens := strings.Split(address.Path, "/")
	for _, values := range address.Query() {
		tokens = append(tokens, values...)
	}
	tokens = slices.DeleteFunc(tokens, func(token string) bool { return len(token) < leastTokenLength })
	return append(parts, tokens...)
}

// encodedForms returns text in hexadecimal and in base64, also inside the base64 of a URL or of JSON.
func encodedForms(text string) []string {
	quoted, _ := json.Marshal(text)
	inJSON := string(quoted[1 : len(quoted)-1])
	forms := []string{hex.EncodeToString([]byte(text))}
	for _, inner := range []string{text, url.QueryEscape(text), url.PathEscape(text), inJSON} {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			// Base64 takes three bytes at a time, so a text looks different at each of three offsets.
			// We keep the characters that do not depend on the bytes around it.
			for offset := range 3 {
				encoded := encoding.EncodeToString(append(make([]byte, offset), inner...))
				first, end := (offset*8+5)/6, (offset+len(inner))*8/6
				forms = append(forms, encoded[first:max(first, end)])
			}
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < leastEncodedLength })
}

func (m masker) mask(text string) string {
	if len(m) == 0 {
		return text
	}
	var byFirstByte [256][]string
	for _, sought := range m {
		first := lower(sought[0])
		byFirstByte[first] = append(byFirstByte[first], sought)
	}
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		candidates := byFirstByte[lower(text[at])]
		for _, escape := range escapesAt(text[at:]) {
			candidates = slices.Concat(candidates, byFirstByte[lower(escape.plain[0])])
		}
		length := longestMatch(text[at:], candidates)
		if length == 0 {
			at++
			continue
		}
		masked.WriteString(text[copied:at])
		masked.WriteString(Mask)
		at += length
		copied = at
	}
	return masked.String() + text[copied:]
}

func longestMatch(text string, candidates []string) int {
	longest := 0
	for _, sought := range candidates {
		if rest, found := cutSpelling(text, sought); found {
			longest = max(longest, len(text)-len(rest))
		}
	}
	return longest
}

// cutSpelling returns what follows if text starts with some spelling of sought.
func cutSpelling(text, sought string) (rest string, found bool) {
	for matched := range len(sought) {
		if text == "" {
			return "", false
		}
		// Base64 is often broken into lines.
		if matched > 0 && sought[matched] != text[0] {
			text = strings.TrimLeft(text, "\r\n")
		}
		// What looks like an escape may be the secret's own characters, so both readings are tried.
		if rest, found := cutEscaped(text, sought[matched:]); found {
			return rest, true
		}
		if text == "" || lower(text[0]) != lower(sought[matched]) {
			return "", false
		}
		text = text[1:]
	}
	return text, true
}

// cutEscaped is cutSpelling for a text that starts with an escape.
func cutEscaped(text, sought string) (rest string, found bool) {
	for _, escape := range escapesAt(text) {
		after, matches := strings.CutPrefix(sought, escape.plain)
		if !matches {
			continue
		}
		if rest, found := cutSpelling(text[escape.size:], after); found {
			return rest, true
		}
	}
	return "", false
}

// escape is a sequence of size bytes that stands for plain, as %20 does for a space.
type escape struct {
	plain string
	size  int
}

// escapesAt returns the ways to read the start of text as an escape. A URL inside
// a URL, or JSON inside JSON, is escaped twice, and so gives a second one.
func escapesAt(text string) []escape {
	const longestEscape = 16
	plain, size := unescape(text)
	if size == 0 {
		return nil
	}
	escapes := []escape{{plain, size}}
	if plain != "%" && plain != "&" && plain != "+" && plain != `\` {
		return escapes
	}
	following := text[size:min(len(text), size+longestEscape)]
	// JSON inside JSON has a backslash before the escaped character too.
	if plain == `\` && strings.HasPrefix(following, `\`) {
		following = following[1:]
		size++
	}
	if inner, innerSize := unescape(plain + following); innerSize > 0 {
		escapes = append(escapes, escape{inner, size + innerSize - 1})
	}
	return escapes
}

// unescape returns what the escape at the start of text stands for, and its size, which is 0 if there is none.
func unescape(text string) (plain string, size int) {
	switch {
	case text == "":
	case text[0] == '+':
		return " ", 1
	case text[0] == '%' && len(text) >= 3:
		if code, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return string([]byte{byte(code)}), 3
		}
	case text[0] == '\\' && len(text) >= 2:
		return unescapeJSON(text)
	case text[0] == '&':
		const longestEntity = 10
		entity := text[:strings.IndexByte(text[:min(len(text), longestEntity)], ';')+1]
		if plain := html.UnescapeString(entity); plain != entity {
			return plain, len(entity)
		}
	}
	return "", 0
}

func unescapeJSON(text string) (plain string, size int) {
	if index := strings.IndexByte(`"\/'bfnrt`, text[1]); index >= 0 {
		return "\"\\/'\b\f\n\r\t"[index : index+1], 2
	}
	const unitSize = len(`\u0000`)
	first := codeUnit(text)
	if first < 0 {
		return "", 0
	}
	if pair := utf16.DecodeRune(first, codeUnit(text[unitSize:])); pair != utf8.RuneError {
		return string(pair), 2 * unitSize
	}
	return string(first), unitSize
}

// codeUnit reads a \uXXXX at the start of text, or returns -1.
func codeUnit(text string) rune {
	if len(text) < len(`\u0000`) || !strings.HasPrefix(text, `\u`) {
		return -1
	}
	code, err := strconv.ParseUint(text[2:6], 16, 16)
	if err != nil {
		return -1
	}
	return rune(code)
}

func lower(character byte) byte {
	if character >= 'A' && character <= 'Z' {
		return character + 'a' - 'A'
	}
	return character
}
