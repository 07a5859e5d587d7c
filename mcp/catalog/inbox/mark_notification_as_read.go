package inbox

import (
	"context"
	"fmt"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var markNotificationAsRead = tool.Write(tool.Spec{
	Name:        "mark_notification_as_read",
	Description: "Mark notifications read.",
	Purpose:     "Mark notifications as read",
	Idempotent:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	IDs        []int64 `json:"ids"`
	All        bool    `json:"all"`
	ResetCount bool    `json:"reset_count" doc:"Zero the bell's badge"`
}) ([]change.Change, error) {
	// The inbox is the user's own and belongs to no project.
	if err := call.MayChange(backlog.Project{}); err != nil {
		return nil, err
	}
	ids := slices.DeleteFunc(in.IDs, func(id int64) bool { return id == 0 })
	switch {
	case len(ids) == 0 && !in.All && !in.ResetCount, len(ids) > 0 && in.All:
		return nil, tool.BadInput("Pass ids from get_notifications, or all, or reset_count.")
	case in.ResetCount && call.Backlog.HidesProjects():
		return nil, backlog.Errorf(backlog.Forbidden,
			"The badge covers every project, so it cannot be reset while the access settings hide any. Pass ids instead.")
	}
	notifications, err := notificationsByID(ctx, call.Backlog, ids)
	if in.All {
		notifications, err = unreadNotifications(ctx, call.Backlog)
	}
	changes := slice.Map(notifications, markRead)
	if in.All && len(changes) == mostToMark {
		changes[0].Notes = []string{fmt.Sprintf("These are the newest %d. Call again for the rest.", mostToMark)}
	}
	if in.ResetCount {
		changes = append(changes, change.Change{Action: change.MarkRead, Target: record.Ref{Kind: record.Notification}, Key: "badge"})
	}
	return changes, err
})

func markRead(notification backlog.Notification) change.Change {
	title := notification.Project.Key
	if notification.Issue != nil {
		title = notification.Issue.Key + " " + notification.Issue.Summary
	}
	return change.Change{
		Action: change.MarkRead, Target: record.Ref{Kind: record.Notification, ID: notification.ID},
		Key: fmt.Sprint(notification.ID), Title: title, AsAsked: notification.Opened,
	}
}

// mostToMark leaves room in the call for the badge.
const mostToMark = change.MaxPerCall - 1

// unreadNotifications returns the newest that one call can mark.
func unreadNotifications(ctx context.Context, session *backlog.Session) (unread []backlog.Notification, err error) {
	inbox := session.UnreadNotifications(0)
	for before := int64(0); len(unread) < mostToMark; {
		page, err := inbox.Page(ctx, backlog.Before(before, backlog.MaxPageSize))
		if err != nil {
			return nil, err
		}
		unread = append(unread, page.Items...)
		if page.Fetched < backlog.MaxPageSize {
			break
		}
		before = page.LastID
	}
	return unread[:min(len(unread), mostToMark)], nil
}

// notificationsByID finds each in the inbox, newest first, since only the list
// tells whether one belongs to a hidden project.
func notificationsByID(ctx context.Context, session *backlog.Session, ids []int64) (found []backlog.Notification, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	seen := map[int64]backlog.Notification{}
	for _, id := range slices.Backward(ids) {
		if _, known := seen[id]; !known {
			page, err := session.Notifications(ctx, backlog.Before(id+1, backlog.MaxPageSize))
			if err != nil {
				return nil, err
			}
			for _, notification := range page.Items {
				seen[notification.ID] = notification
			}
		}
		notification, known := seen[id]
		if !known {
			return nil, backlog.Errorf(backlog.NotFound, "Nothing was changed: no notification has the id %d. get_notifications gives the ids.", id)
		}
		found = append(found, notification)
	}
	return found, nil
}
