package inbox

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
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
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
	Title    string        `json:"title,omitempty"`
	Status   string        `json:"status,omitempty"`
	Priority string        `json:"priority,omitempty"`
	Assignee string        `json:"assignee,omitempty"`
	DueDate  string        `json:"due_date,omitempty"`
	Changes  []view.Change `json:"changes,omitempty"`
	Text     string        `json:"text,omitempty"`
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
	Purpose:     "Read your notifications",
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
			shown, err := newNotificationView(ctx, session, notification)
			if err != nil || !budget.Take(shown) && len(list.Notifications) > 0 {
				return i, err
			}
			list.Notifications = append(list.Notifications, shown)
			if strings.HasSuffix(shown.Text, "…") {
				list.Note = view.ExcerptNote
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

func newNotificationView(ctx context.Context, session *backlog.Session, n backlog.Notification) (shown notificationView, err error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return shown, err
	}
	shown = notificationView{ID: n.ID, At: backlog.FormatTime(n.Created, zone), By: n.Sender.Name, Reason: cmp.Or(notificationReasons[n.Reason], "other"), Read: n.Opened}
	switch {
	case n.PullRequest != nil:
		pull := n.PullRequest
		ref := backlog.PullRequestRef{Project: n.Project.Key, Number: strconv.FormatInt(pull.Number, 10)}
		if n.Repository != nil {
			ref.Repository = n.Repository.Name
		} else {
			ref.Repository, err = view.NameByID(ctx, session.Repositories(n.Project.Key), pull.RepositoryID)
		}
		shown.PullRequest, shown.Title, shown.Status, shown.Assignee = ref.String(), pull.Summary, pull.Status.Name, pull.Assignee.Name
		shown.quote(n.PullRequestComment, pull.Description, zone)
	case n.Issue != nil:
		row := view.NewIssueRow(*n.Issue, zone)
		shown.Issue, shown.Title, shown.Status, shown.Priority, shown.Assignee, shown.DueDate = row.Key, row.Summary, row.Status, row.Priority, row.Assignee, row.DueDate
		shown.quote(n.Comment, n.Issue.Description, zone)
	case n.Document != nil:
		shown.Project, shown.Document, shown.Title = n.Project.Key, n.Document.ID, n.Document.Title
		if comment := cmp.Or(n.DocumentReply, n.DocumentComment); comment != nil {
			shown.Text = view.Excerpt(comment.Text, view.LongestExcerpt)
		}
	default:
		shown.Project, shown.Title = n.Project.Key, n.Project.Name
	}
	return shown, err
}

// quote shows the comment that a notification is for or, if it says nothing, the description.
func (v *notificationView) quote(comment *backlog.Comment, description string, zone *time.Location) {
	if comment != nil {
		v.Text, v.Changes = view.Excerpt(comment.Content, view.LongestExcerpt), slice.Map(view.NewComment(*comment, zone).Changes, briefChange)
	}
	if v.Text == "" && len(v.Changes) == 0 {
		v.Text = view.Excerpt(description, view.LongestExcerpt)
	}
}
