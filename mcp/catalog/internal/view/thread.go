package view

import (
	"context"
	"net/url"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/result"
)

// Thread reads the comments of an issue or a pull request, oldest first.
type Thread struct {
	Fetch func(context.Context, url.Values) (backlog.Page[backlog.Comment], error)
	// After is the last comment that is wholly read, and Offset how many bytes
	// of the next one's text are.
	After, Offset int64
}

func (t *Thread) NextPage(ctx context.Context) (backlog.Page[backlog.Comment], error) {
	return t.Fetch(ctx, backlog.After(t.After))
}

// LastPage moves the thread to its newest count comments, and returns them as one page.
func (t *Thread) LastPage(ctx context.Context, count int) (last backlog.Page[backlog.Comment], err error) {
	for before := int64(0); len(last.Items) < count; {
		size := min(count-len(last.Items), backlog.MaxPageSize)
		page, err := t.Fetch(ctx, backlog.Before(before, size))
		if err != nil {
			return last, err
		}
		last.Items = append(last.Items, page.Items...)
		if before = page.LastID; page.Fetched < size {
			break
		}
	}
	if slices.Reverse(last.Items); len(last.Items) > 0 {
		t.After = last.Items[0].ID - 1
	}
	return last, nil
}

// Read hands comments to take, from page on, until take refuses one or they
// run out. It reports whether more are left.
func (t *Thread) Read(ctx context.Context, page backlog.Page[backlog.Comment], take func(backlog.Comment) bool) (more bool, err error) {
	for {
		start := t.After
		for _, comment := range page.Items {
			if comment.ID <= t.After {
				continue
			}
			if !take(comment) {
				return true, nil
			}
			t.After, t.Offset = comment.ID, 0
		}
		if page.Fetched < backlog.MaxPageSize || t.After == start {
			return false, nil
		}
		if page, err = t.NextPage(ctx); err != nil {
			return true, err
		}
	}
}

// Views returns the comments that fit the budget. One that is too long for a
// page of its own is cut, and goes on where the thread then stands.
func (t *Thread) Views(ctx context.Context, page backlog.Page[backlog.Comment], budget *result.Budget, zone *time.Location) (views []Comment, more bool, err error) {
	views = []Comment{}
	more, err = t.Read(ctx, page, func(comment backlog.Comment) bool {
		view := NewComment(comment, zone)
		if t.Offset > 0 {
			view.Content, view.Changes = view.Content[min(t.Offset, int64(len(view.Content))):], nil
		}
		switch {
		case view.Content == "" && len(view.Changes) == 0:
			return true
		case budget.Take(view):
			views = append(views, view)
			return true
		case len(views) > 0:
			return false
		}
		rest := view.Content
		view.Content = ""
		budget.Spend(view)
		view.Content = budget.TakeText(rest)
		view.Continues = len(view.Content) < len(rest)
		t.Offset += int64(len(view.Content))
		views = append(views, view)
		return !view.Continues
	})
	return views, more, err
}
