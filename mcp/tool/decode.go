package tool

import (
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
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/lenient"
)

const (
	maxListItems = 1000
	// maxFaults is how many bad arguments one error names.
	maxFaults = 30
)

// decoder fills a tool's input struct from arguments as models really send them.
// It goes on after a fault, so that one error can name them all.
type decoder struct {
	// canClear is set for a tool that empties the fields named in its argument clear.
	canClear bool
	// refs are the values that name something in Backlog.
	refs   []string
	faults []*backlog.Error
}

func decode(shape object, given Arguments, input any) (refs []string, err error) {
	d := decoder{canClear: shape.has("clear")}
	d.object(shape, given, reflect.ValueOf(input).Elem(), "")
	if len(d.faults) == 0 {
		return d.refs, nil
	}
	var messages []string
	for _, fault := range d.faults[:min(len(d.faults), maxFaults)] {
		messages = append(messages, fault.Message)
	}
	if more := len(d.faults) - maxFaults; more > 0 {
		messages = append(messages, fmt.Sprintf("And %d more.", more))
	}
	return nil, backlog.Faultf(d.faults[0].Fault, "%s", strings.Join(messages, "\n"))
}

func (d *decoder) fail(format string, args ...any) { d.failWith("", format, args...) }

func (d *decoder) failWith(fault, format string, args ...any) {
	d.faults = append(d.faults, backlog.Faultf(fault, format, args...))
}

func (d *decoder) object(shape object, given map[string]any, target reflect.Value, prefix string) {
	if d.refuseUnknown(shape, given, prefix) {
		// What is missing is most likely the same argument under its right name.
		return
	}
	for _, declared := range shape {
		path, field := prefix+declared.name, target.FieldByIndex(declared.index)
		faultsBefore := len(d.faults)
		value := d.pick(declared, given, prefix)
		if !declared.isUnset(value) {
			d.value(declared, value, field, path)
		}
		if !declared.required || !field.IsZero() || len(d.faults) > faultsBefore {
			continue
		}
		if word, _ := value.(string); lenient.IsNullWord(word) {
			d.failWith(backlog.ArgumentMissing, "The argument %s is required, and the text %q counts as not given.", path, word)
		} else {
			d.failWith(backlog.ArgumentMissing, "The argument %s is required.", path)
		}
	}
}

func (d *decoder) refuseUnknown(shape object, given map[string]any, prefix string) (refused bool) {
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !shape.has(name) {
			unknown = append(unknown, strconv.Quote(prefix+text.Shorten(name, 60)))
		}
	}
	if len(unknown) == 0 {
		return false
	}
	advice := "This tool takes none."
	if len(shape) > 0 {
		advice = "Valid ones: " + strings.Join(slice.Map(shape, func(declared property) string { return declared.name }), ", ") + "."
	}
	d.failWith(backlog.ArgumentUnknown, "Unknown argument %s. %s", text.Shorten(strings.Join(unknown, ", "), 600), advice)
	return true
}

// pick returns what was given under a property's name or its alias.
func (d *decoder) pick(declared property, given map[string]any, prefix string) any {
	value, other := given[declared.name], given[declared.alias]
	switch {
	case declared.alias == "" || declared.isUnset(other):
		return value
	case !declared.isUnset(value) && !reflect.DeepEqual(value, other):
		d.fail("%s%s and %s are the same argument. Pass only one.", prefix, declared.name, declared.alias)
	}
	return other
}

func (p property) isUnset(value any) bool {
	if word, isText := value.(string); isText && p.literal {
		return word == ""
	}
	return lenient.IsPlaceholder(value)
}

func (d *decoder) value(declared property, value any, target reflect.Value, path string) {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(declared, value, target.Elem(), path)
	case reflect.Slice:
		d.list(declared, value, target, path)
	case reflect.Struct:
		members, ok := lenient.Unquoted(value).(map[string]any)
		if !ok {
			d.fail("%s must be an object like this schema: %s", path, declared.items.schema())
			return
		}
		d.object(declared.items, members, target, path+".")
	default:
		d.scalar(declared, value, target, path)
	}
}

func (d *decoder) list(declared property, value any, target reflect.Value, path string) {
	items := declared.itemsOf(value)
	if len(items) > maxListItems {
		d.fail("%s has %d items, and the limit is %d. Split the work into several calls.", path, len(items), maxListItems)
		return
	}
	for i, item := range items {
		if lenient.IsPlaceholder(item) || isUnfilledObject(item) {
			continue
		}
		element := reflect.New(target.Type().Elem()).Elem()
		d.value(declared, item, element, fmt.Sprintf("%s[%d]", path, i))
		target.Set(reflect.Append(target, element))
	}
}

