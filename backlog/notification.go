package backlog

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/internal/safe"
)

// Notification is an entry in the user's own inbox.
type Notification struct {
	ID     int64 `json:"id"`
	Reason int   `json:"reason"`
	// Opened is set on each that was read. Backlog's alreadyRead is only the badge.
	Opened             bool             `json:"resourceAlreadyRead"`
	Project            Project          `json:"project"`
	Issue              *Issue           `json:"issue"`
	Comment            *Comment         `json:"comment"`
	PullRequest        *PullRequest     `json:"pullRequest"`
	PullRequestComment *Comment         `json:"pullRequestComment"`
	Repository         *Repository      `json:"repository"`
	Document           *Document        `json:"document"`
	DocumentComment    *DocumentComment `json:"documentComment"`
	DocumentReply      *DocumentComment `json:"documentCommentReply"`
	Sender             User             `json:"sender"`
	Created            time.Time        `json:"created"`
}

func (n Notification) pageID() int64 { return n.ID }

func (n *Notification) screen(c *screen) bool {
	if n.Issue != nil && !n.Issue.screen(c) {
		if n.PullRequest == nil {
			return false
		}
		n.Issue, n.Comment = nil, nil
	}
	for _, comment := range []*Comment{n.Comment, n.PullRequestComment} {
		if comment != nil {
			comment.screen(c)
		}
	}
	return n.Project.screen(c) && (n.PullRequest == nil || n.PullRequest.screen(c))
}

// Notifications returns one page of the user's notifications.
func (s *Session) Notifications(ctx context.Context, query url.Values) (Page[Notification], error) {
	return getPage[Notification](ctx, s, "/notifications", query)
}

// UnreadNotifications pages through the notifications that were not opened.
// Backlog cannot filter them, but it can count them, which tells when to stop.
type UnreadNotifications struct {
	// Total is set by a Page that had to count, unless a project is hidden.
	Total *int

	session *Session
	// left is how many can still come, hidden ones included, once counted.
	left    int
	counted bool
}

// UnreadNotifications starts a reading. atMost is how many it can find, or 0 if that is not known.
func (s *Session) UnreadNotifications(atMost int) *UnreadNotifications {
	return &UnreadNotifications{session: s, left: atMost, counted: atMost > 0}
}

// Page returns the unread part of one page, newest first. The last has a Fetched of 0.
func (u *UnreadNotifications) Page(ctx context.Context, query url.Values) (page Page[Notification], err error) {
	var all []Notification
	var group safe.Group
	group.Go(func() (err error) {
		all, err = get[[]Notification](ctx, u.session, "/notifications", query)
		return err
	})
	if !u.counted {
		group.Go(func() (err error) {
			u.left, err = getCount(ctx, u.session, "/notifications/count", url.Values{"resourceAlreadyRead": {"false"}})
			u.counted = true
			if !u.session.HidesProjects() {
				u.Total = new(u.left)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || len(all) == 0 {
		return page, err
	}
	page.LastID = all[len(all)-1].ID
	fetched := len(all)
	// Backlog may count the bound as inside.
	all = slices.DeleteFunc(all, func(n Notification) bool { return n.Opened || strconv.FormatInt(n.ID, 10) == query.Get("maxId") })
	u.left -= len(all)
	if u.left > 0 {
		page.Fetched = fetched
	}
	page.Items, err = shown(ctx, u.session, all)
	return page, err
}

// CountNotifications counts across all projects, so it is refused while any is hidden.
func (s *Session) CountNotifications(ctx context.Context, query url.Values) (int, error) {
	return s.countAcrossProjects(ctx, "/notifications/count", query)
}
