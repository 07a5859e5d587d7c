package catalog

import (
	"context"
	"fmt"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// namer returns how to write each of items so that the tools take it back:
// by its name, with its id where another has the same name.
func namer[T backlog.Named](items []T) func(T) string {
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

func distinctNames[T backlog.Named](items []T) []string { return mapped(items, namer(items)) }

func sharedFilePaths(files []backlog.SharedFile) []string {
	return mapped(files, func(file backlog.SharedFile) string { return file.Folder + file.Name })
}

// nameByID also words what has been deleted since, or is in a project that the user has not joined.
func nameByID[T backlog.Named](ctx context.Context, lookup backlog.Lookup[T], id int64) (string, error) {
	for _, lookup := range []backlog.Lookup[T]{lookup, lookup.Fresh()} {
		items, err := lookup.All(ctx)
		if backlog.IsMissing(err) || backlog.KindOf(err) == backlog.Forbidden {
			break
		} else if err != nil {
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

func idText[T backlog.Named](item T) string {
	id, _ := item.Identity()
	return strconv.FormatInt(id, 10)
}
