package catalog_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestSettingsAreChangedAndPutBack(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.UseKey(demo.AdminAPIKey)
	for _, test := range []struct {
		name, args, path string
		want             []string
	}{
		{"update_project", `{"project":"APP","name":"Phone App","key":"phone","text_format":"backlog","disable":"Wiki","enable":["leaders_manage"],"archived":true}`, "/projects/101",
			[]string{`"Phone App"`, `"PHONE"`, `"backlog"`, `"useWiki":false`, `"projectLeaderCanEditProjectLeader":true`, `"archived":true`}},
		{"update_version_milestone", `{"project":"APP","milestone":"sprint12","due_date":"2040/1/2","archived":true,"clear":["description"]}`, "/projects/101/versions",
			[]string{`"Sprint 12"`, "2040-01-02"}},
		{"update_version_milestone", `{"project":"APP","milestone":"Sprint 12","name":"Sprint 12b"}`, "/projects/101/versions", []string{`"Sprint 12b"`}},
	} {
		read := func() string { return w.as(demo.APIKey, http.MethodGet, test.path, nil) }
		before := read()
		id := w.change(test.name, test.args)
		catalogtest.Contains(t, read(), test.want...)
		if w.undo(id); read() != before {
			t.Errorf("%s was not undone: %s", test.args, read())
		}
	}
}

func TestWhatIsAddedToAProjectCanBeUsedAtOnce(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("add_project", `{"name":"新規","key":"NEW"}`, "administrator")
	w.UseKey(demo.AdminAPIKey)
	catalogtest.Contains(t, w.OK("add_project", `{"name":"新規","key":"ｎｅｗ","enable":"subtasks"}`), "/projects/NEW")
	catalogtest.Contains(t, w.OK("add_category", `{"project":"NEW","name":["設計","QA","qa"]}`), `"done":2`, `"unchanged":1`)
	w.change("add_version_milestone", `{"project":"NEW","name":"v1","start_date":"2027年1月15日","due_date":"2027-02-01"}`)
	w.change("add_issue", `{"project":"NEW","summary":"x","category":"設計","milestone":"v1"}`)
	w.wantIssue("NEW-1", nil, `{"category":["設計"],"milestone":["v1"]}`)

	w.ResetRequests()
	w.Fails("add_project", `{"name":"x"}`, "required")
	w.Fails("add_project", `{"name":"x","key":"a-b"}`, "A-Z")
	w.Fails("update_project", `{"project":"NEW","enable":"gantt"}`, "subtasks")
	w.Fails("update_project", `{"project":"NEW"}`, "Nothing to change")
	w.Fails("add_version_milestone", `{"project":"NEW","name":"V1"}`, "already has")
	w.Fails("update_version_milestone", `{"project":"NEW","milestone":"v1","due_date":"2027-01-01"}`, "after due_date")
	w.Fails("update_version_milestone", `{"project":"NEW","milestone":"v1","clear":"name"}`, "clear takes")
	w.wantWrites(0)
}

func TestNoProjectGetsAKeyOutsideTheOnlyOnesShown(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.UseKey(demo.AdminAPIKey)
	w.Env[settings.ProjectsVariable] = "APP,NEW"
	w.Fails("add_project", `{"name":"x","key":"OUT"}`, "limited this server")
	w.Fails("update_project", `{"project":"APP","key":"OUT"}`, "limited this server")
	w.wantWrites(0)
	w.change("add_project", `{"name":"x","key":"new"}`)

	id := w.change("update_issue", `{"issues":"APP-6","status":"Closed"}`)
	w.as(demo.AdminAPIKey, http.MethodPatch, "/projects/APP", url.Values{"key": {"OUT"}})
	w.Restart()
	w.undoFails(id, "Not found")
	w.Env[settings.ProjectsVariable] = ""
	w.undo(id)
	w.wantIssue("OUT-6", nil, `{"status":"Open"}`)
}

func TestAWriteOutsideAnyProjectTakesTheSpacesLevel(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Allow(settings.Read)
	w.Allow(settings.Write, demo.AppProjectID)
	w.Fails("add_project", `{"name":"x","key":"X"}`, "read-only")
	w.Fails("mark_notification_as_read", `{"all":true}`, "read-only")
	w.wantWrites(0)
	w.change("add_issue_comment", catalogtest.Args{"issue": "APP-4", "content": "x", "files": w.file(w.uploadFolder(), "a.txt", "x")})
}

func TestWatchingsGoByIssueAndCanBeUndone(t *testing.T) {
	w := startWriter(t, demo.Options{})
	list := func() string { return w.OK("get_watching_list_items", `{}`) }
	before := list()
	for _, test := range []struct{ args, has, lacks string }{
		{`{"issues":["APP-3","APP-4"]}`, `"APP-4"`, "no such text"},
		{`{"issues":["APP-3","APP-4"],"note":"mine"}`, `"mine"`, "Blocks the release"},
		{`{"issues":"APP-3","action":"clear_note"}`, `"APP-3"`, "Blocks the release"},
		{`{"issues":["APP-3","APP-4"],"action":"stop"}`, `"APP-15"`, `"APP-3"`},
	} {
		id := w.change("update_watching", test.args)
		if now := list(); !strings.Contains(now, test.has) || strings.Contains(now, test.lacks) {
			t.Errorf("after %s: %s", test.args, now)
		}
		w.undo(id)
		if now := list(); strings.Count(now, `"key"`) != strings.Count(before, `"key"`) || !strings.Contains(now, "Blocks the release") {
			t.Errorf("after undoing %s: %s", test.args, now)
		}
	}
	w.colleagueEdits("APP-3", "comment", "news")
	catalogtest.Contains(t, w.OK("update_watching", `{"issues":"APP-3","action":"mark_read"}`), `"done"`)
	catalogtest.Contains(t, w.OK("update_watching", `{"issues":"APP-3","action":"mark_read"}`), `"unchanged"`)
}

func TestNotificationsAreMarkedReadButNeverAHiddenProjects(t *testing.T) {
	w := startWriter(t, demo.Options{})
	type inbox struct {
		Notifications []struct {
			ID    int64
			Title string
		}
	}
	unread := func() inbox { return catalogtest.Get[inbox](w.Rig, "get_notifications", `{}`) }
	var hidden int64
	for _, notification := range unread().Notifications {
		if strings.Contains(notification.Title, demo.SecretMarker) {
			hidden = notification.ID
		}
	}
	if hidden == 0 {
		t.Fatal("the secret project has no unread notification")
	}
	w.Allow(settings.Hidden, demo.SecretProjectID)
	shown := unread().Notifications[0].ID
	w.Fails("mark_notification_as_read", catalogtest.Args{"ids": []int64{shown, hidden}}, "no notification has")
	w.Fails("mark_notification_as_read", `{"reset_count":true}`, "hide")
	w.wantWrites(0)
	if w.change("mark_notification_as_read", catalogtest.Args{"ids": shown}); unread().Notifications[0].ID == shown {
		t.Error("the notification is still unread")
	}
	if w.change("mark_notification_as_read", `{"all":true}`); len(unread().Notifications) > 0 {
		t.Errorf("still unread: %v", unread())
	}
	w.Allow(settings.Write, demo.SecretProjectID)
	if unread().Notifications[0].ID < hidden {
		t.Error("a hidden project's notification was marked")
	}
	w.change("mark_notification_as_read", `{"reset_count":true}`)
	catalogtest.Contains(t, w.as(demo.APIKey, http.MethodGet, "/notifications/count", url.Values{"alreadyRead": {"false"}}), `"count":0`)
}
