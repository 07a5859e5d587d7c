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
	first, err := parts.firstComments()

	var start, end []contextEntry
	third := budget.Share(3)
	for _, comment := range first.Items {
		entry := entryOf(comment)
		if !third.Take(entry) {
			break
		}
		start = append(start, entry)
		thread.After = comment.ID
	}
	budget.Spend(start)

	hasGap := false
	takeIntoEnd := func(comment backlog.Comment) bool {
		if comment.ID <= thread.After {
			return false
		}
		entry := entryOf(comment)
		hasGap = !budget.Take(entry)
		switch {
		case !hasGap:
			end = append(end, entry)
		case len(end) == 0 && comment.Content != "":
			// The newest comment is too long, and its start says more than nothing.
			end = append(end, contextEntry{entry[0].CutTo(budget)})
		}
		return !hasGap
	}
	if err == nil {
		err = readNewestFirst(ctx, thread, first, takeIntoEnd)
	}
	slices.Reverse(end)
	c.addEntries(slices.Concat(start, end))
	c.warnOf("Comments could not be read", err)
	c.Retrieval.CommentsTruncated = hasGap || err != nil
	if c.Retrieval.CommentsTruncated {
		c.warn("Only the first %d and the last %d comments and changes are here. get_issue_comments with issue %s and cursor %s "+
			"reads on from the first; with keyword it searches all.",
			len(start), len(end), c.Issue.Key, commentsCursor(c.Issue.Key, thread))
	}
}

// readNewestFirst hands comments to take until it returns false. It fetches only those after the first page.
func readNewestFirst(ctx context.Context, thread *view.Thread, first backlog.Page[backlog.Comment], take func(backlog.Comment) bool) error {
	wantsMore := true
	if first.Fetched == backlog.MaxPageSize {
		err := thread.ReadBackwards(ctx, backlog.MaxPageSize, func(comment backlog.Comment) bool {
			if comment.ID <= first.LastID {
				return false
			}
			wantsMore = take(comment)
			return wantsMore
		})
		if err != nil {
			return err
		}
	}
	for i := len(first.Items) - 1; i >= 0 && wantsMore; i-- {
		wantsMore = take(first.Items[i])
	}
	return nil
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
