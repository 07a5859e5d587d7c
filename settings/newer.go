package settings

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// keepNewerKeys returns updated with the members of saved that this release does not know,
// so that saving loses nothing that a later release stored. known is saved as this release would write it.
func keepNewerKeys(saved, known, updated []byte) ([]byte, error) {
	var trees [3]hujson.Value
	for i, data := range [][]byte{saved, known, updated} {
		var err error
		if trees[i], err = hujson.Parse(data); err != nil {
			return nil, err
		}
	}
	copyUnknown(&trees[0], &trees[1], &trees[2])
	return trees[2].Pack(), nil
}

func copyUnknown(saved, known, updated *hujson.Value) {
	if known == nil || updated == nil {
		return
	}
	switch tree := saved.Value.(type) {
	case *hujson.Object:
		target, isObject := updated.Value.(*hujson.Object)
		for _, entry := range tree.Members {
			name := entry.Name.Value.(hujson.Literal).String()
			if knownMember := member(known, name); knownMember != nil {
				copyUnknown(&entry.Value, knownMember, member(updated, name))
			} else if isObject && member(updated, name) == nil {
				target.Members = append(target.Members, entry)
			}
		}
	case *hujson.Array:
		for _, space := range tree.Elements {
			copyUnknown(&space, sameSpace(known, &space), sameSpace(updated, &space))
		}
	}
}

// member ignores case, as encoding/json does. It returns nil if there is no such member.
func member(parent *hujson.Value, name string) *hujson.Value {
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject {
		return nil
	}
	for i, entry := range object.Members {
		if strings.EqualFold(entry.Name.Value.(hujson.Literal).String(), name) {
			return &object.Members[i].Value
		}
	}
	return nil
}

// sameSpace finds the element of a list that has the same url as space, or nil.
func sameSpace(list, space *hujson.Value) *hujson.Value {
	urlOf := func(element *hujson.Value) (url string) {
		if value := member(element, "url"); value != nil {
			_ = json.Unmarshal(value.Pack(), &url)
		}
		return url
	}
	array, isArray := list.Value.(*hujson.Array)
	if !isArray || urlOf(space) == "" {
		return nil
	}
	for i := range array.Elements {
		if urlOf(&array.Elements[i]) == urlOf(space) {
			return &array.Elements[i]
		}
	}
	return nil
}
