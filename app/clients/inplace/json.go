package inplace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// hujson recurses without a limit of its own.
const maxJSONDepth = 1000

// JSON is JSON that may have comments and trailing commas. Of two equal keys the last counts, as in JavaScript.
type JSON struct{}

// Extensions is a set of things that plain JSON does not allow.
type Extensions int

// The members of Extensions.
const (
	Comments Extensions = 1 << iota
	TrailingCommas
)

// ExtensionsOf tells which a text uses. One that does not parse uses none.
func ExtensionsOf(text []byte) (used Extensions) {
	if json.Valid(text) {
		return 0
	}
	root, err := parseJSON(withRoot(text))
	if err != nil {
		return 0
	}
	note := func(extension Extensions, found bool) {
		if found {
			used |= extension
		}
	}
	for value := range root.All() {
		note(Comments, !isBlank(value.BeforeExtra) || !isBlank(value.AfterExtra))
		switch inner := value.Value.(type) {
		case *hujson.Object:
			note(Comments, !isBlank(inner.AfterExtra))
			note(TrailingCommas, hasTrailingComma(inner))
		case *hujson.Array:
			note(Comments, !isBlank(inner.AfterExtra))
			note(TrailingCommas, len(inner.Elements) > 0 && inner.Elements[len(inner.Elements)-1].AfterExtra != nil)
		}
	}
	return used
}

