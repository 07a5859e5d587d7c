package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

const (
	// MaxArgumentBytes caps the arguments of one call.
	MaxArgumentBytes = 4 << 20
	maxListItems     = 1000
	spaceArgument    = "space"
)

// Arguments is a call's JSON, with numbers kept as json.Number.
type Arguments map[string]any

// BadInput returns an error about what the model passed.
func BadInput(format string, args ...any) error {
	return backlog.Errorf(backlog.BadInput, format, args...)
}

// TakeSpace removes and returns the argument that picks one of several spaces.
func (a Arguments) TakeSpace() string {
	named := a[spaceArgument]
	delete(a, spaceArgument)
	if isBlank(named) {
		return ""
	}
	return fmt.Sprint(named)
}

// ParseArguments reads a call's JSON, which may be empty.
func ParseArguments(raw json.RawMessage) (Arguments, error) {
	if len(raw) > MaxArgumentBytes {
		return nil, BadInput("The arguments are over the limit of %d MB. Split the work into several calls.", MaxArgumentBytes>>20)
	}
	given := Arguments{}
	if len(bytes.TrimSpace(raw)) == 0 {
		return given, nil
	}
	value, err := parseJSON(raw)
	if err != nil {
		return nil, BadInput("The arguments are not valid JSON: %v.", err)
	}
	if isBlank(value) {
		return given, nil
	}
	given, ok := unquoted(value).(map[string]any)
	if !ok {
		return nil, BadInput(`The arguments must be a JSON object, such as {"issue":"APP-1"}.`)
	}
	// Gemini CLI adds this to every tool.
	delete(given, "wait_for_previous")
	return given, nil
}

func parseJSON(raw []byte) (value any, err error) {
	if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// unquoted opens a list or object that a model sent inside a string.
func unquoted(value any) any {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		if parsed, err := parseJSON([]byte(text)); err == nil {
			return parsed
		}
	}
	return value
}

// isBlank reports whether a value is one of the ways to say "not given".
func isBlank(value any) bool {
	list, isList := value.([]any)
	members, isObject := value.(map[string]any)
	return value == nil || value == "" || isList && len(list) == 0 || isObject && len(members) == 0
}

type argumentDecoder struct {
	refs []string
	// canClear is set for a tool that empties the fields named in its argument clear.
	canClear bool
}

func (d *argumentDecoder) object(shape object, given map[string]any, target reflect.Value, prefix string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !shape.has(name) {
			return unknownArgument(shape, prefix, name)
		}
	}
	for _, declared := range shape {
		field := target.FieldByIndex(declared.index)
		if value := given[declared.name]; !isBlank(value) {
			if err := d.value(declared, value, field, prefix+declared.name); err != nil {
				return err
			}
		}
		if declared.required && field.IsZero() {
			return backlog.Faultf(backlog.ArgumentMissing, "The argument %s%s is required.", prefix, declared.name)
		}
	}
	return nil
}

func unknownArgument(shape object, prefix, name string) error {
	if len(shape) == 0 {
		return backlog.Faultf(backlog.ArgumentUnknown, "Unknown argument %q. This tool takes none.", text.Shorten(name, 60))
	}
	names := make([]string, len(shape))
	for i, declared := range shape {
		names[i] = declared.name
	}
	return backlog.Faultf(backlog.ArgumentUnknown, "Unknown argument %q. Valid ones: %s.", prefix+text.Shorten(name, 60), strings.Join(names, ", "))
}

func (d *argumentDecoder) value(declared property, value any, target reflect.Value, path string) error {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.value(declared, value, target.Elem(), path)
	case reflect.Slice:
		return d.list(declared, value, target, path)
	case reflect.Struct:
		members, ok := unquoted(value).(map[string]any)
		if !ok {
			return BadInput("%s must be an object like this schema: %s", path, declared.items.schema())
		}
		return d.object(declared.items, members, target, path+".")
	default:
		return d.scalar(declared, value, target, path)
	}
}

