// Package view says how issues, comments, names and long texts are shown in a result.
package view

import (
	"context"
	"fmt"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
)

// Namer returns how to write each of items so that the tools take it back:
// by its name, with its id where another has the same name.
func Namer[T backlog.Named](items []T) func(T) string {
	first, shared := map[string]int64{}, map[string]bool{}
	for _, item := range items {
		id, name := item.Identity()
		name = text.Fold(name)
		if other, seen := first[name]; !seen {
			first[name] = id
		} else if other != id {
			shared[name] = true
		}
	}
	return func(item T) string {
		id, name := item.Identity()
		if len(shared) > 0 && shared[text.Fold(name)] {
			return fmt.Sprintf("%s (id %d)", name, id)
		}
		return name
	}
}

func DistinctNames[T backlog.Named](items []T) []string { return slice.Map(items, Namer(items)) }

func SharedFilePaths(files []backlog.SharedFile) []string {
	return slice.Map(files, func(file backlog.SharedFile) string { return file.Folder + file.Name })
}

// NameByID returns an item's name, or "(id N)" if it was deleted or is in a project that the user has not joined.
func NameByID[T backlog.Named](ctx context.Context, lookup backlog.Lookup[T], id int64) (string, error) {
	for _, lookup := range []backlog.Lookup[T]{lookup, lookup.Fresh()} {
		items, err := lookup.All(ctx)
		if backlog.IsMissing(err) || backlog.KindOf(err) == backlog.Forbidden {
			break
		}
		if err != nil {
			return "", err
		}
		for _, item := range items {
			if itemID, name := item.Identity(); itemID == id {
				return name, nil
			}
		}
	}
	return fmt.Sprintf("(id %d)", id), nil
}

func IDText[T backlog.Named](item T) string {
	id, _ := item.Identity()
	return strconv.FormatInt(id, 10)
}

const BacklogNotation = "Not Markdown. Write: * Heading, ** Subheading, ''bold'', '''italic''', %%strike%%, - bullet, + numbered, " +
	"[[label>url]], {code}...{/code}, > quote, |a|b|h for a table's header, #image(name.png)"

var FieldTypeNames = map[backlog.FieldType]string{
	backlog.TextField: "text", backlog.TextAreaField: "text_area", backlog.NumberField: "number", backlog.DateField: "date",
	backlog.SingleListField: "single_list", backlog.MultipleListField: "multiple_list",
	backlog.CheckboxField: "checkbox", backlog.RadioField: "radio",
}
