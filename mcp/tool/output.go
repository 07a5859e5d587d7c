package tool

import (
	"encoding/json"
	"reflect"
	"strings"

	"backlog-mcp/mcp/result"
)

// outputNode is a part of the JSON Schema of a result.
type outputNode struct {
	Type       any                   `json:"type,omitempty"`
	Items      *outputNode           `json:"items,omitempty"`
	Properties map[string]outputNode `json:"properties,omitempty"`
	Required   []string              `json:"required,omitempty"`
}

// SchemaOf returns the JSON Schema of what a result type encodes to, for Spec.Output.
func SchemaOf[Result any]() json.RawMessage {
	return result.MustEncode(outputNodeOf(reflect.TypeFor[Result]()))
}

func outputNodeOf(goType reflect.Type) outputNode {
	switch goType.Kind() {
	case reflect.Pointer:
		node := outputNodeOf(goType.Elem())
		node.Type = []any{node.Type, "null"}
		return node
	case reflect.Slice:
		return outputNode{Type: "array", Items: new(outputNodeOf(goType.Elem()))}
	case reflect.Map:
		return outputNode{Type: "object"}
	case reflect.Struct:
		node := outputNode{Type: "object", Properties: map[string]outputNode{}}
		for _, field := range reflect.VisibleFields(goType) {
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				continue
			}
			node.Properties[name] = outputNodeOf(field.Type)
			if option == "" {
				node.Required = append(node.Required, name)
			}
		}
		return node
	default:
		return outputNode{Type: property{}.node(goType).Type}
	}
}
