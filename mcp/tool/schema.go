package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"backlog-mcp/mcp/result"
)

// OneOrMany is an argument that is usually one string, and so is listed as
// one, but also takes a list.
type OneOrMany []string

// object is the arguments that an input struct declares, in order.
type object []property

type property struct {
	name, doc string
	// alias is another name, which is accepted and not listed.
	alias                  string
	enum                   []string
	required, ref, literal bool
	index                  []int
	goType                 reflect.Type
	// items is set for a list of objects.
	items object
}

func objectOf(input reflect.Type) object {
	var properties object
	for _, field := range reflect.VisibleFields(input) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		flags := strings.Split(field.Tag.Get("arg"), ",")
		declared := property{
			name:     name,
			alias:    field.Tag.Get("alias"),
			doc:      field.Tag.Get("doc"),
			required: slices.Contains(flags, "required"),
			ref:      slices.Contains(flags, "ref"),
			literal:  slices.Contains(flags, "literal"),
			index:    field.Index,
			goType:   field.Type,
		}
		if enum := field.Tag.Get("enum"); enum != "" {
			declared.enum = strings.Split(enum, ",")
		}
		if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			declared.items = objectOf(field.Type.Elem())
		}
		properties = append(properties, declared)
	}
	// Descriptions cost tokens, so a list's items do not repeat those of the arguments beside it.
	for _, list := range properties {
		for i, member := range list.items {
			if slices.ContainsFunc(properties, func(beside property) bool { return beside.doc == member.doc }) {
				list.items[i].doc = ""
			}
		}
	}
	return properties
}

func (o object) has(name string) bool {
	return slices.ContainsFunc(o, func(declared property) bool {
		return declared.name == name || declared.alias == name && name != ""
	})
}

func (o object) isNameAndValue() bool {
	return len(o) == 2 && o[0].name == "name" && o[1].name == "value"
}

// schemaNode is the flat subset of JSON Schema that every client takes.
type schemaNode struct {
	Type        string      `json:"type"`
	Description string      `json:"description,omitempty"`
	Enum        []string    `json:"enum,omitempty"`
	Items       *schemaNode `json:"items,omitempty"`
	Properties  *object     `json:"properties,omitempty"`
	Required    []string    `json:"required,omitempty"`
}

func (o object) schema() json.RawMessage { return result.MustEncode(o.node()) }

func (o object) node() schemaNode {
	node := schemaNode{Type: "object", Properties: &o}
	for _, declared := range o {
		if declared.required {
			node.Required = append(node.Required, declared.name)
		}
	}
	return node
}

// MarshalJSON keeps the declared order, which a map would lose.
func (o object) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o))
	for i, declared := range o {
		node := declared.node(declared.goType)
		node.Description = declared.doc
		members[i] = fmt.Sprintf("%q:%s", declared.name, result.MustEncode(node))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func (p property) node(goType reflect.Type) schemaNode {
	kind := goType.Kind()
	switch {
	case goType == reflect.TypeFor[Flag]():
		return schemaNode{Type: "string", Enum: []string{string(Yes), string(No)}}
	case kind == reflect.String || goType == reflect.TypeFor[OneOrMany]():
		return schemaNode{Type: "string", Enum: p.enum}
	case kind == reflect.Pointer:
		return p.node(goType.Elem())
	case kind == reflect.Slice:
		items := p.node(goType.Elem())
		return schemaNode{Type: "array", Items: &items}
	case kind == reflect.Struct:
		return p.items.node()
	case kind == reflect.Bool:
		return schemaNode{Type: "boolean"}
	case kind == reflect.Float64:
		return schemaNode{Type: "number"}
	}
	return schemaNode{Type: "integer"}
}

// withSpaceArgument puts the argument that picks one of several spaces before the others, which keep their order.
// Every tool repeats it, so it has no description.
func withSpaceArgument(schema json.RawMessage, hosts []string) json.RawMessage {
	root, err := hujson.Parse(bytes.Clone(schema))
	if err != nil {
		return schema
	}
	if root.Find("/properties") == nil {
		_ = root.Patch([]byte(`[{"op":"add","path":"/properties","value":{}}]`))
	}
	// A custom tool's own argument of that name gives way.
	_ = root.Patch([]byte(`[{"op":"remove","path":"/properties/` + spaceArgument + `"}]`))
	found := root.Find("/properties")
	if found == nil {
		return schema
	}
	properties, isObject := found.Value.(*hujson.Object)
	choice, err := hujson.Parse(result.MustEncode(schemaNode{Type: "string", Enum: hosts}))
	if !isObject || err != nil {
		return schema
	}
	name := hujson.Value{Value: hujson.String(spaceArgument)}
	properties.Members = slices.Insert(properties.Members, 0, hujson.ObjectMember{Name: name, Value: choice})
	return root.Pack()
}
