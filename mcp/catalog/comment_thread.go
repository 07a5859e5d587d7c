package catalog

import (
	"context"
	"net/url"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// thread reads the comments of an issue or a pull request, oldest first.
type thread struct {
	fetch func(context.Context, url.Values) (backlog.Page[backlog.Comment], error)
	call  *tool.Call
	// kind is "comment" or "pull_request_comment".
	kind string
	// after is the last comment that is wholly read, and offset how many bytes
	// of the next one's text are.
	after, offset int64
}

func issueThread(call *tool.Call, ref string) *thread {
	return &thread{call: call, kind: "comment", fetch: func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return call.Backlog.IssueComments(ctx, ref, query)
	}}
}

func (t *thread) noteShown(comment backlog.Comment, whole bool) {
	noteComment(t.call, t.kind, comment, whole)
}

func (t *thread) nextPage(ctx context.Context) (backlog.Page[backlog.Comment], error) {
	return t.fetch(ctx, backlog.After(t.after))
}

// lastPage moves the thread to its newest count comments, and returns them as one page.
func (t *thread) lastPage(ctx context.Context, count int) (last backlog.Page[backlog.Comment], err error) {
	for before := int64(0); len(last.Items) < count; {
		size := min(count-len(last.Items), backlog.MaxPageSize)
		page, err := t.fetch(ctx, backlog.Before(before, size))
		if err != nil {
			return last, err
		}
		last.Items = append(last.Items, page.Items...)
		if before = page.LastID; page.Fetched < size {
			break
		}
	}
	if slices.Reverse(last.Items); len(last.Items) > 0 {
		t.after = last.Items[0].ID - 1
	}
	return last, nil
}

// read hands comments to take, from page on, until take refuses one or they
// run out. It reports whether more are left.
func (t *thread) read(ctx context.Context, page backlog.Page[backlog.Comment], take func(backlog.Comment) bool) (more bool, err error) {
	for {
		start := t.after
		for _, comment := range page.Items {
			if comment.ID <= t.after {
				continue
			}
			if !take(comment) {
				return true, nil
			}
			t.after, t.offset = comment.ID, 0
		}
		if page.Fetched < backlog.MaxPageSize || t.after == start {
			return false, nil
		}
		if page, err = t.nextPage(ctx); err != nil {
			return true, err
		}
	}
}

// views returns the comments that fit the budget. One that is too long for a
// page of its own is cut, and goes on where the thread then stands.
func (t *thread) views(ctx context.Context, page backlog.Page[backlog.Comment], budget *result.Budget, zone *time.Location) (views []commentView, more bool, err error) {
	views = []commentView{}
	more, err = t.read(ctx, page, func(comment backlog.Comment) bool {
		view := newCommentView(comment, zone)
		if t.offset > 0 {
			view.Content, view.Changes = view.Content[min(t.offset, int64(len(view.Content))):], nil
		}
		switch {
		case view.Content == "" && len(view.Changes) == 0:
			return true
		case budget.Take(view):
			views = append(views, view)
			t.noteShown(comment, true)
			return true
		case len(views) > 0:
			return false
		}
		rest := view.Content
		view.Content = ""
		budget.Spend(view)
		view.Content = budget.TakeText(rest)
		view.Continues = len(view.Content) < len(rest)
		t.offset += int64(len(view.Content))
		views = append(views, view)
		t.noteShown(comment, !view.Continues)
		return !view.Continues
	})
	return views, more, err
}
