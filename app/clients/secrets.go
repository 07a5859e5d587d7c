package clients

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	removedKey  = "REMOVED"
	shortestKey = 8 // anything shorter may be an ordinary word elsewhere in the file
)

// Each pattern's first group is a key. They work on text, not on parsed values, so they also find what is commented out.
var (
	// keysAnywhere are named as Backlog's: BACKLOG_API_KEY, backlogApiKey, Backlog-API-Key, ?apiKey=.
	keysAnywhere = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{keyNamed(`(?i:backlog[\w.-]*(?:api[_-]?key|api[_-]?token)|backlog_(?:key|token))`),
			keyNamed(`[?&]apiKey`)}
	})
	// keysOfAServer count only in the entry of a server that has to do with Backlog.
	// There, any word in the form of Backlog's keys is taken for one.
	keysOfAServer = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{keyNamed(`(?i:api[_-]?key)`), regexp.MustCompile(`\b([0-9A-Za-z]{64})\b`)}
	})
)

// keyNamed matches NAME=KEY, "NAME": "KEY" and "--NAME", "KEY". It leaves out references such as ${KEY}.
func keyNamed(name string) *regexp.Regexp {
	const quote, gap = `(?:\\?["'])`, `(?:\s|\\[nrt])*`
	assignment := name + quote + `?\s*[:=]\s*` + quote + `*`
	flag := `--[\w-]*` + name + `(?:` + quote + `\s*,\s*` + quote + `| )`
	return regexp.MustCompile(`(?:` + assignment + `|` + flag + `)` + gap + `([0-9A-Za-z][\w-]*)(?:[\s"'\\,&#;}]|$)`)
}

// withoutKeys replaces each Backlog API key that the file holds, wherever it stands in text.
func (f file) withoutKeys(text, replacement string) string {
	keys := findKeys(string(f.text), keysAnywhere())
	for name, entry := range f.servers {
		described := describeEntry(name, entry)
		if strings.Contains(strings.ToLower(described), "backlog") {
			keys = append(keys, findKeys(described, keysOfAServer())...)
		}
		for _, space := range readServer(entry).nulabSpaces() {
			keys = append(keys, space.APIKey)
		}
	}
	// Longest first, in case one key starts with another.
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, key := range keys {
		if len(key) >= shortestKey {
			pairs = append(pairs, key, replacement)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// findKeys passes over a value that names a variable, as in env_http_headers = {Backlog-API-Key = "MY_KEY"}.
func findKeys(text string, patterns []*regexp.Regexp) (keys []string) {
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if key := match[1]; !isVariableName(key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func isVariableName(word string) bool {
	return strings.Contains(word, "_") && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

func describeEntry(name string, entry any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{name: entry}) // an entry that has no JSON form is searched as the file's text only
	return text.String()
}
