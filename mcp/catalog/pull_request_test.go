package catalog_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

const (
	appPulls = "/projects/APP/git/repositories/mobile-app/pullRequests"
	openPull = "APP/mobile-app#2"
)

type pullPart struct {
	Summary, Description, Assignee string
	Issue                          struct{ Key string }
	Comments                       []pagePart
}

func TestGetPullRequest(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	whole := []string{`"pull_request":"APP/mobile-app#2"`, "APP-3/single-refresh", "The cart is not handled", `"issue":{"key":"APP-3"`, `"file":"ios/Session/TokenStore.swift","line":"42"`, "test-output.txt"}
	runPageCases(t, rig, "get_pull_request", []pageCase{
		{args: `{"pull_request":"$URL/git/APP/mobile-app/pullRequests/2/diff#comment-1"}`, has: whole, lacks: []string{"mailAddress", `"next"`}},
		{args: `{"pull_request":"ａｐｐ/Mobile-App＃２"}`, has: whole},
		{args: `{"pull_request":"APP/mobile-app#1"}`, has: []string{`"status":"Merged"`, `"merged":"`, `"from":"Open","to":"Merged"`}},
		{args: `{"pull_request":"APP/mobile#1"}`, fails: true, has: []string{"mobile-app, api-server"}},
		{args: `{"pull_request":"APP/mobile-app#9"}`, fails: true, has: []string{"Not found"}},
		{args: `{"pull_request":"2"}`, fails: true, has: []string{"PROJECT/repository#number"}},
	})
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	for issue, want := range map[int]string{demo.ReviewIssueID: demo.ReviewIssue, demo.SecretIssueID: ""} {
		rig.Inject(demo.Fault{Path: appPulls + "/2", Times: 1, Status: http.StatusOK, Body: fmt.Sprintf(`{"projectId":%d,"number":2,"issue":{"id":%d}}`, demo.AppProjectID, issue)})
		if got := catalogtest.Get[pullPart](rig, "get_pull_request", pageArgs{"pull_request": openPull}).Issue.Key; got != want {
			t.Errorf("an issue sent as a bare id shows as %q, want %q", got, want)
		}
	}
}

func TestPullRequestTakesOneRoundTrip(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	commentsAsked := make(chan struct{})
	rig.Inject(demo.Fault{Path: appPulls + "/2/comments", Kind: demo.Hook, Times: 1, Before: func() { close(commentsAsked) }})
	rig.Inject(demo.Fault{Path: appPulls + "/2", Kind: demo.Hook, Before: func() {
		select {
		case <-commentsAsked:
		case <-time.After(10 * time.Second):
			t.Error("the comments waited for the pull request")
		}
	}})
	if rig.OK("get_pull_request", pageArgs{"pull_request": openPull}); rig.Stats().Requests != 3 {
		t.Errorf("it asked for %s", askedPaths(rig))
	}
}

func TestLongPullRequestComesWholeInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	description := strings.Repeat("変更点を説明します。\n", 5000)
	actAs(t, rig, demo.APIKey, "POST", appPulls, "summary", "Long", "description", description, "base", "main", "branch", "long", "issueId", demo.ReviewIssueID)
	var remarks string
	for n := range 230 {
		remark := fmt.Sprintf("Remark %d.", n)
		if n%100 == 0 {
			remark += strings.Repeat("確認", 15000)
		}
		actAs(t, rig, demo.ColleagueAPIKey, "POST", appPulls+"/4/comments", "content", remark)
		remarks += remark
	}
	var text, comments string
	for _, part := range followNext[pullPart](t, rig, "get_pull_request", pageArgs{"pull_request": "APP/mobile-app#4"}) {
		text += part.Description
		for _, comment := range part.Comments {
			comments += comment.Content
		}
	}
	if text != description || comments != remarks {
		t.Errorf("got %d of %d bytes of text, and %d of %d of comments", len(text), len(description), len(comments), len(remarks))
	}
	rig.Allow(settings.Write)
	rig.Fails("update_pull_request", pageArgs{"pull_request": "APP/mobile-app#4", "description": "Short"}, "with edits")
}