// Decode gives numbers as json.Number.
func (JSON) Decode(text []byte) (map[string]any, error) {
	if !json.Valid(text) || nestsDeeperThan(text, maxJSONDepth) { // plain JSON skips the slower parser
		root, err := parseJSON(withRoot(text))
		if err != nil {
			return nil, err
		}
		root.Standardize()
		text = root.Pack()
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var document map[string]any
	if err := decoder.Decode(&document); err != nil || document == nil {
		return nil, errNoObject
	}
	return document, nil
}

var errNoObject = errors.New("it does not hold a JSON object")

// Set follows the indentation and line endings around the place.
func (JSON) Set(text []byte, path []string, value any) ([]byte, error) {
	text = withRoot(text)
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	style := styleOf(text, root)
	found, depth := descend(&root, path)
	if _, isObject := found.Value.(*hujson.Object); isObject && depth < len(path) {
		return style.addMember(text, found, path[depth], nest(path[depth+1:], value)), nil
	}
	return splice(text, span{found.StartOffset, found.EndOffset},
		style.render(nest(path[depth:], value), indentAt(text, found.StartOffset))), nil
}

// Remove also takes out earlier members of that name, which would otherwise come to count.
func (j JSON) Remove(text []byte, path []string) ([]byte, error) {
	root, err := parseJSON(withRoot(text))
	if err != nil {
		return nil, err
	}
	parent, depth := descend(&root, path[:len(path)-1])
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject || depth < len(path)-1 {
		return text, nil
	}
	i := lastMember(object, path[depth])
	if i < 0 {
		return text, nil
	}
	member, comma := object.Members[i], -1
	if i < len(object.Members)-1 || hasTrailingComma(object) {
		comma = commaAfter(member)
	} else if i > 0 {
		comma = commaAfter(object.Members[i-1])
	}
	edited := cutMember(text, span{member.Name.StartOffset, member.Value.EndOffset}, comma)
	if inside := (span{parent.StartOffset + 1, parent.EndOffset - 1 - len(text) + len(edited)}); isBlank(edited[inside.start:inside.end]) {
		edited = splice(edited, inside, "")
	}
	return j.Remove(edited, path)
}

// withRoot gives a text that is blank, or only comments, an empty object.
func withRoot(text []byte) []byte {
	end := lineEnding(text)
	if !hujson.Extra(slices.Concat(text, []byte(end))).IsValid() {
		return text
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return slices.Concat(text, []byte(end+"{}"+end))
	}
	return slices.Concat(text, []byte("{}"+end))
}

// hujson quotes a literal that it cannot read, and that may be a key.
var quotedLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)invalid literal: .*`) })

func parseJSON(text []byte) (hujson.Value, error) {
	if nestsDeeperThan(text, maxJSONDepth) {
		return hujson.Value{}, fmt.Errorf("it nests more than %d levels deep", maxJSONDepth)
	}
	// The copy is hujson's to change, and its added line ending closes a comment on the last line.
	root, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return root, fmt.Errorf("it is not valid JSON: it breaks off at line %d",
			1+bytes.Count(bytes.TrimRight(text, " \t\r\n"), []byte("\n")))
	}
	if err != nil {
		message := quotedLiteral().ReplaceAllString(err.Error(),
			`invalid value (text needs double quotes, and a backslash is written \\)`)
		return root, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(message, "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return root, errNoObject
	}
	return root, nil
}

func nestsDeeperThan(text []byte, limit int) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= limit; i++ {
		switch c := text[i]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(text[i:], []byte("//")):
			i = nextLine(text, i) - 1
		case bytes.HasPrefix(text[i:], []byte("/*")):
			_, rest, _ := bytes.Cut(text[i+2:], []byte("*/"))
			i = len(text) - len(rest) - 1
		}
	}
	return depth > limit
}

// descend follows a path as far as it exists, and says how many keys that was.
func descend(value *hujson.Value, path []string) (*hujson.Value, int) {
	for depth, name := range path {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			return value, depth
		}
		i := lastMember(object, name)
		if i < 0 {
			return value, depth
		}
		value = &object.Members[i].Value
	}
	return value, len(path)
}

func lastMember(object *hujson.Object, name string) int {
	for i, member := range slices.Backward(object.Members) {
		if literal, ok := member.Name.Value.(hujson.Literal); ok && literal.String() == name {
			return i
		}
	}
	return -1
}

func hasTrailingComma(object *hujson.Object) bool {
	return len(object.Members) > 0 && object.Members[len(object.Members)-1].Value.AfterExtra != nil
}

func commaAfter(member hujson.ObjectMember) int {
	return member.Value.EndOffset + len(member.Value.AfterExtra)
}

// jsonStyle is how a text is laid out. With no line ending, it is all on one line.
type jsonStyle struct{ ending, step string }

func styleOf(text []byte, root hujson.Value) jsonStyle {
	object, _ := root.Value.(*hujson.Object)
	if len(object.Members) == 0 {
		return jsonStyle{lineEnding(text), "  "}
	}
	if !bytes.Contains(text[root.StartOffset:root.EndOffset], []byte("\n")) {
		return jsonStyle{}
	}
	return jsonStyle{lineEnding(text), strings.TrimPrefix(indentAt(text, object.Members[0].Name.StartOffset),
		indentAt(text, root.StartOffset))}
}

func (s jsonStyle) lineAt(indent string) string {
	if s.ending == "" {
		return ""
	}
	return s.ending + indent
}

func (s jsonStyle) render(value any, indent string) string {
	object, isObject := value.(Object)
	if !isObject {
		return scalar(value)
	}
	members := make([]string, len(object))
	for i, field := range object {
		members[i] = s.lineAt(indent+s.step) + s.member(field.Name, field.Value, indent+s.step)
	}
	return "{" + strings.Join(members, ",") + s.lineAt(indent) + "}"
}

func (s jsonStyle) member(name string, value any, indent string) string {
	return scalar(name) + ": " + s.render(value, indent)
}

// addMember writes after the object's last member and any comments that follow it.
func (s jsonStyle) addMember(text []byte, parent *hujson.Value, name string, value any) []byte {
	object, _ := parent.Value.(*hujson.Object)
	closing := parent.EndOffset - 1
	at := len(bytes.TrimRight(text[:closing], " \t\r\n"))
	ownLine := bytes.Contains(text[at:closing], []byte("\n"))
	if ownLine {
		s.ending = lineEnding(text[at:closing])
		at = nextLine(text, at) - len(s.ending)
	}
	outer := indentAt(text, parent.StartOffset)
	if len(object.Members) == 0 {
		added := s.lineAt(outer+s.step) + s.member(name, value, outer+s.step)
		if !ownLine {
			added += s.lineAt(outer)
		}
		return insert(text, at, added)
	}
	last := object.Members[len(object.Members)-1]
	added := " " + jsonStyle{}.member(name, value, "")
	if ownLine {
		indent := indentAt(text, last.Name.StartOffset)
		added = s.lineAt(indent) + s.member(name, value, indent)
	}
	if hasTrailingComma(object) {
		return insert(text, at, added+",")
	}
	return insert(insert(text, at, added), last.Value.EndOffset, ",")
}
