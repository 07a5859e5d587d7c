package result

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// MaxScriptCharacters is the most that one result holds for a script, which pays no tokens.
const MaxScriptCharacters = 1_000_000

// ScriptBudget is for a result that a script reads.
func ScriptBudget() *Budget {
	return &Budget{centitokens: math.MaxInt, characters: MaxScriptCharacters, bytes: math.MaxInt}
}

// EncodeForScript returns a tool's value as JSON in which an empty list or map is not left out. Nothing is cut.
func EncodeForScript(value any) (json.RawMessage, error) {
	if noted, isNoted := value.(Noted); isNoted {
		value = noted.Value
	}
	if image, isImage := value.(Image); isImage {
		value = image.About
	}
	encoded, err := Encode(value)
	if err != nil {
		return nil, err
	}
	// This keeps the order of an object's members, which decoding into a map would lose.
	tree, err := hujson.Parse(encoded)
	if err != nil {
		return nil, err
	}
	addEmptyLists(reflect.ValueOf(value), tree.Value)
	return tree.Pack(), nil
}

// addEmptyLists walks a value beside its JSON.
func addEmptyLists(value reflect.Value, node hujson.ValueTrimmed) {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if !value.IsValid() || hasOwnEncoding(value.Type()) {
		return
	}
	switch node := node.(type) {
	case *hujson.Array:
		if value.Kind() != reflect.Slice || value.Len() != len(node.Elements) {
			return
		}
		for i, element := range node.Elements {
			addEmptyLists(value.Index(i), element.Value)
		}
	case *hujson.Object:
		if value.Kind() == reflect.Struct {
			addEmptyMembers(value, node)
		}
	}
}

func addEmptyMembers(value reflect.Value, object *hujson.Object) {
	for field, member := range value.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			addEmptyLists(member, object)
		}
		if name == "" || name == "-" {
			continue
		}
		index := slices.IndexFunc(object.Members, func(present hujson.ObjectMember) bool {
			return present.Name.Value.(hujson.Literal).String() == name
		})
		empty := emptyOf(field.Type)
		switch {
		case index < 0 && empty != nil:
			added := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: empty}}
			object.Members = append(object.Members, added)
		case index < 0:
		case empty != nil && object.Members[index].Value.Value.Kind() == 'n':
			object.Members[index].Value.Value = empty
		default:
			addEmptyLists(member, object.Members[index].Value.Value)
		}
	}
}

// emptyOf returns [] for a list's type, {} for a map's, and nil for any other.
func emptyOf(kind reflect.Type) hujson.ValueTrimmed {
	switch {
	case hasOwnEncoding(kind):
		return nil
	case kind.Kind() == reflect.Slice:
		return &hujson.Array{}
	case kind.Kind() == reflect.Map:
		return &hujson.Object{}
	}
	return nil
}

func hasOwnEncoding(kind reflect.Type) bool {
	return reflect.PointerTo(kind).Implements(reflect.TypeFor[json.Marshaler]())
}
