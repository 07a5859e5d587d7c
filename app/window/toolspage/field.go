//go:build !headless

package toolspage

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog/text"
)

// field is one value of a form: a tool's argument or a package's setting.
type field struct {
	key, about string
	// caption, if set, is what a person calls it. example shows in its empty box.
	caption, example string
	// kind is its type in JSON Schema.
	kind     string
	choices  []string
	required bool
	// commas marks a list of plain values, which are typed with commas between.
	commas bool
}

// build returns the field, which keeps values[key] current.
func (f field) build(values map[string]string) ui.Object {
	label := ui.Row(8,
		ui.Grow(ui.Strong(cmp.Or(f.caption, f.key)).OneLine()),
		ui.When(f.caption != "" && f.caption != f.key, ui.Note(f.key)),
		ui.When(f.required, ui.Note(i18n.T("Required")).Toned(ui.Accent)))
	return ui.Column(3, label, f.control(values), ui.When(f.about != "", ui.Note(f.about)))
}

func (f field) control(values map[string]string) ui.Object {
	choices, labels := f.choices, f.choices
	if f.kind == "boolean" {
		choices, labels = []string{"true", "false"}, []string{i18n.T("Yes"), i18n.T("No")}
	}
	if len(choices) == 0 {
		input := ui.NewInput(f.example, values[f.key])
		input.OnChanged = func(text string) { values[f.key] = text }
		return input
	}
	choices, labels = append([]string{""}, choices...), append([]string{i18n.T("(not set)")}, labels...)
	return ui.Select(labels, max(slices.Index(choices, values[f.key]), 0), func(index int) { values[f.key] = choices[index] })
}

// argumentFields lists a schema's properties in its order, the required ones first.
func argumentFields(schema json.RawMessage) []field {
	var root struct{ Required []string }
	parsed, err := hujson.Parse(schema) // it keeps the order of an object's members
	if err != nil || json.Unmarshal(schema, &root) != nil || parsed.Find("/properties") == nil {
		return nil
	}
	properties, ok := parsed.Find("/properties").Value.(*hujson.Object)
	if !ok {
		return nil
	}
	var required, optional []field
	for _, member := range properties.Members {
		name, _ := member.Name.Value.(hujson.Literal)
		argument := argumentField(name.String(), member.Value.Pack())
		argument.required = slices.Contains(root.Required, argument.key)
		if argument.required {
			required = append(required, argument)
		} else {
			optional = append(optional, argument)
		}
	}
	return append(required, optional...)
}

func argumentField(name string, schema []byte) field {
	var declared struct {
		Type, Description string
		Enum              []string
		Items             struct {
			Type       string
			Properties map[string]json.RawMessage
		}
	}
	if json.Unmarshal(schema, &declared) != nil {
		declared.Enum = nil // a richer schema gets a text box, and the tool checks what is typed
	}
	argument := field{key: name, about: declared.Description, kind: declared.Type, choices: declared.Enum}
	switch {
	case declared.Type == "object":
		argument.example = `{"name": "value"}`
	case declared.Items.Type == "object":
		argument.example = `[{"` + strings.Join(slices.Sorted(maps.Keys(declared.Items.Properties)), `": "…", "`) + `": "…"}]`
	case declared.Type == "array":
		argument.example, argument.commas = i18n.T("One, or several with commas"), true
	}
	return argument
}

// encodeArguments sends what was typed as text, which tools read as they read a model's, and lists and objects as JSON.
func encodeArguments(fields []field, values map[string]string) json.RawMessage {
	arguments := map[string]any{}
	for _, field := range fields {
		typed := strings.TrimSpace(values[field.key])
		switch {
		case typed == "":
		case field.kind != "string" && strings.ContainsAny(typed[:1], "[{") && json.Valid([]byte(typed)):
			arguments[field.key] = json.RawMessage(typed)
		case field.commas:
			items := text.SplitCommas(typed)
			for i, item := range items {
				items[i] = strings.TrimSpace(item)
			}
			arguments[field.key] = items
		default:
			arguments[field.key] = typed
		}
	}
	encoded, _ := json.Marshal(arguments) // strings and valid JSON always encode
	return encoded
}
