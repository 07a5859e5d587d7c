package catalog

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

func markedRead() []approval.Field {
	return []approval.Field{{Name: "read", Old: "false", New: "true"}}
}

func staysRead() tool.Undo { return stays("Backlog cannot mark anything as unread again.") }

var markNotificationAsRead = tool.Write(tool.Spec{
	Name:        "mark_notification_as_read",
	Purpose:     "Mark notifications as read",
	Description: "Mark notifications read.",
	Idempotent:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	IDs        []int64 `json:"ids"`
	All        bool    `json:"all"`
	ResetCount bool    `json:"reset_count" doc:"Zero the bell's badge"`
}) ([]tool.Change, error) {
	// The inbox is the user's own and belongs to no project.
	if err := call.MayChange(backlog.Project{}); err != nil {
		return nil, err
	}
	switch {
	case len(in.IDs) == 0 && !in.All && !in.ResetCount, len(in.IDs) > 0 && in.All:
		return nil, tool.BadInput("Pass ids from get_notifications, or all, or reset_count.")
	case in.ResetCount && call.Backlog.HidesProjects():
		return nil, backlog.Errorf(backlog.Forbidden, "The badge covers every project, so it cannot be reset while the access settings hide any. Pass ids instead.")
	}
	if err := checkBatchSize(len(in.IDs)); err != nil {
		return nil, err
	}
	notifications, err := notificationsByID(ctx, call.Backlog, in.IDs)
	if in.All {
		notifications, err = unreadNotifications(ctx, call.Backlog)
	}
	changes := slice.Map(notifications, func(notification backlog.Notification) tool.Change {
		title := notification.Project.Key
		if notification.Issue != nil {
			title = notification.Issue.Key + " " + notification.Issue.Summary
		}
		return tool.Change{
			Action: approval.Update, Kind: "notification", Key: fmt.Sprint(notification.ID), Title: title,
			Fields: markedRead(), Unchanged: notification.Opened, Undo: staysRead(),
			Apply: request(http.MethodPost, backlog.Path("/notifications/%s/markAsRead", notification.ID), nil),
		}
	})
	if in.All && len(changes) == maxBatch {
		changes[0].Notes = []string{fmt.Sprintf("These are the newest %d. Call again for the rest.", maxBatch)}
	}
	if in.ResetCount {
		changes = append(changes, tool.Change{
			Action: approval.Update, Kind: "notification", Key: "badge", Fields: markedRead(), Undo: staysRead(),
			Apply: request(http.MethodPost, "/notifications/markAsRead", nil),
		})
	}
	return changes, err
})

// unreadNotifications returns the newest that one call can mark.
func unreadNotifications(ctx context.Context, session *backlog.Session) (unread []backlog.Notification, err error) {
	inbox := session.UnreadNotifications(0)
	for before := int64(0); len(unread) < maxBatch; {
		page, err := inbox.Page(ctx, backlog.Before(before, backlog.MaxPageSize))
		if unread, before = append(unread, page.Items...), page.LastID; err != nil {
			return nil, err
		} else if page.Fetched < backlog.MaxPageSize {
			break
		}
	}
	return unread[:min(len(unread), maxBatch)], nil
}

// notificationsByID finds each in the inbox, newest first, since only the list
// tells whether one belongs to a hidden project.
func notificationsByID(ctx context.Context, session *backlog.Session, ids []int64) (found []backlog.Notification, err error) {
	seen := map[int64]backlog.Notification{}
	for _, id := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(ids)))) {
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