func TestGetPullRequests(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	runPageCases(t, rig, "get_pull_requests", []pageCase{
		{args: `{"project":"APP"}`, has: []string{`"total":3`, "mobile-app#1", `"issue":"APP-3"`}},
		{args: `{"assignee":"me","status":"Open"}`, has: []string{`"total":2`, "APP/mobile-app#3", "SECRET/"}},
		{args: `{"repository":"Mobile-App","created_by":"clarke emma","status":["merged","closed"]}`, has: []string{`"total":1`, "mobile-app#1"}},
		{args: `{"repository":"$URL/git/APP/mobile-app.git","issue":"app-3"}`, has: []string{`"total":1`, "mobile-app#2"}},
		{args: `{"repository":"APP/api-server"}`, has: []string{`{"total":0,"pull_requests":[]}`}},
		{args: `{"project":"APP","repositories":true}`, has: []string{`"total":2`, "The ordering API", "/git/APP/mobile-app.git", `"ssh_url"`, `"pushed"`}},
		{args: `{"project":"SHOP","repository":"APP/mobile-app"}`, fails: true},
		{args: `{"repository":"other@other.git.backlog.com:/APP/mobile-app.git"}`, fails: true, has: []string{"not in the configured space"}},
		{args: `{"repository":"mobile"}`, fails: true, has: []string{"mobile-app"}},
		{args: `{"repositories":true,"status":"open"}`, fails: true},
		{args: `{"assignee":"Zed"}`, fails: true, has: []string{"Emma Clarke"}},
	})
	for n := range 260 {
		path := appPulls
		if n%2 == 0 {
			path = strings.Replace(path, "mobile-app", "api-server", 1)
		}
		actAs(t, rig, demo.APIKey, "POST", path, "summary", "One more", "description", "x", "base", "main", "branch", n)
	}
	var refs []string
	for _, part := range followNext[struct {
		Rows []struct {
			Ref string `json:"pull_request"`
		} `json:"pull_requests"`
	}](t, rig, "get_pull_requests", pageArgs{}) {
		for _, row := range part.Rows {
			refs = append(refs, row.Ref)
		}
	}
	wantEachOnce(t, refs, 264)
}

func newestNoticeForColleague(t *testing.T, rig *catalogtest.Rig) string {
	return string(actAs(t, rig, demo.ColleagueAPIKey, "GET", "/notifications", "count", 1))
}

func TestAddPullRequest(t *testing.T) {
	rig := writablePages(t)
	result := rig.OK("add_pull_request", pageArgs{
		"repository": "api-server", "branch": "rotate", "base": "main", "summary": "Rotate tokens", "description": "@Emma Clarke for your eyes",
		"issue": "app-3", "assignee": "ken sato", "files": uploadablePageFile(t, rig, "run.log", "ok"),
	})
	catalogtest.Contains(t, result, `"key":"APP/api-server#1"`, "/git/APP/api-server/pullRequests/1", "Notified: Emma Clarke")
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "Rotate tokens")
	catalogtest.Contains(t, rig.OK("get_pull_request", pageArgs{"pull_request": "APP/api-server#1"}), `"branch":"rotate","base":"main","assignee":"Ken Sato"`, `"key":"APP-3"`, "run.log")

	rig.Allow(settings.Read, demo.JapaneseProjectID)
	rest := `"summary":"S","description":"D","base":"main"`
	runPageCases(t, rig, "add_pull_request", []pageCase{
		{args: `{"repository":"api-server","branch":"main",` + rest + `}`, fails: true, has: []string{"different branches"}},
		{args: `{"repository":"APP/","branch":"b",` + rest + `}`, fails: true, has: []string{"APP/mobile-app, APP/api-server"}},
		{args: `{"repository":"api-server","branch":"b","issue":"SHOP-1",` + rest + `}`, fails: true, has: []string{"SHOP"}},
	})
}

