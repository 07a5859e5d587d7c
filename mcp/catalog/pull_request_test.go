package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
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

func newestNoticeForColleague(t *testing.T, rig *catalogtest.Rig) string {
	return string(catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "GET", "/notifications", "count", 1))
}

func TestAddPullRequest(t *testing.T) {
	rig := writablePages(t)
	result := rig.OK("add_pull_request", catalogtest.Args{
		"repository": "api-server", "branch": "rotate", "base": "main", "summary": "Rotate tokens", "description": "@Emma Clarke for your eyes",
		"issue": "app-3", "assignee": "ken sato", "files": uploadablePageFile(t, rig, "run.log", "ok"),
	})
	catalogtest.Contains(t, result, `"key":"APP/api-server#1"`, "/git/APP/api-server/pullRequests/1", "Notified: Emma Clarke")
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "Rotate tokens")
	catalogtest.Contains(t, rig.OK("get_pull_request", catalogtest.Args{"pull_request": "APP/api-server#1"}), `"branch":"rotate","base":"main","assignee":"Ken Sato"`, `"key":"APP-3"`, "run.log")

	rig.Allow(settings.Read, demo.JapaneseProjectID)
	rest := `"summary":"S","description":"D","base":"main"`
	catalogtest.RunCases(t, rig, "add_pull_request", []catalogtest.Case{
		{Args: `{"repository":"api-server","branch":"main",` + rest + `}`, Fails: true, Has: []string{"different branches"}},
		{Args: `{"repository":"APP/","branch":"b",` + rest + `}`, Fails: true, Has: []string{"APP/mobile-app, APP/api-server"}},
		{Args: `{"repository":"api-server","branch":"b","issue":"SHOP-1",` + rest + `}`, Fails: true, Has: []string{"SHOP"}},
	})
}

func TestUpdatePullRequestAndUndo(t *testing.T) {
	rig := writablePages(t)
	state := func() string {
		pull := catalogtest.Get[pullPart](rig, "get_pull_request", catalogtest.Args{"pull_request": openPull})
		return strings.Join([]string{pull.Summary, pull.Assignee, pull.Issue.Key, pull.Description}, "|")
	}
	before := state()
	undo := changePage(t, rig, "update_pull_request", catalogtest.Args{
		"pull_request": openPull, "summary": "One refresh", "issue": "APP-4", "clear": "assignee", "description": "",
		"edits": catalogtest.Args{"find": "is not handled", "replace": "is handled"}, "notify": "Emma Clarke",
	})
	catalogtest.Contains(t, state(), "One refresh||APP-4|Fixes APP-3.", "The cart is handled here.")
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "One refresh")
	if mustUndoPage(t, undo, "Notifications were already sent"); state() != before {
		t.Errorf("after undo it is %s", state())
	}

	rig.Allow(settings.Hidden, demo.SecretProjectID)
	catalogtest.RunCases(t, rig, "update_pull_request", []catalogtest.Case{
		{Args: `{"pull_request":"APP/mobile-app#2","assignee":"Emma Clarke","issue":"APP-3"}`, Has: []string{`"result":"unchanged"`}},
		{Args: `{"pull_request":"APP/mobile-app#2","assignee":"me","clear":"assignee"}`, Fails: true, Has: []string{"both"}},
		{Args: `{"pull_request":"APP/mobile-app#2","summary":""}`, Fails: true, Has: []string{"Nothing to change"}},
		{Args: `{"pull_request":"APP/mobile-app#2","status":"merged"}`, Fails: true, Has: []string{"Unknown argument"}},
		{Args: `{"pull_request":"APP/mobile-app#3","issue":"APP-3"}`, Fails: true, Has: []string{"access settings"}, Lacks: []string{"SECRET"}},
	})
}

func TestPullRequestComments(t *testing.T) {
	rig := writablePages(t)
	made := catalogtest.Get[change.Item](rig, "add_pull_request_comment", catalogtest.Args{"pull_request": openPull, "content": "＠Emma Clarke ready to merge"})
	catalogtest.Contains(t, newestNoticeForColleague(t, rig), "ready to merge")
	newest := func() string {
		comments := catalogtest.Get[pullPart](rig, "get_pull_request", catalogtest.Args{"pull_request": openPull}).Comments
		return comments[len(comments)-1].Content
	}
	undo := changePage(t, rig, "update_pull_request_comment", catalogtest.Args{"pull_request": made.URL, "content": "Not yet", "text_version": made.TextVersion})
	if newest() != "Not yet" {
		t.Errorf("the comment is %q", newest())
	}
	mustUndoPage(t, undo)
	catalogtest.Contains(t, newest(), "ready to merge")
	mustRefuseUndo(t, changePage(t, rig, "add_pull_request_comment", catalogtest.Args{"pull_request": openPull, "content": "Stays"}), "cannot delete")

	hers := catalogtest.DecodeAs[struct{ ID int64 }](t, catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "POST", appPulls+"/2/comments", "content", "Hers")).ID
	catalogtest.RunCases(t, rig, "update_pull_request_comment", []catalogtest.Case{
		{Args: fmt.Sprintf(`{"pull_request":%q,"comment_id":%d,"content":"Mine"}`, openPull, hers), Fails: true, Has: []string{"Emma Clarke wrote"}},
		{Args: fmt.Sprintf(`{"pull_request":%q,"comment_id":%d,"content":"Mine"}`, openPull, demo.MergedPullCommentID), Fails: true, Has: []string{"Not found"}},
		{Args: fmt.Sprintf(`{"pull_request":%q,"content":"Mine"}`, openPull), Fails: true, Has: []string{"comment_id"}},
	})
}
