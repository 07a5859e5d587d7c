package issue

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
)

// contextEntry is one of Backlog's comments as a context shows it: its text and its changes go to separate lists.
type contextEntry []view.Comment

func newContextEntry(comment view.Comment) (entry contextEntry) {
	changes := view.Comment{ID: comment.ID, By: comment.By, At: comment.At, Changes: comment.Changes}
	if comment.Content != "" {
		comment.Changes = nil
		entry = append(entry, comment)
		// The comment with the same id says who and when.
		changes.By, changes.At = "", ""
	}
	if len(changes.Changes) > 0 {
		entry = append(entry, changes)
	}
	return entry
}

// addComments adds the whole thread if it fits. Otherwise it keeps the start, which
// says what the issue is about, and more of the end, which says where it stands.
func (c *issueContext) addComments(ctx context.Context, parts *contextParts, budget *result.Budget, zone *time.Location) {
	thread := parts.thread
	entryOf := func(comment backlog.Comment) contextEntry { return newContextEntry(thread.Whole(comment, zone)) }
	whole, third := budget.Share(1), budget.Share(3)
	var read, start []contextEntry
	var startEnd int64

	more := true
	page, err := parts.firstComments()
	if err == nil {
		more, err = thread.Read(ctx, page, func(comment backlog.Comment) bool {
			entry := entryOf(comment)
			if !whole.Take(entry) {
				return false
			}
			if len(start) == len(read) && third.Take(entry) {
				start, startEnd = append(start, entry), comment.ID
			}
			read = append(read, entry)
			return true
		})
	}
	c.Retrieval.CommentsTruncated = more
	if !more || err != nil {
		c.addEntries(read)
		if err != nil {
			c.warnOf("Comments could not be read", err)
			c.warn("get_issue_comments with issue %s and cursor %s continues them.", c.Issue.Key, commentsCursor(c.Issue.Key, thread))
		}
		return
	}

	budget.Spend(start)
	var end []contextEntry
	err = thread.ReadBackwards(ctx, backlog.MaxPageSize, func(comment backlog.Comment) bool {
		entry := entryOf(comment)
		fits := comment.ID > startEnd && budget.Take(entry)
		switch {
		case fits:
			end = append(end, entry)
		case len(end) == 0 && comment.Content != "":
			// The newest comment is too long, and its start says more than nothing.
			end = append(end, contextEntry{entry[0].CutTo(budget)})
		}
		return fits
	})
	slices.Reverse(end)
	c.addEntries(slices.Concat(start, end))
	c.warnOf("The newest comments could not be read", err)
	thread.After = startEnd
	c.warn("Only the first %d and the last %d comments and changes fit. get_issue_comments with issue %s and cursor %s "+
		"reads on from the first; with keyword it searches all.",
		len(start), len(end), c.Issue.Key, commentsCursor(c.Issue.Key, thread))
}

func (c *issueContext) addEntries(entries []contextEntry) {
	for _, shown := range slices.Concat(entries...) {
		if len(shown.Changes) > 0 {
			c.ChangeLogs = append(c.ChangeLogs, shown)
		} else {
			c.Comments = append(c.Comments, shown)
		}
	}
}
