package backlog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
)

const maxCandidates = 30

// ErrUnknownName is in the chain of an error about a name that matches nothing.
var ErrUnknownName = errors.New("unknown name")

// Named is anything that people call by name.
type Named interface {
	// Identity returns the id and the name to show.
	Identity() (id int64, name string)
}

// aliased is a Named that answers to more names. Its own name wins over those of others.
type aliased interface{ aliases() []string }

// Item is anything that is only an id and a name: a category, an option, a tag.
type Item struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Identity implements Named.
func (i Item) Identity() (int64, string) { return i.ID, i.Name }

// Names returns the names of items.
func Names[T Named](items []T) []string {
	names := make([]string, len(items))
	for i, item := range items {
		_, names[i] = item.Identity()
	}
	return names
}

// Matches returns the items that text names: by name, else by alias, else by id.
func Matches[T Named](items []T, typed string) []T {
	folded := text.Fold(typed)
	isTyped := func(alias string) bool { return alias != "" && text.Fold(alias) == folded }
	var byName, byAlias, byID []T
	for _, item := range items {
		id, name := item.Identity()
		withAliases, _ := any(item).(aliased)
		switch {
		case text.Fold(name) == folded:
			byName = append(byName, item)
		case withAliases != nil && slices.ContainsFunc(withAliases.aliases(), isTyped):
			byAlias = append(byAlias, item)
		case strings.HasSuffix(folded, fmt.Sprintf("(id%d)", id)) || folded == strconv.FormatInt(id, 10):
			byID = append(byID, item)
		}
	}
	for _, matches := range [][]T{byName, byAlias} {
		if len(matches) > 0 {
			return matches
		}
	}
	return byID
}

// Match returns the one item that text names, or an error that lists the
// candidates. People also go by a given or family name. what names the kind, as in "status in APP".
func Match[T Named](items []T, text, what string) (none T, err error) {
	matches := Matches(items, text)
	if len(matches) == 0 {
		matches = PeopleCalled(items, text)
	}
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return none, UnknownName(items, text, what)
	}
	choices := make([]string, len(matches))
	for i, item := range matches {
		id, name := item.Identity()
		choices[i] = fmt.Sprintf("%q", fmt.Sprintf("%s (id %d)", name, id))
	}
	return none, Faultf(NameAmbiguous,
		"%q fits more than one %s: %s. Ask the user which, and pass it as written here.",
		text, what, strings.Join(choices, ", "))
}

// UnknownName returns the error for text that names none of items. Near names come first.
func UnknownName[T Named](items []T, typed, what string) error {
	folded := withoutHonorific(typed)
	var near, far []string
	seen := map[string]bool{}
	for _, item := range items {
		_, name := item.Identity()
		switch other := text.Fold(name); {
		case seen[name]:
		case strings.Contains(other, folded) || strings.Contains(folded, other):
			near = append(near, name)
		default:
			far = append(far, name)
		}
		seen[name] = true
	}
	names := slices.Concat(near, far)
	choices := "There are none."
	if len(names) > maxCandidates {
		choices = fmt.Sprintf("Choose from: %s, and %d more.", strings.Join(names[:maxCandidates], ", "), len(names)-maxCandidates)
	} else if len(names) > 0 {
		choices = "Choose from: " + strings.Join(names, ", ") + "."
	}
	unknown := Faultf(NameUnknown, "No %s is called %q. %s", what, text.Shorten(typed, 100), choices)
	unknown.cause = ErrUnknownName
	return unknown
}

// IDs returns the ids of items.
func IDs[T Named](items []T) []int64 {
	ids := make([]int64, len(items))
	for i, item := range items {
		ids[i], _ = item.Identity()
	}
	return ids
}

// Distinct keeps the first of each id, in place.
func Distinct[T Named](items []T) []T {
	seen := map[int64]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		id, _ := item.Identity()
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

// IfSet returns item as a list, which is empty for the id 0 that stands for none.
func IfSet[T Named](item T) []T {
	if id, _ := item.Identity(); id == 0 {
		return nil
	}
	return []T{item}
}