func TestUpdatePullRequestAndUndo(t *testing.T) {
	rig := writablePages(t)
	state := func() string {
		pull := catalogtest.Get[pullPart](rig, "get_pull_request", pageArgs{"pull_request": openPull})
		return strings.Join([]string{pull.Summary, pull.Assignee, pull.Issue.Key, pull.Description}, "|")
	}
	before := state()
	undo := changePage(t, rig, "update_pull_request", pageArgs{
		"pull_request": openPull, "summary": "One refresh", "issue": "APP-4", "clear": "assignee", "description": "",
		"edits": pageArgs{"find": "is not handled", "replace": "is handled"}, "notify": "Emma Clarke",
	})
	catalogtest.Contains(t, state(), "One refresh||APP-4|Fixes APP-3.", "The cart is handled here.")
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "One refresh")
	if mustUndoPage(t, undo, "Notifications were already sent"); state() != before {
		t.Errorf("after undo it is %s", state())
	}

	rig.Allow(settings.Hidden, demo.SecretProjectID)
	runPageCases(t, rig, "update_pull_request", []pageCase{
		{args: `{"pull_request":"APP/mobile-app#2","assignee":"Emma Clarke","issue":"APP-3"}`, has: []string{`"result":"unchanged"`}},
		{args: `{"pull_request":"APP/mobile-app#2","assignee":"me","clear":"assignee"}`, fails: true, has: []string{"both"}},
		{args: `{"pull_request":"APP/mobile-app#2","summary":""}`, fails: true, has: []string{"Nothing to change"}},
		{args: `{"pull_request":"APP/mobile-app#2","status":"merged"}`, fails: true, has: []string{"Unknown argument"}},
		{args: `{"pull_request":"APP/mobile-app#3","issue":"APP-3"}`, fails: true, has: []string{"access settings"}, lacks: []string{"SECRET"}},
	})
}

func TestPullRequestComments(t *testing.T) {
	rig := writablePages(t)
	made := catalogtest.Get[struct{ URL string }](rig, "add_pull_request_comment", pageArgs{"pull_request": openPull, "content": "＠Emma Clarke ready to merge"})
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "ready to merge")
	newest := func() string {
		comments := catalogtest.Get[pullPart](rig, "get_pull_request", pageArgs{"pull_request": openPull}).Comments
		return comments[len(comments)-1].Content
	}
	undo := changePage(t, rig, "update_pull_request_comment", pageArgs{"pull_request": made.URL, "content": "Not yet"})
	if newest() != "Not yet" {
		t.Errorf("the comment is %q", newest())
	}
	mustUndoPage(t, undo)
	catalogtest.Contains(t, newest(), "ready to merge")
	mustRefuseUndo(t, changePage(t, rig, "add_pull_request_comment", pageArgs{"pull_request": openPull, "content": "Stays"}), "cannot delete")

	hers := decodeAs[struct{ ID int64 }](t, actAs(t, rig, demo.ColleagueAPIKey, "POST", appPulls+"/2/comments", "content", "Hers")).ID
	runPageCases(t, rig, "update_pull_request_comment", []pageCase{
		{args: fmt.Sprintf(`{"pull_request":%q,"comment_id":%d,"content":"Mine"}`, openPull, hers), fails: true, has: []string{"Emma Clarke wrote"}},
		{args: fmt.Sprintf(`{"pull_request":%q,"comment_id":%d,"content":"Mine"}`, openPull, demo.MergedPullCommentID), fails: true, has: []string{"Not found"}},
		{args: fmt.Sprintf(`{"pull_request":%q,"content":"Mine"}`, openPull), fails: true, has: []string{"comment_id"}},
	})
}
