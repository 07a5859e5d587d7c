package clients

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

const (
	removedKey   = "REMOVED"
	hiddenSecret = "********"
	maxDiffLine  = 600 // bytes; a minified file is one long line
)

// The patterns work on text, not on parsed values, so they also find what is commented out or overridden.
var (
	backlogKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(BACKLOG_\w*API_KEY(?:\\?["'])?\s*[:=]\s*(?:\\?["'])*\s*)([^\s"'\\,${}\[\]]+)([\s"'\\,}]|$)`)
	})
	anySecret = sync.OnceValue(func() *regexp.Regexp {
		const name = `(?:key|token|secret|password|authorization|credentials?)`
		return regexp.MustCompile(`(?i)(` + name + `["']?\s*[:=]\s*["'](?:Bearer )?|` + name + `=|--[\w-]*` + name + `["'],\s*["']|Bearer )[^"'\s&]+`)
	})
)

// withoutKeys replaces every Backlog API key of a file, wherever it stands in text.
func (f file) withoutKeys(text, replacement string) string {
	var keys, pairs []string
	for _, match := range backlogKey().FindAllSubmatch(f.text, -1) {
		keys = append(keys, string(match[2]))
	}
	for _, entry := range f.servers { // these may be written with escapes around them
		for _, space := range readServer(entry).nulabSpaces() {
			keys = append(keys, space.APIKey)
		}
	}
	const shortestKey = 8 // anything shorter may be an ordinary word elsewhere in the file
	for _, key := range keys {
		if len(key) >= shortestKey {
			pairs = append(pairs, key, replacement)
		}
	}
	return strings.NewReplacer(pairs...).Replace(backlogKey().ReplaceAllString(text, "${1}"+replacement+"${3}"))
}

// preview is a unified diff that is safe to show: no secrets, no control characters, no endless lines.
func (f file) preview(after []byte) string {
	diff := f.withoutKeys(udiff.Unified(f.path, f.path, string(f.text), string(after)), hiddenSecret)
	var shown strings.Builder
	for line := range strings.Lines(diff) {
		line = anySecret().ReplaceAllString(clip(strings.TrimRight(line, "\r\n")), "${1}"+hiddenSecret)
		shown.WriteString(strings.Map(printable, line) + "\n")
	}
	return shown.String()
}

// clip keeps the part of a long line that holds our entry.
func clip(line string) string {
	if len(line) <= maxDiffLine {
		return line
	}
	head, rest := line[:1], line[1:]
	if at := strings.LastIndex(rest, `"`+ServerName+`"`); at > 0 {
		head, rest = head+"…", rest[at:]
	}
	if len(rest) > maxDiffLine {
		rest = strings.ToValidUTF8(rest[:maxDiffLine], "") + "…"
	}
	return head + rest
}

func printable(r rune) rune {
	if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return unicode.ReplacementChar
	}
	return r
}
