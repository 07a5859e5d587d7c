package catalog

import (
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// namer returns how to write each of items so that the tools take it back:
// by its name, with its id where another has the same name.
func namer[T backlog.Named](items []T) func(T) string {
	first, shared := map[string]int64{}, map[string]bool{}
	for _, item := range items {
		id, name := item.Identity()
		name = backlog.Fold(name)
		if other, seen := first[name]; !seen {
			first[name] = id
		} else if other != id {
			shared[name] = true
		}
	}
	return func(item T) string {
		id, name := item.Identity()
		if len(shared) > 0 && shared[backlog.Fold(name)] {
			return fmt.Sprintf("%s (id %d)", name, id)
		}
		return name
	}
}

func distinctNames[T backlog.Named](items []T) []string { return mapped(items, namer(items)) }

func sharedFilePaths(files []backlog.SharedFile) []string {
	return mapped(files, func(file backlog.SharedFile) string { return file.Folder + file.Name })
}

// excerpt returns the start of a text on one line.
func excerpt(text string, limit int) string {
	return backlog.Shorten(strings.Join(strings.Fields(backlog.Shorten(text, 4*limit)), " "), limit)
}

// auditView says who made and last changed something.
type auditView struct {
	CreatedBy string `json:"created_by,omitempty"`
	Created   string `json:"created,omitempty"`
	UpdatedBy string `json:"updated_by,omitempty"`
	Updated   string `json:"updated,omitempty"`
}

func newAuditView(audit backlog.Audit, zone *time.Location) auditView {
	return auditView{audit.CreatedBy.Name, backlog.FormatTime(audit.Created, zone), audit.UpdatedBy.Name, backlog.FormatTime(audit.Updated, zone)}
}
