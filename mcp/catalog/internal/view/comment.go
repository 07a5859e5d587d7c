package view

import (
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// Comment is a comment's text, its changes, or both.
type Comment struct {
	ID      int64  `json:"id"`
	By      string `json:"by,omitempty"`
	At      string `json:"at,omitempty"`
	File    string `json:"file,omitempty"`
	Line    string `json:"line,omitempty"`
	Content string `json:"content,omitempty"`
	// Lines stands in for a long text that was searched: those of its lines that have the keyword.
	Lines string `json:"lines,omitempty"`
	// TextVersion is what a write needs to replace the text.
	TextVersion string `json:"text_version,omitempty"`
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
	shown := Comment{
		ID: comment.ID, By: comment.CreatedBy.Name, At: backlog.FormatTime(comment.Created, zone),
		File: comment.FilePath, Line: string(comment.Position), Content: comment.Content,
	}
	for _, change := range comment.Changes {
		field := change.FieldName()
		switch {
		case change.Old == change.New:
			// Entries such as "notification" carry no values.
		case change.Field == "description" || strings.Contains(change.Old, "\n") && change.New != "":
			shown.Changes = append(shown.Changes, Change{Field: field, Diff: text.Diff(change.Old, change.New, LongestChange)})
		default:
			from, to := text.Shorten(change.Old, LongestChange), text.Shorten(change.New, LongestChange)
			shown.Changes = append(shown.Changes, Change{Field: field, From: from, To: to})
		}
	}
	return shown
}

// CutTo charges the budget for the comment with as much of its text as fits, and returns that.
func (c Comment) CutTo(budget *result.Budget) Comment {
	whole := c.Content
	c.Content = ""
	budget.Spend(c)
	c.Content = budget.TakeText(whole)
	if len(c.Content) < len(whole) {
		c.Continues, c.TextVersion = true, ""
	}
	return c
}
