// Package draft holds what the writing tools share as they turn arguments into changes.
// Like the tools, it only reads from Backlog.
package draft

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// IsBlank reports whether an argument counts as not given.
func IsBlank(argument string) bool { return strings.TrimSpace(argument) == "" }

// Given returns the fields that an argument was given for.
func Given(values ...record.FieldValue) record.Values {
	return slices.DeleteFunc(values, func(set record.FieldValue) bool { return IsBlank(set.Value.Text) && len(set.Value.Choices) == 0 })
}

// Line returns a field with a one-line argument, without the spaces around it.
func Line(field record.Field, argument string) record.FieldValue {
	return Text(field, strings.TrimSpace(argument))
}

// Text returns a field with a text as it was written.
func Text(field record.Field, argument string) record.FieldValue {
	return record.FieldValue{Field: field, Value: record.Text(argument)}
}

// Creation returns the change that makes a new item in a project.
func Creation(kind record.Kind, project backlog.Project, title string, values record.Values) change.Change {
	return change.Change{
		Action: change.Create, Target: record.Ref{Kind: kind, Project: project.ID}, Project: change.In(project),
		Title: title, Edits: change.Edits(nil, values),
	}
}

// Deletion returns the edits that show the user what is deleted. It is deleted only while they hold.
func Deletion(item record.Values) (edits []change.Edit) {
	for _, held := range item {
		if !held.Value.IsEmpty() {
			edits = append(edits, change.Edit{Field: held.Field, Before: held.Value})
		}
	}
	return edits
}

// Date reads a date as people write it. A relative one counts from today, and empty text gives "".
func Date(ctx context.Context, call *tool.Call, name, typed string) (string, error) {
	if IsBlank(typed) {
		return "", nil
	}
	now, err := call.Now(ctx)
	if err != nil {
		return "", err
	}
	if days, isRelative := DaysToMove(typed); isRelative {
		return now.AddDate(0, 0, days).Format(time.DateOnly), nil
	}
	date, err := backlog.ParseDate(typed, now)
	if err != nil {
		return "", PointToClear(tool.BadInput("%s: %v", name, err), typed)
	}
	return date.Format(time.DateOnly), nil
}

// FoldSigns returns an amount without case, width or spaces, and with a plain minus sign.
func FoldSigns(typed string) string {
	return strings.NewReplacer("−", "-", "ー", "-", "‐", "-", "–", "-").Replace(text.Fold(typed))
}

var relativeDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([+-]\d{1,4})(?:(d|days?|日)|(w|weeks?|週間?))$`)
})

// DaysToMove reads a relative date, such as "+3d" or "-1w".
func DaysToMove(typed string) (days int, isRelative bool) {
	parts := relativeDate().FindStringSubmatch(FoldSigns(typed))
	if parts == nil {
		return 0, false
	}
	days, _ = strconv.Atoi(parts[1])
	if parts[3] != "" {
		days *= 7
	}
	return days, true
}

// CheckPeriod fails for a start after the end.
func CheckPeriod(start, due record.Value) error {
	if due.Text != "" && start.Text > due.Text {
		return tool.BadInput("start_date (%s) would be after due_date (%s). Change both.", start.Text, due.Text)
	}
	return nil
}

// PointToClear adds to the error about a value such as "none", which only a filter takes.
func PointToClear(err error, value string) error {
	if backlog.KindOf(err) != backlog.BadInput || !search.IsNone(value) {
		return err
	}
	return fmt.Errorf("%w To empty a field, name it in clear; on a new item, leave it out.", err)
}

// NothingGiven is the error for an update without any value.
func NothingGiven() error {
	return tool.BadInput("Nothing to change was given. An empty value counts as not given.")
}