func (d *argumentDecoder) list(declared property, value any, target reflect.Value, path string) error {
	items, isList := unquoted(value).([]any)
	// One text, such as a custom field's, may itself look like a list.
	if _, isText := value.(string); !isList || isText && target.Type() == reflect.TypeFor[OneOrMany]() && !allStrings(items) {
		items = declared.asList(value)
	}
	if len(items) > maxListItems {
		return BadInput("%s has %d items, and the limit is %d. Split the work into several calls.", path, len(items), maxListItems)
	}
	for i, item := range items {
		if isBlank(item) {
			continue
		}
		element := reflect.New(target.Type().Elem()).Elem()
		if err := d.value(declared, item, element, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
		target.Set(reflect.Append(target, element))
	}
	return nil
}

// asList makes a list of a value that is none. It opens the two short forms that
// can mean nothing else: keys between commas, and {"NAME":VALUE} for name and value pairs.
func (p property) asList(value any) (items []any) {
	members, _ := unquoted(value).(map[string]any)
	if len(p.items) == 2 && p.items[0].name == "name" && p.items[1].name == "value" && members["name"] == nil && members["value"] == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			items = append(items, map[string]any{"name": name, "value": members[name]})
		}
	}
	if typed, _ := value.(string); p.ref && strings.ContainsAny(typed, ",，、") {
		for _, part := range text.SplitCommas(typed) {
			part = text.Tidy(part)
			_, isIssue := backlog.IssueKey(part)
			// A project's name may hold a comma, so its key must be in capitals.
			if key, isProject := backlog.ProjectKey(part); !isIssue && (!isProject || key != part) {
				return []any{value}
			}
			items = append(items, part)
		}
	}
	if items == nil {
		return []any{value}
	}
	return items
}

func allStrings(items []any) bool {
	return !slices.ContainsFunc(items, func(item any) bool { _, ok := item.(string); return !ok })
}

func (d *argumentDecoder) scalar(declared property, value any, target reflect.Value, path string) error {
	if declared.ref {
		value = unquoted(value)
	}
	if list, ok := value.([]any); ok && len(list) == 1 {
		value = list[0]
	}
	switch value.(type) {
	case string, json.Number, bool:
	default:
		return BadInput("%s takes one %s.", path, declared.node(target.Type()).Type)
	}
	typed := fmt.Sprint(value)
	switch target.Kind() {
	case reflect.String:
		return d.text(declared, typed, target, path)
	case reflect.Bool:
		truth, err := strconv.ParseBool(text.Fold(typed))
		if err != nil {
			return BadInput("%s must be true or false.", path)
		}
		target.SetBool(truth)
	default:
		number, err := strconv.ParseFloat(text.Tidy(typed), 64)
		if d.canClear && search.IsNone(typed) {
			return BadInput("%s must be a number, not %q. To empty a field, name it in clear.", path, text.Shorten(typed, 40))
		}
		if err != nil || math.IsNaN(number) || math.Abs(number) >= 1<<53 {
			return BadInput("%s must be a number, not %q.", path, text.Shorten(typed, 40))
		}
		if target.CanFloat() {
			target.SetFloat(number)
		} else if target.SetInt(int64(number)); number != math.Trunc(number) || number < 0 {
			return BadInput("%s must be a whole number, 0 or more.", path)
		}
	}
	return nil
}

func (d *argumentDecoder) text(declared property, typed string, target reflect.Value, path string) error {
	if target.Type() == reflect.TypeFor[Flag]() {
		flag, ok := parseFlag(typed)
		if !ok {
			return BadInput("%s must be yes or no.", path)
		}
		typed = string(flag)
	}
	if declared.enum != nil {
		index := slices.IndexFunc(declared.enum, func(choice string) bool { return text.SameWord(choice, typed) })
		if index < 0 {
			return backlog.Faultf(backlog.NameUnknown, "%s cannot be %q. Choose from: %s.", path, text.Shorten(typed, 40), strings.Join(declared.enum, ", "))
		}
		typed = declared.enum[index]
	}
	if declared.ref {
		d.refs = append(d.refs, typed)
	}
	target.SetString(typed)
	return nil
}
