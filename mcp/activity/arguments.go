package activity

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

const (
	// longestArgument, in characters, has room for a statement of SQL.
	longestArgument = 1000
	// longestName tells a key, a name or a few words from a text.
	longestName      = 100
	maxArgumentBytes = 8_000

	leftOut = "…"
)

var longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9]{24,}`) })

// withoutKeys leaves out what may be an API key or a token that was pasted by mistake.
func withoutKeys(given string) string {
	return longWord().ReplaceAllStringFunc(given, func(word string) string {
		if backlog.IsDocumentID(word) || !strings.ContainsAny(word, "0123456789") {
			return word
		}
		return leftOut
	})
}

// Arguments returns a read's arguments as the log keeps them. The arguments of a
// custom tool may be whole texts, so with namesOnly just the short ones are kept.
func Arguments(given map[string]any, namesOnly bool) json.RawMessage {
	kept := map[string]any{}
	filter := argumentFilter{namesOnly: namesOnly, room: maxArgumentBytes}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := filter.value(given[name])
		if value == nil {
			continue
		}
		if name == "cursor" { // it tells only that this is a later page
			value = leftOut
		}
		kept[clip(name)] = value
		filter.room -= len(name)
		if filter.room < 0 {
			break
		}
	}
	if len(kept) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(kept) // it was decoded from JSON
	return encoded
}

type argumentFilter struct {
	namesOnly bool
	// room is how many more bytes may be kept.
	room int
}

// value returns nil for what says nothing, such as the placeholders that some clients send.
func (f *argumentFilter) value(given any) any {
	switch typed := given.(type) {
	case string:
		return f.text(typed)
	case []any:
		return f.list(typed)
	case map[string]any:
		return f.object(typed)
	case nil:
		return nil
	case bool:
		f.room -= len("false")
		return given
	}
	return f.number(given)
}

func (f *argumentFilter) number(given any) any {
	digits := len(fmt.Sprint(given))
	if digits > longestName {
		return leftOut
	}
	f.room -= digits
	return given
}

func (f *argumentFilter) text(given string) any {
	given = strings.TrimSpace(given)
	if given == "" || given == "null" || given == "undefined" {
		return nil
	}
	if backlog.IsURL(given) {
		given, _, _ = strings.Cut(given, "?")
	}
	given = text.Shorten(withoutKeys(given), longestArgument)
	isText := strings.Contains(given, "\n") || text.Shorten(given, longestName) != given
	if f.namesOnly && isText {
		given = leftOut
	}
	f.room -= len(given)
	return given
}

func (f *argumentFilter) list(given []any) any {
	var kept []any
	for _, item := range given {
		if f.room < 0 {
			return append(kept, leftOut)
		}
		if value := f.value(item); value != nil {
			kept = append(kept, value)
			f.room -= len(`"",`)
		}
	}
	if kept == nil {
		return nil
	}
	return kept
}

func (f *argumentFilter) object(given map[string]any) any {
	kept := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if f.room < 0 {
			break
		}
		if value := f.value(given[name]); value != nil {
			kept[clip(name)] = value
			f.room -= len(name) + len(`"":"",`)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// Asked is a read's arguments by name, each as the words of its value or list.
type Asked map[string][]string

// Asked returns the arguments that the log has kept.
func (e Entry) Asked() Asked {
	if len(e.Arguments) == 0 {
		return nil
	}
	var given map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(e.Arguments)))
	decoder.UseNumber()
	_ = decoder.Decode(&given) // a line that was edited by hand shows none
	asked := Asked{}
	for name, value := range given {
		asked[name] = wordsOf(value)
	}
	return asked
}

// One returns an argument's value, or its list with commas. It is "" for one that was not given.
func (a Asked) One(name string) string { return strings.Join(a[name], ", ") }

func wordsOf(value any) (words []string) {
	switch typed := value.(type) {
	case []any:
		for _, item := range typed {
			words = append(words, wordsOf(item)...)
		}
		return words
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(typed)) {
			words = append(words, wordsOf(typed[name])...)
		}
		return []string{strings.Join(words, " ")}
	}
	return []string{fmt.Sprint(value)}
}
