// Package schema checks the JSON Schemas of custom tools, and fits a model's
// arguments to them.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"backlog-mcp/backlog/text"
)

const (
	maxSchemaBytes = 64 << 10
	maxNameLength  = 64
	maxFaultsShown = 5
	patternTimeout = 2 * time.Second

	objectKeywords = `type title description default examples deprecated readOnly writeOnly definitions
		properties required additionalProperties patternProperties unevaluatedProperties propertyNames
		minProperties maxProperties dependencies dependentRequired dependentSchemas if then else`
)

// node is a schema, or a JSON object that is checked against one.
type node = map[string]any

// CheckInput refuses an input schema that is invalid, or that would make a
// client reject the whole list of tools.
func CheckInput(raw json.RawMessage) error {
	root, err := check(raw)
	if err != nil {
		return err
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "not", "enum"} {
		if root[keyword] != nil {
			return fmt.Errorf("Claude Desktop and other clients of Anthropic's API reject %s at the top level. "+
				"Check that rule in execute", keyword)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(root)) {
		if !slices.Contains(strings.Fields(objectKeywords), name) && !strings.HasPrefix(name, "$") && !strings.HasPrefix(name, "x-") {
			return fmt.Errorf("%q is not a keyword of JSON Schema. An argument goes in properties: { %s: { ... } }", name, name)
		}
	}
	properties, _ := root["properties"].(node)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		switch {
		case name == "space":
			return errors.New(`the argument name "space" is kept for choosing among Backlog spaces. Rename it`)
		case !IsPortableName(strings.ReplaceAll(name, ".", "_")):
			return fmt.Errorf("clients reject the argument name %q. Use up to %d of A-Z, a-z, 0-9, _ and -", name, maxNameLength)
		}
	}
	return checkNested(root, "")
}

// CheckOutput refuses an output schema that MCP does not allow.
func CheckOutput(raw json.RawMessage) error {
	_, err := check(raw)
	return err
}

// IsPortableName reports whether every client takes name for a tool or an argument.
func IsPortableName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	return name != "" && len(name) <= maxNameLength && strings.Trim(name, allowed) == ""
}

func check(raw json.RawMessage) (node, error) {
	if len(raw) > maxSchemaBytes {
		return nil, fmt.Errorf("it is over the limit of %d KB", maxSchemaBytes>>10)
	}
	root, err := parseObject(raw)
	if err != nil || root["type"] != "object" {
		return nil, errors.New(`MCP needs type: "object" at its top level. Make a list or a text one of its properties`)
	}
	_, err = compile(root)
	return root, err
}

func checkNested(schema node, path string) error {
	if slices.Contains(typesOf(schema), "array") && schema["items"] == nil {
		return fmt.Errorf(`clients reject an array without items. Add one such as items: {type: "string"} to %s`, path)
	}
	if items, ok := schema["items"].(node); ok {
		return checkNested(items, path+"[]")
	}
	properties, _ := schema["properties"].(node)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property, ok := properties[name].(node)
		if !ok {
			return fmt.Errorf(`clients reject true or false as the schema of %s. Use one such as {type: "string"}`, join(path, name))
		}
		if err := checkNested(property, join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

func parseObject(raw []byte) (node, error) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	object, ok := value.(node)
	if err != nil || !ok {
		return nil, errors.New("a JSON object is needed")
	}
	return object, nil
}

func compile(root node) (*jsonschema.Schema, error) {
	const location = "mcp:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	// The default loader would follow a $ref into the user's files.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compilePattern)
	if err := compiler.AddResource(location, root); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, fmt.Errorf("it is not valid JSON Schema: %s", faults(invalid.Err))
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %s, and only references within the schema are followed", outside.URL)
	}
	return compiled, err
}

// pattern has JavaScript's syntax, which Go's own regexp lacks in part.
type pattern struct{ *regexp2.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = patternTimeout
	return pattern{compiled}, nil
}

func (p pattern) MatchString(text string) bool {
	matched, _ := p.Regexp.MatchString(text)
	return matched
}

// faults words the first few innermost causes of a failed validation.
func faults(err error) string {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	printer := message.NewPrinter(language.English)
	var lines []string
	for pending := []*jsonschema.ValidationError{failure}; len(pending) > 0; pending = pending[1:] {
		cause := pending[0]
		pending = append(pending, cause.Causes...)
		if len(cause.Causes) == 0 {
			line := strings.Join(cause.InstanceLocation, ".") + ": " + text.Shorten(cause.ErrorKind.LocalizedString(printer), 400)
			lines = append(lines, strings.TrimPrefix(line, ": "))
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return strings.Join(lines[:min(len(lines), maxFaultsShown)], "; ")
}

func typesOf(schema node) []string {
	if one, ok := schema["type"].(string); ok {
		return []string{one}
	}
	return stringsOf(schema["type"])
}

func stringsOf(list any) (texts []string) {
	items, _ := list.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }
