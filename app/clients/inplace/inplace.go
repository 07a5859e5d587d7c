// Package inplace changes single values in JSON (with comments) and TOML texts, and leaves every other byte as it is.
package inplace

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Format edits one kind of text, which is UTF-8 with no BOM. A path is a list of keys from the top.
type Format interface {
	// Decode gives the text's values. A text with none gives an empty map.
	Decode(text []byte) (map[string]any, error)
	// Set adds or replaces a string, bool, []string or Object, with any parents that are missing.
	Set(text []byte, path []string, value any) ([]byte, error)
	// Remove takes a value out, if it is there.
	Remove(text []byte, path []string) ([]byte, error)
}

// Object is a JSON object or a TOML table, in order.
type Object []Field

// Field is a member of an Object.
type Field struct {
	Name  string
	Value any
}

// nest wraps a value in one object for each key.
func nest(path []string, value any) any {
	for _, name := range slices.Backward(path) {
		value = Object{{name, value}}
	}
	return value
}

// span is a range of bytes.
type span struct{ start, end int }

func splice(text []byte, at span, with string) []byte {
	return slices.Concat(text[:at.start], []byte(with), text[at.end:])
}

func insert(text []byte, at int, with string) []byte { return splice(text, span{at, at}, with) }

func lineEnding(text []byte) string {
	if at := bytes.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd is where the line's own ending starts.
func lineEnd(text []byte, at int) int {
	if n := bytes.IndexAny(text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(text)
}

// nextLine is where the following line starts.
func nextLine(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(text)
}

func indentAt(text []byte, at int) string {
	line := text[lineStart(text, at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, " \t\r\n")) == 0 }

// cut removes a span with its lines if it has them to itself, or else with the spaces before it.
func cut(text []byte, at span) []byte {
	start, end := lineStart(text, at.start), nextLine(text, at.end)
	if isBlank(text[start:at.start]) && isBlank(text[at.end:end]) {
		return splice(text, span{start, end}, "")
	}
	return splice(text, span{len(bytes.TrimRight(text[:at.start], " \t")), at.end}, "")
}

// cutMember removes a member of a comma-separated list, and one comma, which is before it, after it or (-1) nowhere.
func cutMember(text []byte, member span, comma int) []byte {
	switch {
	case comma >= member.end:
		return cut(splice(text, span{comma, comma + 1}, ""), member)
	case comma >= 0:
		return splice(cut(text, member), span{comma, comma + 1}, "")
	}
	return cut(text, member)
}

// scalar writes a string, bool or list of strings in the form that JSON and TOML share.
func scalar(value any) string {
	if list, ok := value.([]string); ok {
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = scalar(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and bools always encode
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\x7f", `\u007f`)
}
