package inbox

import (
	"cmp"
	"context"
	"net/url"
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
	// Answered is set if the user has commented there since.
	Answered bool `json:"answered,omitempty"`
	activitySubject
	Title    string        `json:"title,omitempty"`
	Status   string        `json:"status,omitempty"`
	Priority string        `json:"priority,omitempty"`
	Assignee string        `json:"assignee,omitempty"`
	DueDate  string        `json:"due_date,omitempty"`
	Changes  []view.Change `json:"changes,omitempty"`
	Text     string        `json:"text,omitempty"`
}

type notificationCounts struct {
	Total *int `json:"total,omitempty"`
	// Badge is the number on Backlog's bell, which looking at the list clears.
	Badge *int `json:"badge,omitempty"`
}

type notificationList struct {
	notificationCounts
	Notifications []notificationView `json:"notifications"`
	Note          string             `json:"note,omitempty"`
	Warning       string             `json:"warning,omitempty"`
	Next          string             `json:"next,omitempty"`
}

type notificationsInput struct {
	All    bool   `json:"all" doc:"Also those already read"`
	Cursor string `json:"cursor"`
}

var getNotifications = tool.Read(tool.Spec{
	Name:        "get_notifications",
	Purpose:     "Read your notifications",
	Description: "Your unread notifications, newest first, each with its issue's state and the comment. Marks nothing as read.",
}, func(ctx context.Context, call *tool.Call, in notificationsInput) (list notificationList, err error) {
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
	awaitCounts := safe.Start(func() (notificationCounts, error) { return countNotifications(ctx, session, in.All, left > 0) })

	more, err := list.fill(ctx, call, inbox)
	if search.IsPassing(err) && inbox.before != 0 {
		list.Warning = "Older notifications were not read: next continues. " + err.Error()
	} else if err != nil {
		return list, err
	}
	if list.notificationCounts, err = awaitCounts(); err != nil {
		return list, err
	}
	list.Total = cmp.Or(list.Total, unread.Total)
	if in.Cursor == "" && list.Total != nil {
		left = int64(*list.Total)
	}
	if more {
		list.Next = result.Cursor(scope, inbox.before, max(left-int64(len(list.Notifications)), 0))
	} else if in.Cursor == "" && list.Total == nil {
		list.Total = new(len(list.Notifications))
	}
	return list, nil
})

// countNotifications counts nothing while a project is hidden. It leaves out the
// total where reading the unread notifications gives it anyway.
func countNotifications(ctx context.Context, session *backlog.Session, all, continues bool) (counts notificationCounts, err error) {
	if session.HidesProjects() {
		return counts, nil
	}
	queries := []url.Values{{"alreadyRead": {"false"}}}
	if all {
		queries = append(queries, nil)
	} else if continues {
		queries = append(queries, url.Values{"resourceAlreadyRead": {"false"}})
	}
	counted, err := backlog.Each(ctx, queries, session.CountNotifications)
	counts.Badge = &counted[0]
	if len(counted) > 1 {
		counts.Total = &counted[1]
	}
	return counts, err
}

// fill adds as many notifications as fit, and reports whether more are left.
func (l *notificationList) fill(ctx context.Context, call *tool.Call, inbox *feed[backlog.Notification]) (more bool, err error) {
	l.Notifications = []notificationView{}
	budget := call.PageBudget()
	budget.Reserve(result.RoomForNotes)
	answers := startReplies(ctx, call.Backlog)
	more, err = inbox.read(ctx, func(page []backlog.Notification) (int, error) {
		for i, notification := range page {
			shown, err := newNotificationView(ctx, call, notification)
			if err != nil {
				return i, err
			}
			shown.Answered = answers.follow(ctx, shown.activitySubject, notification)
			if !budget.Take(shown) && len(l.Notifications) > 0 {
				return i, nil
			}
			l.Notifications = append(l.Notifications, shown)
			if strings.HasSuffix(shown.Text, "…") {
				l.Note = view.ExcerptNote
			}
		}
		return len(page), nil
	})
	if answers.incomplete {
		l.Note = strings.TrimSpace(l.Note + " Some may have been answered without being marked so.")
	}
	return more, err
}

func newNotificationView(ctx context.Context, call *tool.Call, n backlog.Notification) (shown notificationView, err error) {
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return shown, err
	}
	shown = notificationView{
		ID:     n.ID,
		At:     backlog.FormatTime(n.Created, zone),
		By:     n.Sender.Name,
		Reason: cmp.Or(notificationReasons[n.Reason], "other"),
		Read:   n.Opened,
	}
	switch {
	case n.PullRequest != nil:
		repository, err := repositoryName(ctx, call.Backlog, n)
		if err != nil {
			return shown, err
		}
		row := view.NewPullRequestRow(n.Project.Key, repository, *n.PullRequest)
		shown.PullRequest, shown.Title = row.Ref, row.Summary
		shown.Status, shown.Assignee = row.Status, row.Assignee
		shown.quote(n.PullRequestComment, n.PullRequest.Description, zone)
	case n.Issue != nil:
		row := view.NewIssueRow(*n.Issue, zone)
		shown.Issue, shown.Title = row.Key, row.Summary
		shown.Status, shown.Priority = row.Status, row.Priority
		shown.Assignee, shown.DueDate = row.Assignee, row.DueDate
		shown.quote(n.Comment, n.Issue.Description, zone)
	case n.Document != nil:
		shown.Project, shown.Document, shown.Title = n.Project.Key, n.Document.ID, n.Document.Title
		if comment := cmp.Or(n.DocumentReply, n.DocumentComment); comment != nil {
			shown.Text = comment.Text
		}
	default:
		shown.Project, shown.Title = n.Project.Key, n.Project.Name
	}
	shown.Text = view.Excerpt(shown.Text, call.TextLimit(view.LongestExcerpt))
	return shown, nil
}

func repositoryName(ctx context.Context, session *backlog.Session, n backlog.Notification) (string, error) {
	if n.Repository != nil {
		return n.Repository.Name, nil
	}
	return view.NameByID(ctx, session.Repositories(n.Project.Key), n.PullRequest.RepositoryID)
}

// quote shows the comment that a notification is for or, if it says nothing, the description.
func (v *notificationView) quote(comment *backlog.Comment, description string, zone *time.Location) {
	if comment != nil {
		v.Text = strings.TrimSpace(comment.Content)
		v.Changes = slice.Map(view.NewComment(*comment, zone).Changes, briefChange)
	}
	if v.Text == "" && len(v.Changes) == 0 {
		v.Text = description
	}
}
