package inbox

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
)

// maxReplyPages is how far back the user's own feed is read.
const maxReplyPages = 5

// replies tells whether the user has commented on something since a notification about it.
// It reads the user's own feed, which takes one request where asking each issue would take many.
type replies struct {
	feed      *feed[backlog.Activity]
	latest    map[activitySubject]backlog.Activity
	pagesRead int
	// readTo is the time of the oldest event read. ended is set once there are no older ones to be had.
	readTo time.Time
	ended  bool
	// awaitFirst waits for the first page, which is fetched alongside the notifications.
	awaitFirst func() (struct{}, error)
	// incomplete is set once a reply may have been overlooked.
	incomplete bool
}

func startReplies(ctx context.Context, session *backlog.Session) *replies {
	r := &replies{latest: map[activitySubject]backlog.Activity{}}
	r.feed = activityFeed(func(ctx context.Context, query url.Values) (backlog.Page[backlog.Activity], error) {
		me, err := session.Myself(ctx)
		if err != nil {
			return backlog.Page[backlog.Activity]{}, err
		}
		// These are the events of issues, pull requests and documents that can carry a comment.
		query["activityTypeId[]"] = []string{"2", "3", "19", "20", "40", "43"}
		return session.UserActivities(ctx, me.ID, query)
	})
	r.awaitFirst = safe.Start(func() (struct{}, error) { return struct{}{}, r.readPage(ctx) })
	return r
}

func (r *replies) readPage(ctx context.Context) error {
	r.pagesRead++
	page, more, err := r.feed.next(ctx)
	r.ended = !more
	for _, event := range page {
		r.readTo = event.Created
		kind, _ := describeType(event.Type)
		subject := newActivityGroup(kind, event.Project.Key, event.Content).activitySubject
		_, hasLater := r.latest[subject]
		if !hasLater && (event.Content.Comment.Text != "" || kind == "document") {
			r.latest[subject] = event
		}
	}
	return err
}

// follow reports whether the user's latest comment on a subject came after a notification.
func (r *replies) follow(ctx context.Context, subject activitySubject, n backlog.Notification) bool {
	_, err := r.awaitFirst()
	isOpen := func() bool {
		_, found := r.latest[subject]
		return !found && !r.ended && !r.readTo.Before(n.Created)
	}
	for err == nil && isOpen() && r.pagesRead < maxReplyPages {
		err = r.readPage(ctx)
	}
	r.incomplete = r.incomplete || err != nil || isOpen()
	reply, found := r.latest[subject]
	if !found || !reply.Created.Equal(n.Created) {
		return found && reply.Created.After(n.Created)
	}
	// Times have whole seconds, but the ids of comments rise.
	cause := cmp.Or(n.PullRequestComment, n.Comment, &backlog.Comment{})
	return n.Document == nil && reply.Content.Comment.ID > cause.ID
}
