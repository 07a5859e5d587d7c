package view

import (
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Comment is a comment's text, its changes, or both.
type Comment struct {
	ID      int64  `json:"id"`
	By      string `json:"by,omitempty"`
	At      string `json:"at,omitempty"`
	File    string `json:"file,omitempty"`
	Line    string `json:"line,omitempty"`
	Content string `json:"content,omitempty"`
	// Continues marks a text whose rest is on the next page.
	Continues bool     `json:"continues,omitempty"`
	Changes   []Change `json:"changes,omitempty"`
}

type Change struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
	Diff  string `json:"diff,omitempty"`
}

// LongestChange caps one change's text, so that no edit can crowd out a thread.
const LongestChange = 2000

func NewComment(comment backlog.Comment, zone *time.Location) Comment {
	view := Comment{
		ID: comment.ID, By: comment.CreatedBy.Name, At: backlog.FormatTime(comment.Created, zone),
		File: comment.FilePath, Line: string(comment.Position), Content: comment.Content,
	}
	for _, change := range comment.Changes {
		field := change.FieldName()
		switch {
		case change.Old == change.New:
			// Entries such as "notification" carry no values.
		case change.Field == "description" || strings.Contains(change.Old, "\n") && change.New != "":
			view.Changes = append(view.Changes, Change{Field: field, Diff: TextDiff(change.Old, change.New, LongestChange)})
		default:
			view.Changes = append(view.Changes, Change{Field: field, From: text.Shorten(change.Old, LongestChange), To: text.Shorten(change.New, LongestChange)})
		}
	}
	return view
}

// TextDiff returns the removed and added lines, in at most limit characters.
func TextDiff(before, after string, limit int) string {
	lines := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
	}
	before, after = lines(before), lines(after)
	diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), 0)
	if err != nil || diff == "" {
		return "(only line ends changed)"
	}
	// The first two lines name files.
	diff = strings.TrimSuffix(strings.SplitN(diff, "\n", 3)[2], "\n")
	if short := text.Shorten(diff, limit); short != diff {
		return short + " (the diff goes on; Backlog's page shows all of it)"
	}
	return diff
}
