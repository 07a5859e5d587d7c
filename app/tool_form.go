//go:build !headless

package app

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

// valueField is one value of a form: a tool's argument or a package's setting.
type valueField struct {
	label, about string
	// caption, if set, is what a person calls it. example shows in its empty box.
	caption, example string
	// commas marks a list of plain values, which are typed with commas between.
	commas bool
	// kind is its type in JSON Schema.
	kind, fallback string
	choices        []string
	required       bool
}

// build returns the field, which keeps values[key] current. submit, if set, is what Enter does.
func (f valueField) build(values map[string]string, key string, submit func()) ui.Object {
	words := f.choices
	if f.kind == "boolean" {
		f.choices, words = []string{"true", "false"}, []string{i18n.T("Yes"), i18n.T("No")}
	}
	var control ui.Object
	if len(f.choices) > 0 {
		texts := append([]string{""}, f.choices...)
		labels := append([]string{i18n.T("(not set)")}, words...)
		if f.fallback != "" {
			labels[0] = i18n.T("Default (%s)", f.fallback)
		}
		control = ui.Select(labels, max(slices.Index(texts, values[key]), 0), func(index int) { values[key] = texts[index] })
	} else {
		input := ui.NewInput(cmp.Or(f.fallback, f.example), values[key])
		input.OnChanged = func(text string) { values[key] = text }
		if submit != nil {
			input.OnSubmitted = func(string) { submit() }
		}
		control = input
	}
	label := ui.Row(8, ui.Grow(ui.Strong(cmp.Or(f.caption, f.label)).OneLine()), ui.When(f.caption != "", ui.Note(f.label)),
		ui.When(f.required, ui.Note(i18n.T("Required")).Toned(ui.Accent)))
	return ui.Column(3, label, control, ui.When(f.about != "", ui.Note(f.about)))
}

// argumentFields lists a schema's properties in its order, the required ones first.
func argumentFields(schema json.RawMessage) (fields []valueField) {
	var root struct{ Required []string }
	parsed, err := hujson.Parse(schema)
	if err != nil || json.Unmarshal(schema, &root) != nil || parsed.Find("/properties") == nil {
		return nil
	}
	properties, ok := parsed.Find("/properties").Value.(*hujson.Object)
	if !ok {
		return nil
	}
	var optional []valueField
	for _, member := range properties.Members {
		var declared struct {
			Type, Description string
			Enum              []string
			Items             struct {
				Type       string
				Properties map[string]json.RawMessage
			}
		}
		if json.Unmarshal(member.Value.Pack(), &declared) != nil {
			declared.Enum = nil // a richer schema gets a text box, and the tool checks what is typed
		}
		name, _ := member.Name.Value.(hujson.Literal)
		field := valueField{label: name.String(), about: declared.Description, kind: declared.Type, choices: declared.Enum}
		switch items := declared.Items; {
		case field.kind == "object":
			field.example = `{"name": "value"}`
		case items.Type == "object":
			field.example = `[{"` + strings.Join(slices.Sorted(maps.Keys(items.Properties)), `": "…", "`) + `": "…"}]`
		case field.kind == "array":
			field.example, field.commas = i18n.T("One, or several with commas"), true
		}
		if field.required = slices.Contains(root.Required, field.label); field.required {
			fields = append(fields, field)
		} else {
			optional = append(optional, field)
		}
	}
	return append(fields, optional...)
}

// encodeArguments sends what was typed as text, which tools read as they read a model's, and lists and objects as JSON.
func encodeArguments(fields []valueField, values map[string]string) json.RawMessage {
	arguments := map[string]any{}
	for _, field := range fields {
		typed := strings.TrimSpace(values[field.label])
		switch {
		case typed == "":
		case field.kind != "string" && strings.ContainsAny(typed[:1], "[{") && json.Valid([]byte(typed)):
			arguments[field.label] = json.RawMessage(typed)
		case field.commas:
			items := text.SplitCommas(typed)
			for i, item := range items {
				items[i] = strings.TrimSpace(item)
			}
			arguments[field.label] = items
		default:
			arguments[field.label] = typed
		}
	}
	encoded, _ := json.Marshal(arguments) // strings and valid JSON always encode
	return encoded
}
