package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/lenient"
)

// Fit returns an object as its schema declares it, or says what is wrong with
// it. It forgives what the built-in tools forgive, and fills in defaults.
func Fit(rawSchema, rawObject json.RawMessage) (json.RawMessage, error) {
	root, err := parseObject(rawSchema)
	if err != nil {
		return nil, err
	}
	given, err := parseObject(rawObject)
	if err != nil {
		return nil, err
	}
	compiled, err := compile(root)
	if err != nil {
		return nil, err
	}
	fitted, err := fitObject(root, given, "")
	if err != nil {
		return nil, err
	}
	if err := compiled.Validate(fitted); err != nil {
		return nil, errors.New(faults(err))
	}
	return json.Marshal(fitted)
}

func fitObject(schema, given node, path string) (node, error) {
	properties, _ := schema["properties"].(node)
	required := stringsOf(schema["required"])
	fitted := node{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property, _ := properties[name].(node)
		if properties[name] == nil && isClosed(schema, path == "") && !slices.Contains(required, name) {
			valid := strings.Join(slices.Sorted(maps.Keys(properties)), ", ")
			return nil, fmt.Errorf("%q is unknown. Valid ones: %s", text.Shorten(join(path, name), 60), cmp.Or(valid, "none"))
		}
		isRequired := slices.Contains(required, name)
		if isNotGiven(property, given[name], isRequired) {
			if isRequired && property["default"] == nil {
				return nil, fmt.Errorf("%s is required, and it is empty", join(path, name))
			}
			continue
		}
		value, err := fitValue(property, given[name], join(path, name))
		if err != nil {
			return nil, err
		}
		fitted[name] = value
	}
	for name, declared := range properties {
		property, _ := declared.(node)
		if _, present := fitted[name]; !present && property["default"] != nil {
			fitted[name] = property["default"]
		}
	}
	return fitted, nil
}

// isClosed reports whether a schema lists its properties and says nothing of others.
// An undeclared one is then refused, because an ignored filter is a wrong answer.
// Only a nested object that lists none is free-form.
func isClosed(schema node, isRoot bool) bool {
	properties, _ := schema["properties"].(node)
	opens := func(keyword string) bool { return schema[keyword] != nil && schema[keyword] != false }
	isOpen := slices.ContainsFunc([]string{"additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "$ref", "if"}, opens)
	return (isRoot || len(properties) > 0) && !isOpen
}

// isNotGiven spots the blanks that models send for "not given", unless the schema names them as values.
func isNotGiven(schema node, value any, required bool) bool {
	typed, isText := value.(string)
	switch {
	case value == nil:
		return !slices.Contains(typesOf(schema), "null")
	case lenient.IsNullWord(typed) && slices.Contains(stringsOf(schema["enum"]), typed):
		return false
	case lenient.IsPlaceholder(value):
		// The members of a free-form object are data, and stay as they are.
		return schema != nil || required
	}
	return required && isText && text.Tidy(typed) == ""
}

// fitValue leaves what it cannot convert as it is, for the validator to name.
func fitValue(schema node, value any, path string) (any, error) {
	if types := typesOf(schema); !hasType(types, value) {
		for _, want := range types {
			if converted, ok := convert(value, want); ok {
				value = converted
				break
			}
		}
	}
	switch typed := value.(type) {
	case node:
		if schema != nil {
			return fitObject(schema, typed, path)
		}
	case []any:
		itemSchema, _ := schema["items"].(node)
		items := make([]any, len(typed))
		for i, item := range typed {
			var err error
			if items[i], err = fitValue(itemSchema, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return nil, err
			}
		}
		return items, nil
	case string:
		choices := stringsOf(schema["enum"])
		alike := slices.DeleteFunc(choices, func(choice string) bool { return !text.SameWord(choice, typed) })
		if len(alike) == 1 {
			return alike[0], nil
		}
	}
	return value, nil
}

func hasType(types []string, value any) bool {
	names := []string{"null"}
	switch value.(type) {
	case string:
		names = []string{"string"}
	case bool:
		names = []string{"boolean"}
	case json.Number:
		names = []string{"number", "integer"}
	case []any:
		names = []string{"array"}
	case node:
		names = []string{"object"}
	}
	return len(types) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(types, name) })
}

func convert(value any, want string) (any, bool) {
	if want == "array" || want == "object" {
		if opened := lenient.Unquoted(value); hasType([]string{want}, opened) {
			return opened, true
		}
		return []any{value}, want == "array"
	}
	typed, isScalar := lenient.Scalar(value)
	switch {
	case !isScalar:
	case want == "string":
		return typed, true
	case want == "boolean":
		return lenient.Bool(typed)
	case want == "number", want == "integer":
		number, isNumber := lenient.Number(typed)
		return json.Number(strconv.FormatFloat(number, 'f', -1, 64)), isNumber
	}
	return nil, false
}
