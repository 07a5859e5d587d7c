package catalog

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

var notificationReasons = map[int]string{
	1: "assigned to you", 2: "comment", 3: "issue created", 4: "issue updated", 5: "file added", 6: "added to project",
	10: "assigned to you", 11: "comment", 12: "pull request created", 13: "pull request updated",
	14: "document", 15: "document", 17: "document",
}

type notificationView struct {
	ID     int64  `json:"id"`
	At     string `json:"at"`
	By     string `json:"by,omitempty"`
	Reason string `json:"reason"`
	Read   bool   `json:"read,omitempty"`
	activitySubject
	Title    string       `json:"title,omitempty"`
	Status   string       `json:"status,omitempty"`
	Priority string       `json:"priority,omitempty"`
	Assignee string       `json:"assignee,omitempty"`
	DueDate  string       `json:"due_date,omitempty"`
	Changes  []changeView `json:"changes,omitempty"`
	Text     string       `json:"text,omitempty"`
}

type notificationList struct {
	Total *int `json:"total,omitempty"`
	// Badge is the number on Backlog's bell, which looking at the list clears.
	Badge         *int               `json:"badge,omitempty"`
	Notifications []notificationView `json:"notifications"`
	Note          string             `json:"note,omitempty"`
	Warning       string             `json:"warning,omitempty"`
	Next          string             `json:"next,omitempty"`
}

var getNotifications = tool.Read(tool.Spec{
	Name:        "get_notifications",
	Description: "Your unread notifications, newest first, each with its issue's state and the comment. Marks nothing as read.",
}, func(ctx context.Context, call *tool.Call, in struct {
	All    bool   `json:"all" doc:"Also those already read"`
	Cursor string `json:"cursor" doc:"The last result's next"`
}) (list notificationList, err error) {
	session, scope := call.Backlog, result.Scope("notifications", in.All)
	inbox := &feed[backlog.Notification]{fetch: session.Notifications, id: func(n backlog.Notification) int64 { return n.ID }}
	// left is how many are older than the cursor, or 0 if that is not known.
	var left int64
	if err := result.ReadCursor(in.Cursor, scope, &inbox.before, &left); err != nil {
		return list, err
	}
	unread := session.UnreadNotifications(int(left))
	if !in.All {
		inbox.fetch = unread.Page
	}
	ctx, cancel := context.WithTimeout(ctx, search.ScanTime)
	defer cancel()
	session.PrefetchZone(ctx)
	var counts safe.Group
	count := func(query url.Values) *int {
		if session.HidesProjects() {
			return nil
		}
		counted := new(0)
		counts.Go(func() (err error) { *counted, err = session.CountNotifications(ctx, query); return err })
		return counted
	}
	list.Badge = count(url.Values{"alreadyRead": {"false"}})
	if in.All {
		list.Total = count(nil)
	} else if left > 0 {
		list.Total = count(url.Values{"resourceAlreadyRead": {"false"}})
	}

	list.Notifications = []notificationView{}
	budget := result.PageBudget()
	budget.Reserve(result.RoomForNotes)
	more, err := inbox.read(ctx, func(page []backlog.Notification) (int, error) {
		for i, notification := range page {
			view, err := newNotificationView(ctx, session, notification)
			if err != nil || !budget.Take(view) && len(list.Notifications) > 0 {
				return i, err
			}
			list.Notifications = append(list.Notifications, view)
			if strings.HasSuffix(view.Text, "…") {
				list.Note = excerptNote
			}
		}
		return len(page), nil
	})
	countErr := counts.Wait()
	if search.IsPassing(err) && inbox.before != 0 {
		list.Warning, err = "Older notifications were not read: next continues. "+err.Error(), nil
	}
	if err := cmp.Or(err, countErr); err != nil {
		return list, err
	}
	if list.Total = cmp.Or(list.Total, unread.Total); in.Cursor == "" && list.Total != nil {
		left = int64(*list.Total)
	}
	if more {
		list.Next = result.Cursor(scope, inbox.before, max(left-int64(len(list.Notifications)), 0))
	} else if in.Cursor == "" && list.Total == nil {
		list.Total = new(len(list.Notifications))
	}
	return list, nil
})

func newNotificationView(ctx context.Context, session *backlog.Session, n backlog.Notification) (view notificationView, err error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return view, err
	}
	view = notificationView{ID: n.ID, At: backlog.FormatTime(n.Created, zone), By: n.Sender.Name, Reason: cmp.Or(notificationReasons[n.Reason], "other"), Read: n.Opened}
	switch {
	case n.PullRequest != nil:
		pull := n.PullRequest
		ref := backlog.PullRequestRef{Project: n.Project.Key, Number: strconv.FormatInt(pull.Number, 10)}
		if n.Repository != nil {
			ref.Repository = n.Repository.Name
		} else {
			ref.Repository, err = nameByID(ctx, session.Repositories(n.Project.Key), pull.RepositoryID)
		}
		view.PullRequest, view.Title, view.Status, view.Assignee = ref.String(), pull.Summary, pull.Status.Name, pull.Assignee.Name
		view.quote(n.PullRequestComment, pull.Description, zone)
	case n.Issue != nil:
		row := newIssueRow(*n.Issue, zone)
		view.Issue, view.Title, view.Status, view.Priority, view.Assignee, view.DueDate = row.Key, row.Summary, row.Status, row.Priority, row.Assignee, row.DueDate
		view.quote(n.Comment, n.Issue.Description, zone)
	case n.Document != nil:
		view.Project, view.Document, view.Title = n.Project.Key, n.Document.ID, n.Document.Title
		if comment := cmp.Or(n.DocumentReply, n.DocumentComment); comment != nil {
			view.Text = excerpt(comment.Text, longestExcerpt)
		}
	default:
		view.Project, view.Title = n.Project.Key, n.Project.Name
	}
	return view, err
}

// quote shows the comment that a notification is for or, if it says nothing, the description.
func (v *notificationView) quote(comment *backlog.Comment, description string, zone *time.Location) {
	if comment != nil {
		v.Text, v.Changes = excerpt(comment.Content, longestExcerpt), mapped(newCommentView(*comment, zone).Changes, briefChange)
	}
	if v.Text == "" && len(v.Changes) == 0 {
		v.Text = excerpt(description, longestExcerpt)
	}
}
