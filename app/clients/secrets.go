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

// withoutKeys replaces every Backlog API key that source gives, wherever it stands in text.
func withoutKeys(text, source, replacement string) string {
	const shortestKey = 8 // anything shorter may be an ordinary word elsewhere in the file
	var pairs []string
	for _, match := range backlogKey().FindAllStringSubmatch(source, -1) {
		if len(match[2]) >= shortestKey {
			pairs = append(pairs, match[2], replacement)
		}
	}
	return strings.NewReplacer(pairs...).Replace(backlogKey().ReplaceAllString(text, "${1}"+replacement+"${3}"))
}

// preview is a unified diff that is safe to show: no secrets, no control characters, no endless lines.
func preview(path, before, after string) string {
	diff := withoutKeys(udiff.Unified(path, path, before, after), before, hiddenSecret)
	var shown strings.Builder
	for line := range strings.Lines(diff) {
		line = anySecret().ReplaceAllString(strings.TrimRight(line, "\r\n"), "${1}"+hiddenSecret)
		shown.WriteString(strings.Map(printable, clip(line)) + "\n")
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