// isUnfilledObject spots the one sample item that some clients put in a list, with a zero in every member.
func isUnfilledObject(item any) bool {
	members, isObject := item.(map[string]any)
	for _, member := range members {
		items, isList := member.([]any)
		isFilled := func(item any) bool { return !lenient.IsPlaceholder(item) && !isUnfilledObject(item) }
		isZero := member == false || member == json.Number("0") || isList && !slices.ContainsFunc(items, isFilled)
		if !isZero && !lenient.IsPlaceholder(member) {
			return false
		}
	}
	return isObject
}

// itemsOf makes a list of any value. It also opens the two short forms that can
// mean nothing else: keys between commas, and {"NAME":VALUE} for pairs of name and value.
func (p property) itemsOf(value any) []any {
	typed, isText := value.(string)
	switch opened := lenient.Unquoted(value).(type) {
	case []any:
		// One text, such as a custom field's "[1]", may itself look like a list.
		isNoString := func(item any) bool { return reflect.TypeOf(item) != reflect.TypeFor[string]() }
		if !isText || p.goType != reflect.TypeFor[OneOrMany]() || !slices.ContainsFunc(opened, isNoString) {
			return opened
		}
	case map[string]any:
		if p.items.isNameAndValue() && opened["name"] == nil && opened["value"] == nil {
			return slice.Map(slices.Sorted(maps.Keys(opened)), func(name string) any {
				return map[string]any{"name": name, "value": opened[name]}
			})
		}
	}
	if keys := splitKeys(typed); p.ref && len(keys) > 0 {
		return keys
	}
	return []any{value}
}

// splitKeys returns the issue or project keys between commas, or nil if any part is something else.
func splitKeys(typed string) (keys []any) {
	if !strings.ContainsAny(typed, ",，、") {
		return nil
	}
	for _, part := range text.SplitCommas(typed) {
		part = text.Tidy(part)
		_, isIssue := backlog.IssueKey(part)
		// A project's name may hold a comma, so its key must be in capitals.
		project, isProject := backlog.ProjectKey(part)
		if !isIssue && (!isProject || project != part) {
			return nil
		}
		keys = append(keys, part)
	}
	return keys
}

func (d *decoder) scalar(declared property, value any, target reflect.Value, path string) {
	if declared.ref {
		value = lenient.Unquoted(value)
	}
	typed, isScalar := lenient.Scalar(value)
	if !isScalar {
		d.fail("%s takes one %s.", path, declared.node(target.Type()).Type)
		return
	}
	switch {
	case target.Kind() == reflect.Bool || target.Type() == reflect.TypeFor[Flag]():
		d.flag(typed, target, path)
	case target.Kind() == reflect.String:
		d.text(declared, typed, target, path)
	default:
		d.number(typed, target, path)
	}
}

func (d *decoder) flag(typed string, target reflect.Value, path string) {
	truth, ok := lenient.Bool(typed)
	switch isBool := target.Kind() == reflect.Bool; {
	case !ok && isBool:
		d.fail("%s must be true or false.", path)
	case !ok:
		d.fail("%s must be yes or no.", path)
	case isBool:
		target.SetBool(truth)
	case truth:
		target.SetString(string(Yes))
	default:
		target.SetString(string(No))
	}
}

func (d *decoder) text(declared property, typed string, target reflect.Value, path string) {
	if declared.enum != nil {
		index := slices.IndexFunc(declared.enum, func(choice string) bool { return text.SameWord(choice, typed) })
		if index < 0 {
			d.failWith(backlog.NameUnknown,
				"%s cannot be %q. Choose from: %s.", path, text.Shorten(typed, 40), strings.Join(declared.enum, ", "))
			return
		}
		typed = declared.enum[index]
	}
	if declared.ref {
		d.refs = append(d.refs, typed)
	}
	target.SetString(typed)
}

func (d *decoder) number(typed string, target reflect.Value, path string) {
	number, isNumber := lenient.Number(typed)
	switch {
	case d.canClear && search.IsNone(typed):
		d.fail("%s must be a number, not %q. To empty a field, name it in clear.", path, text.Shorten(typed, 40))
	case !isNumber:
		d.fail("%s must be a number, not %q.", path, text.Shorten(typed, 40))
	case target.CanFloat():
		target.SetFloat(number)
	case number != math.Trunc(number) || number < 0:
		d.fail("%s must be a whole number, 0 or more.", path)
	default:
		target.SetInt(int64(number))
	}
}
