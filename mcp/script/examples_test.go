package script

import (
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/settings"
)

func (r *rig) addExample(name string) {
	r.t.Helper()
	added, err := r.library.Add(r.t.Context(), filepath.Join("..", "..", "examples", name))
	if err != nil || len(added.Problems) > 0 {
		r.t.Fatal(err, added.Problems)
	}
}

func TestReleaseNotesExample(t *testing.T) {
	r := start(t, settings.Write)
	r.addExample("release-notes")
	const sprint = `{"project":"app","milestone":"sprint 12"}`
	r.OK("update_issue", `{"issues":"APP-7","status":"Closed","resolution":"Invalid"}`)
	r.OK("update_issue", `{"issues":"APP-3","status":"Resolved"}`)
	const notes = `"## Bug\n- Login fails after the app returns from the background (APP-3)\n- Prices are cut off at the largest text size (APP-13)\n- Search ignores half-width katakana (APP-16)"`
	sameJSON(t, r.OK("release_notes_draft", sprint),
		`{"project":"APP","listed":3,"notes":`+notes+`,"unfinished":["APP-1","APP-5","APP-6","APP-11","APP-12","APP-15","APP-17"]}`)

	r.ResetRequests()
	contains(t, r.OK("release_notes_publish", sprint), "/alias/wiki/")
	r.OK("release_notes_publish", sprint)
	r.wrote("POST /wikis")
	r.gives(`const page = Article.findById('APP/Release notes/Sprint 12'), text = page.content; page.content += '\nBy hand'; return [text]`, "["+notes+"]")
	r.Fails("release_notes_publish", sprint, "pass replace")
	r.Fails("release_notes_publish", `{"project":"APP","milestone":"Sprint 13"}`, "no finished issue")
	r.Fails("release_notes_publish", `{"project":"APP","milestone":"current"}`, "Release notes/Sprint 12 exists")
}

func TestStaleIssuesExample(t *testing.T) {
	r := start(t, settings.Write)
	r.addExample("stale-issues")
	sameJSON(t, r.OK("stale_issues_find", `{"project":"APP"}`),
		`{"total":1,"issues":[{"key":"APP-1","summary":"Rework sign-in for version 2.4","status":"In Progress","assignee":"Ken Sato","idle_days":28}]}`)
	contains(t, r.OK("stale_issues_find", `{"project":"APP","days":28}`), `"total":1`)
	contains(t, r.OK("stale_issues_find", `{"project":"APP","days":29}`), `"total":0`)
	sameJSON(t, r.OK("stale_issues_remind", `{"project":"APP"}`), `{"reminded":["APP-1"],"left":0}`)
	sameJSON(t, r.OK("stale_issues_remind", `{"project":"APP"}`), `{"reminded":[],"left":0}`)
	r.wrote(postComment)
	contains(t, r.OK("get_issue_comments", `{"issue":"APP-1"}`), "@Ken Sato This issue has had no update for 28 days.")
	r.Fails("stale_issues_remind", `{"project":""}`, "project is required, and it is empty")
	r.wrote()
}

func TestStaleIssuesExampleTellsNamesakesApart(t *testing.T) {
	r := start(t, settings.Ask)
	app := r.answerDialogs(approvaltest.Allow)
	r.addExample("stale-issues")
	contains(t, r.OK("stale_issues_remind", `{"project":"SHOP","days":1}`), "SHOP-")
	contains(t, mustJSON(t, app.Rows()), `"name":"notify","new":"`+demo.TwinName+`"`)
}

func TestMilestoneDigestExample(t *testing.T) {
	r := start(t, settings.Write)
	r.addExample("milestone-digest")
	r.OK("update_issue", `{"issues":"APP-7","summary":"<!channel> Cart","clear":["assignee"]}`)
	const sprint = `{"project":"app","milestone":"sprint 12"}`
	contains(t, r.OK("digest_preview", sprint), "Sprint 12: 3 of 12 issues resolved", "Overdue (3)\n- APP-7 <!channel> Cart\n", "Nobody assigned (1)")
	contains(t, r.OK("digest_preview", `{"project":"SHOP","milestone":"第1次リリース","language":"ja"}`),
		"5件中2件が解決済み", "期限切れ（1件）\n- SHOP-1 軽減税率")
	r.Fails("digest_post", sprint, "No webhook is set")

	chat := startService(t)
	must(t, r.library.SetSecret(t.Context(), "milestone-digest", "webhook", chat.URL+hookPath))
	r.Fails("digest_post", sprint, "may not reach "+chat.URL)
	must(t, r.library.Allow("milestone-digest", web.Origin(chat.URL)))
	for service, wanted := range map[string]string{
		"Slack": `&lt;!channel&gt; Cart`, "Teams": `"AdaptiveCard"`, "Google Chat": `＜!channel>`, "Discord": `"allowed_mentions"`,
	} {
		must(t, r.library.SetValues("milestone-digest", map[string]string{"service": service, "language": "ja"}))
		r.OK("digest_post", sprint)
		contains(t, strings.Join(chat.take(), ""), "POST "+hookPath+" application/json {", "12件中3件が解決済み", wanted)
	}
}
