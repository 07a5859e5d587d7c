package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

type inboxPart struct {
	Total, Badge  *int
	Next          string
	Notifications []struct {
		ID   int64
		Read bool
	}
}

func inboxIDs(parts ...inboxPart) (ids []int64) {
	for _, part := range parts {
		for _, notification := range part.Notifications {
			ids = append(ids, notification.ID)
		}
	}
	return ids
}

func openNotifications(t *testing.T, rig *catalogtest.Rig, ids []int64) {
	for _, id := range ids {
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", fmt.Sprintf("/notifications/%d/markAsRead", id))
	}
}

func TestNotificationsHaveEnoughToTriage(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	text := rig.OK("get_notifications", `{}`)
	catalogtest.Contains(t, text, `"total":11,"badge":8`,
		`"by":"Priya Nair","reason":"comment","issue":"APP-3","title":"Login fails after the app returns from the background","status":"In Review","priority":"High"`,
		"Is the cart part of this issue", `"reason":"assigned to you","pull_request":"APP/mobile-app#3"`, `"document":"`+demo.DesignDocumentID, "What happens to the waiting requests")
	if strings.Contains(text, `"read"`) {
		t.Errorf("a read notification is listed: %s", text)
	}
	parts := catalogtest.FollowNext[inboxPart](t, rig, "get_notifications", catalogtest.Args{"all": true})
	catalogtest.WantEachOnce(t, inboxIDs(parts...), len(catalogtest.DecodeAs[[]any](t, catalogtest.ActAs(t, rig, demo.APIKey, "GET", "/notifications", "count", 100))))
	catalogtest.WantEachOnce(t, inboxIDs(parts...), *parts[0].Total)
}

func TestAPullRequestNotificationFindsItsRepository(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	listed := catalogtest.ActAs(t, rig, demo.APIKey, "GET", "/notifications", "count", 100)
	rig.Inject(demo.Fault{Path: "/notifications", Status: 200, Body: strings.ReplaceAll(string(listed), `"repository":`, `"other":`)})
	catalogtest.Contains(t, rig.OK("get_notifications", `{}`), `"pull_request":"APP/mobile-app#2"`)
}

func TestUnreadNotificationsAreFoundBehindReadOnes(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.NotifyMe(t, rig, 350)
	ids := inboxIDs(catalogtest.FollowNext[inboxPart](t, rig, "get_notifications", catalogtest.Args{})...)
	catalogtest.WantEachOnce(t, ids, 361)
	openNotifications(t, rig, ids[:360])
	if got := catalogtest.Get[inboxPart](rig, "get_notifications", `{}`); len(got.Notifications) != 1 || got.Notifications[0].ID != ids[360] || got.Next != "" {
		t.Errorf("%+v", got)
	}

	// With nothing unread further back, the old pages are left alone.
	openNotifications(t, rig, ids[360:])
	catalogtest.NotifyMe(t, rig, 2)
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	rig.ResetRequests()
	got := catalogtest.Get[inboxPart](rig, "get_notifications", `{}`)
	if paths := catalogtest.AskedPaths(rig); *got.Total != 2 || got.Badge != nil || strings.Count(paths, "/notifications") != 2 {
		t.Errorf("%+v from %s", got, paths)
	}
}

func TestTriagingPageByPageMissesNoNotification(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.NotifyMe(t, rig, 250)
	var ids []int64
	for cursor, more := "", true; more; more = cursor != "" {
		part := catalogtest.Get[inboxPart](rig, "get_notifications", catalogtest.Args{"cursor": cursor})
		openNotifications(t, rig, inboxIDs(part))
		ids, cursor = append(ids, inboxIDs(part)...), part.Next
	}
	catalogtest.WantEachOnce(t, ids, 261)
}

func TestANotificationIsMarkedOnceAnswered(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	answered := func() bool {
		return catalogtest.Get[struct{ Notifications []struct{ Answered bool } }](rig, "get_notifications", `{}`).Notifications[0].Answered
	}
	for _, thread := range []string{"/issues/APP-9/comments", "/projects/APP/git/repositories/mobile-app/pullRequests/2/comments"} {
		reply := func() { catalogtest.ActAs(t, rig, demo.APIKey, "POST", thread, "content", "Looking.") }
		// All of this falls within a second or so.
		reply()
		catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "POST", thread, "content", "Well?", "notifiedUserId[]", demo.MyID)
		catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", "/issues/APP-9", "summary", "Only a field: "+thread)
		if answered() {
			t.Errorf("%s: an earlier comment counts as the answer", thread)
		}
		reply()
		for range 120 {
			catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/issues/APP-7/comments", "content", "Elsewhere.")
		}
		if !answered() {
			t.Errorf("%s: the answer is not seen", thread)
		}
	}
}
