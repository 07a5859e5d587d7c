package pullrequest_test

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
	Comments                       []catalogtest.PagePart
}

func TestGetPullRequest(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	whole := []string{`"pull_request":"APP/mobile-app#2"`, "APP-3/single-refresh", "The cart is not handled", `"issue":{"key":"APP-3"`, `"file":"ios/Session/TokenStore.swift","line":"42"`, "test-output.txt"}
	catalogtest.RunCases(t, rig, "get_pull_request", []catalogtest.Case{
		{Args: `{"pull_request":"$URL/git/APP/mobile-app/pullRequests/2/diff#comment-1"}`, Has: whole, Lacks: []string{"mailAddress", `"next"`}},
		{Args: `{"pull_request":"ａｐｐ/Mobile-App＃２"}`, Has: whole},
		{Args: `{"pull_request":"APP/mobile-app#1"}`, Has: []string{`"status":"Merged"`, `"merged":"`, `"from":"Open","to":"Merged"`}},
		{Args: `{"pull_request":"APP/mobile#1"}`, Fails: true, Has: []string{"mobile-app, api-server"}},
		{Args: `{"pull_request":"APP/mobile-app#9"}`, Fails: true, Has: []string{"Not found"}},
		{Args: `{"pull_request":"2"}`, Fails: true, Has: []string{"PROJECT/repository#number"}},
	})
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	for issue, want := range map[int]string{demo.ReviewIssueID: demo.ReviewIssue, demo.SecretIssueID: ""} {
		rig.Inject(demo.Fault{Path: appPulls + "/2", Times: 1, Status: http.StatusOK, Body: fmt.Sprintf(`{"projectId":%d,"number":2,"issue":{"id":%d}}`, demo.AppProjectID, issue)})
		if got := catalogtest.Get[pullPart](rig, "get_pull_request", catalogtest.Args{"pull_request": openPull}).Issue.Key; got != want {
			t.Errorf("an issue sent as a bare id shows as %q, want %q", got, want)
		}
	}
}

func TestPullRequestTakesOneRoundTrip(t *testing.T) {
	t.Parallel()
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
	if rig.OK("get_pull_request", catalogtest.Args{"pull_request": openPull}); rig.Stats().Requests != 4 {
		t.Errorf("it asked for %s", catalogtest.AskedPaths(rig))
	}
}

func TestLongPullRequestComesWholeInParts(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	description := strings.Repeat("変更点を説明します。\n", 5000)
	catalogtest.ActAs(t, rig, demo.APIKey, "POST", appPulls, "summary", "Long", "description", description, "base", "main", "branch", "long", "issueId", demo.ReviewIssueID)
	var remarks string
	for n := range 230 {
		remark := fmt.Sprintf("Remark %d.", n)
		if n%100 == 0 {
			remark += strings.Repeat("確認", 15000)
		}
		catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "POST", appPulls+"/4/comments", "content", remark)
		remarks += remark
	}
	var text, comments string
	for _, part := range catalogtest.FollowNext[pullPart](t, rig, "get_pull_request", catalogtest.Args{"pull_request": "APP/mobile-app#4"}) {
		text += part.Description
		for _, comment := range part.Comments {
			comments += comment.Content
		}
	}
	if text != description || comments != remarks {
		t.Errorf("got %d of %d bytes of text, and %d of %d of comments", len(text), len(description), len(comments), len(remarks))
	}
	rig.Allow(settings.Write)
	rig.Fails("update_pull_request", catalogtest.Args{"pull_request": "APP/mobile-app#4", "description": "Short"}, "text_version")
}

func TestGetPullRequests(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.RunCases(t, rig, "get_pull_requests", []catalogtest.Case{
		{Args: `{"project":"APP"}`, Has: []string{`"total":3`, "mobile-app#1", `"issue":"APP-3"`}},
		{Args: `{"assignee":"me","status":"Open"}`, Has: []string{`"total":2`, "APP/mobile-app#3", "SECRET/"}},
		{Args: `{"repository":"Mobile-App","created_by":"clarke emma","status":["merged","closed"]}`, Has: []string{`"total":1`, "mobile-app#1"}},
		{Args: `{"repository":"$URL/git/APP/mobile-app.git","issue":"app-3"}`, Has: []string{`"total":1`, "mobile-app#2"}},
		{Args: `{"repository":"APP/api-server"}`, Has: []string{`{"total":0,"pull_requests":[]}`}},
		{Args: `{"project":"APP","repositories":true}`, Has: []string{`"total":2`, "The ordering API", "/git/APP/mobile-app.git", `"ssh_url"`, `"pushed"`}},
		{Args: `{"project":"SHOP","repository":"APP/mobile-app"}`, Fails: true},
		{Args: `{"repository":"other@other.git.backlog.com:/APP/mobile-app.git"}`, Fails: true, Has: []string{"not in the configured space"}},
		{Args: `{"repository":"mobile"}`, Fails: true, Has: []string{"mobile-app"}},
		{Args: `{"repositories":true,"status":"open"}`, Fails: true},
		{Args: `{"assignee":"Zed"}`, Fails: true, Has: []string{"Emma Clarke"}},
	})
	for n := range 260 {
		path := appPulls
		if n%2 == 0 {
			path = strings.Replace(path, "mobile-app", "api-server", 1)
		}
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", path, "summary", "One more", "description", "x", "base", "main", "branch", n)
	}
	var refs []string
	for _, part := range catalogtest.FollowNext[struct {
		Rows []struct {
			Ref string `json:"pull_request"`
		} `json:"pull_requests"`
	}](t, rig, "get_pull_requests", catalogtest.Args{}) {
		for _, row := range part.Rows {
			refs = append(refs, row.Ref)
		}
	}
	catalogtest.WantEachOnce(t, refs, 264)
}
