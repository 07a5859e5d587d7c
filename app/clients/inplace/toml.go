package inplace

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML is TOML, whether its tables are written with headers, inline or with dotted keys.
type TOML struct{}

// Decode gives nan as a string, so that two decodings of one text are equal.
func (TOML) Decode(text []byte) (map[string]any, error) {
	document := map[string]any{}
	if err := toml.Unmarshal(text, &document); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			message = fmt.Sprintf("line %d, column %d: %s", line, column, message)
		}
		return nil, fmt.Errorf("it is not valid TOML: %s", message)
	}
	comparableValue(document)
	return document, nil
}

func comparableValue(value any) any {
	switch value := value.(type) {
	case float64:
		if math.IsNaN(value) {
			return "nan"
		}
	case []any:
		for i := range value {
			value[i] = comparableValue(value[i])
		}
	case map[string]any:
		for name := range value {
			value[name] = comparableValue(value[name])
		}
	}
	return value
}

// statement is a table's header, or a key with its value.
type statement struct {
	path    []string // from the top of the text
	whole   span
	value   span // empty for a header
	header  bool
	section int  // how many keys of path come from the header or inline table around it
	inline  bool // it is inside an inline table
	table   bool // its value is an inline table
}

func parseTOML(text []byte) ([]statement, error) {
	var parser unstable.Parser
	parser.Reset(text)
	var statements []statement
	var section []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			statements = appendKeyValue(statements, text, node, section, false)
			continue
		}
		var keys span
		section, keys = keysOf(node)
		statements = append(statements, statement{path: section, header: true, section: len(section),
			whole: span{lineStart(text, keys.start), lineEnd(text, keys.end)}})
	}
	return statements, parser.Error()
}

func appendKeyValue(statements []statement, text []byte, node *unstable.Node, section []string, inline bool) []statement {
	names, keys := keysOf(node)
	end := int(node.Raw.Offset + node.Raw.Length)
	valueStart := end - len(bytes.TrimLeft(text[keys.end:end], " \t="))
	s := statement{
		path: slices.Concat(section, names), whole: span{keys.start, end}, value: span{valueStart, end},
		section: len(section), inline: inline, table: node.Value().Kind == unstable.InlineTable,
	}
	statements = append(statements, s)
	// Only shallow tables are ever edited, and listing the paths of deep ones would take quadratic memory.
	const deepestEdit = 8
	for children := node.Value().Children(); s.table && len(s.path) < deepestEdit && children.Next(); {
		statements = appendKeyValue(statements, text, children.Node(), s.path, true)
	}
	return statements
}

func keysOf(node *unstable.Node) (names []string, at span) {
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		if names == nil {
			at.start = int(key.Raw.Offset)
		}
		names = append(names, string(key.Data))
		at.end = int(key.Raw.Offset + key.Raw.Length)
	}
	return names, at
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// Set writes a new Object two keys deep as a table at the end of the text, and anything else beside its siblings.
func (t TOML) Set(text []byte, path []string, value any) ([]byte, error) {
	statements, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	var holder, sibling *statement // the deepest table around the path, and the last key in that table
	for i := range statements {
		s := &statements[i]
		switch {
		case !s.header && hasPrefix(path, s.path) && (len(s.path) == len(path) || !s.table):
			return splice(text, s.value, renderTOML(nest(path[len(s.path):], value))), nil
		case hasPrefix(s.path, path): // the old value is a table of several statements
			if text, err = t.Remove(text, path); err != nil {
				return nil, err
			}
			return t.Set(text, path, value)
		case hasPrefix(path, s.path) && (holder == nil || len(s.path) > len(holder.path)):
			holder = s
		}
	}
	var section []string
	if holder != nil {
		section = holder.path
	}
	for i, s := range statements {
		if !s.header && slices.Equal(s.path[:s.section], section) {
			sibling = &statements[i]
		}
	}
	pair := dotted(path[len(section):]) + " = " + renderTOML(value)
	object, isObject := value.(Object)
	switch {
	case holder != nil && holder.table && sibling == nil:
		return insert(text, holder.value.start+1, " "+pair), nil
	case holder != nil && holder.table:
		return insert(text, sibling.whole.end, ", "+pair), nil
	case isObject && len(path) <= 2:
		return appendTable(text, path, object), nil
	case sibling != nil:
		return insert(text, lineEnd(text, sibling.whole.end), lineEnding(text)+indentAt(text, sibling.whole.start)+pair), nil
	case holder != nil:
		return insert(text, holder.whole.end, lineEnding(text)+pair), nil
	}
	return insert(text, 0, pair+lineEnding(text)), nil
}

// appendTable keeps a missing final line ending missing, so that Remove can give the text back.
func appendTable(text []byte, path []string, object Object) []byte {
	end := lineEnding(text)
	lines := []string{"[" + dotted(path) + "]"}
	for _, field := range object {
		lines = append(lines, dotted([]string{field.Name})+" = "+renderTOML(field.Value))
	}
	table := strings.Join(lines, end)
	switch {
	case len(text) == 0:
		return []byte(table + end)
	case text[len(text)-1] == '\n':
		return insert(text, len(text), end+table+end)
	}
	return insert(text, len(text), end+end+table)
}

// Remove keeps comments that have a line of their own.
func (TOML) Remove(text []byte, path []string) ([]byte, error) {
	statements, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(statements) {
		switch {
		case !hasPrefix(s.path, path):
		case !s.inline:
			text = cutLines(text, s)
		case s.section < len(path): // otherwise it goes with the inline table around it
			text = cutMember(text, s.whole, inlineComma(text, statements, s))
		}
	}
	return text, nil
}

func cutLines(text []byte, s statement) []byte {
	lines := span{lineStart(text, s.whole.start), nextLine(text, s.whole.end)}
	if s.header && lines.start > 0 {
		if above := lineStart(text, lines.start-1); isBlank(text[above:lines.start]) {
			lines.start = above
		}
	}
	if text[lines.end-1] != '\n' {
		lines.start = len(bytes.TrimSuffix(bytes.TrimSuffix(text[:lines.start], []byte("\n")), []byte("\r")))
	}
	return splice(text, lines, "")
}

// inlineComma finds the comma that goes with a member of an inline table: its own, or else the one before it.
func inlineComma(text []byte, statements []statement, member statement) int {
	if at := skipFiller(text, member.whole.end); text[at] == ',' {
		return at
	}
	for _, s := range slices.Backward(statements) {
		if s.inline && s.whole.end <= member.whole.start && slices.Equal(s.path[:s.section], member.path[:member.section]) {
			return skipFiller(text, s.whole.end)
		}
	}
	return -1
}

// skipFiller passes spaces, line endings and comments inside an inline table.
func skipFiller(text []byte, at int) int {
	for {
		switch text[at] {
		case ' ', '\t', '\r', '\n':
			at++
		case '#':
			at = nextLine(text, at)
		default:
			return at
		}
	}
}

func renderTOML(value any) string {
	object, isObject := value.(Object)
	if !isObject {
		return scalar(value)
	}
	pairs := make([]string, len(object))
	for i, field := range object {
		pairs[i] = dotted([]string{field.Name}) + " = " + renderTOML(field.Value)
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}

func dotted(path []string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	keys := slices.Clone(path)
	for i, key := range keys {
		if key == "" || strings.Trim(key, bare) != "" {
			keys[i] = scalar(key)
		}
	}
	return strings.Join(keys, ".")
}
