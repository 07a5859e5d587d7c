package tool

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"backlog-mcp/mcp/result"
)

// OneOrMany is an argument that is usually one string, and so is listed as
// one, but also takes a list.
type OneOrMany []string

// object is the arguments that an input struct declares, in order.
type object []property

type property struct {
	name, doc     string
	enum          []string
	required, ref bool
	index         []int
	goType        reflect.Type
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
			name: name, doc: field.Tag.Get("doc"), index: field.Index, goType: field.Type,
			required: slices.Contains(flags, "required"), ref: slices.Contains(flags, "ref"),
		}
		if enum := field.Tag.Get("enum"); enum != "" {
			declared.enum = strings.Split(enum, ",")
		}
		if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			declared.items = objectOf(field.Type.Elem())
		}
		properties = append(properties, declared)
	}
	return properties
}

func (o object) has(name string) bool {
	return slices.ContainsFunc(o, func(declared property) bool { return declared.name == name })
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

// withSpaceArgument adds the argument that picks one of several spaces. Every
// tool repeats it, so it has no description.
func withSpaceArgument(schema json.RawMessage, hosts []string) json.RawMessage {
	var root, properties map[string]json.RawMessage
	if json.Unmarshal(schema, &root) != nil {
		return schema
	}
	if json.Unmarshal(root["properties"], &properties) != nil || properties == nil {
		properties = map[string]json.RawMessage{}
	}
	properties[spaceArgument] = result.MustEncode(schemaNode{Type: "string", Enum: hosts})
	root["properties"] = result.MustEncode(properties)
	return result.MustEncode(root)
}
