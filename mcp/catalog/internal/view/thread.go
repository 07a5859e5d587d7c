package view

import (
	"context"
	"hash/crc32"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// Thread reads the comments of an issue or a pull request, oldest first.
type Thread struct {
	// After is the last comment that is wholly read, and Offset how many bytes of the next one's text are.
	After, Offset int64
	// CutDigest is the checksum of the text that Offset is in.
	CutDigest int64

	session *backlog.Session
	fetch   commentSource
	myself  func() (backlog.User, error)
}

// IssueThread returns the thread of the issue with a key or id.
func IssueThread(ctx context.Context, session *backlog.Session, ref string) *Thread {
	return newThread(ctx, session, func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return session.IssueComments(ctx, ref, query)
	})
}

// PullRequestThread returns the thread of a pull request.
func PullRequestThread(ctx context.Context, session *backlog.Session, ref backlog.PullRequestRef) *Thread {
	return newThread(ctx, session, func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return session.PullRequestComments(ctx, ref, query)
	})
}

type commentSource func(context.Context, url.Values) (backlog.Page[backlog.Comment], error)

func newThread(ctx context.Context, session *backlog.Session, fetch commentSource) *Thread {
	myself := sync.OnceValues(func() (backlog.User, error) { return session.Myself(ctx) })
	return &Thread{session: session, fetch: fetch, myself: myself}
}

// Whole returns the view of a comment that is shown to its end.
// Only the user's own get a text_version, since Backlog lets nobody edit another's.
func (t *Thread) Whole(comment backlog.Comment, zone *time.Location) Comment {
	shown := NewComment(comment, zone)
	if me, err := t.myself(); err == nil && me.ID == comment.CreatedBy.ID && comment.Content != "" {
		shown.TextVersion = text.Version(comment.Content)
	}
	return shown
}

// NextPage fetches the comments that follow those read.
func (t *Thread) NextPage(ctx context.Context) (backlog.Page[backlog.Comment], error) {
	return t.fetch(ctx, backlog.After(t.After))
}

// LastPage moves the thread to its newest count comments, and returns them as one page.
func (t *Thread) LastPage(ctx context.Context, count int) (last backlog.Page[backlog.Comment], err error) {
	err = t.ReadBackwards(ctx, count, func(comment backlog.Comment) bool {
		last.Items = append(last.Items, comment)
		t.After = comment.ID - 1
		return len(last.Items) < count
	})
	slices.Reverse(last.Items)
	return last, err
}

// ReadBackwards hands comments to take, newest first, until it returns false. expected is about how many it wants.
func (t *Thread) ReadBackwards(ctx context.Context, expected int, take func(backlog.Comment) bool) error {
	size := min(expected, backlog.MaxPageSize)
	for before := int64(0); ; {
		page, err := t.fetch(ctx, backlog.Before(before, size))
		if err != nil {
			return err
		}
		for _, comment := range page.Items {
			if !take(comment) {
				return nil
			}
		}
		if page.Fetched < size || page.LastID == before {
			return nil
		}
		before = page.LastID
	}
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
			t.After, t.Offset, t.CutDigest = comment.ID, 0, 0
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
func (t *Thread) Views(
	ctx context.Context, page backlog.Page[backlog.Comment], budget *result.Budget,
) (views []Comment, more bool, err error) {
	zone, err := t.session.Zone(ctx)
	if err != nil {
		return nil, false, err
	}
	views = []Comment{}
	more, err = t.Read(ctx, page, func(comment backlog.Comment) bool {
		shown := t.Whole(comment, zone)
		if t.Offset > 0 {
			shown.Content, shown.Changes = shown.Content[min(t.Offset, int64(len(shown.Content))):], nil
			if t.CutDigest != digestOf(comment) {
				// It was edited after its start was read.
				shown.TextVersion = ""
			}
		}
		switch {
		case shown.Content == "" && len(shown.Changes) == 0:
			return true
		case budget.Take(shown):
			views = append(views, shown)
			return true
		case len(views) > 0:
			return false
		}
		shown = shown.CutTo(budget)
		views = append(views, shown)
		if t.Offset == 0 {
			t.CutDigest = digestOf(comment)
		}
		t.Offset += int64(len(shown.Content))
		return !shown.Continues
	})
	return views, more, err
}

func digestOf(comment backlog.Comment) int64 {
	return int64(crc32.ChecksumIEEE([]byte(comment.Content)))
}

// Search returns each comment from page on that has a keyword. Of a long one it gives only the lines that do.
func (t *Thread) Search(ctx context.Context, page backlog.Page[backlog.Comment], keyword string) (found []Comment, err error) {
	zone, err := t.session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	_, err = t.Read(ctx, page, func(comment backlog.Comment) bool {
		lines := LinesWith(comment.Content, keyword)
		if len(lines) == 0 {
			return true
		}
		shown := t.Whole(comment, zone)
		shown.Changes = nil
		if IsLonger(shown.Content, LongestCell) {
			shown.Content, shown.TextVersion = "", ""
			shown.Lines = text.Shorten(strings.Join(lines, "\n"), 4*LongestCell)
		}
		found = append(found, shown)
		return true
	})
	return found, err
}
