package catalog_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/result"
)

func TestFirstGuessesGiveWhatExactInputDoes(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	host := backlog.Host(rig.URL)
	document := catalogtest.Get[struct{ Documents []struct{ ID, Title string } }](rig, "get_documents", `{"project":"APP"}`).Documents[0]
	for _, c := range [][3]string{
		{"get_issues", `{"assignee":"Mika"}`, `{"assignee":"me"}`},
		{"get_issues", `{"project":"APP","created_by":"tanaka-san"}`, `{"project":"APP","created_by":"me"}`},
		{"get_issues", `{"assignee":"山田さん"}`, `{"assignee":"山田 花子"}`},
		{"get_issues", `{"project":"APP","fields":["title","担当者"],"sort":"期限日 降順"}`, `{"project":"APP","fields":["summary","assignee"],"sort":"due_date desc"}`},
		{"get_issues", `{"group_by":"担当者"}`, `{"group_by":"assignee"}`},
		{"get_issues", `{"parent":"none"}`, `{"hierarchy":"not_child"}`},
		{"get_issues", `{"parent":["none","APP-3"],"issues":["APP-1","APP-3","APP-4"]}`, `{"issues":["APP-1","APP-4"]}`},
		{"get_issues", `{"project":"APP","status":"Open, In Review"}`, `{"project":"APP","status":["Open","In Review"]}`},
		{"get_issues", `{"custom_fields":[{"name":"Platforms","value":"iOS,Android"}]}`, `{"custom_fields":[{"name":"Platforms","value":["iOS","Android"]}]}`},
		{"get_issues", `{"project":"` + host + `/find/APP?sort=UPDATED"}`, `{"project":"APP"}`},
		{"get_issue", `{"issue":"#APP-3"}`, `{"issue":"APP-3"}`},
		{"get_issue", `{"issue":"` + host + `/view/APP-3"}`, `{"issue":"APP-3"}`},
		{"get_document", `{"document":"app/` + document.Title + `"}`, `{"document":"` + document.ID + `"}`},
		{"get_pull_request", `{"pull_request":"mobile-app#2"}`, `{"pull_request":"APP/mobile-app#2"}`},
		{"get_pull_requests", `{"status":"not closed"}`, `{"status":"open"}`},
	} {
		if got, want := rig.OK(c[0], c[1]), rig.OK(c[0], c[2]); got != want || strings.Contains(got, `"total":0`) {
			t.Errorf("%s %s\n got %s\nwant %s", c[0], c[1], got, want)
		}
	}
	catalogtest.Contains(t, rig.OK("get_issues", `{"issues":"APP-3","project":"APP","fields":"custom_fields"}`), `"Story points"`, `"Critical"`)
	rig.Fails("get_issues", `{"assignee":"佐藤さん"}`, "(id 410011)", "(id 410012)")
	rig.Fails("get_issues", `{"assignee":"Tanak"}`, "Choose from: Mika Tanaka")
	rig.Fails("get_issues", `{"project":"`+rig.URL+`/find/APP?statusId=1"}`, "conditions")
	rig.Fails("get_issue", `{"issue":"other.example/view/APP-3"}`, "not in the configured space")
	rig.Fails("get_document", `{"document":"APP/No such title"}`, document.Title)
}

func TestTwoEntriesForOneCustomFieldMustBothFit(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, want := range map[string]string{
		`[{"name":"Platforms","value":"iOS"},{"name":"Platforms","value":"Android"}]`:  "[APP-7 APP-3]",
		`[{"name":"Severity","value":"Major"},{"name":"Severity","value":"Critical"}]`: "[]",
	} {
		table := catalogtest.SearchIssues(rig, `{"project":"APP","fields":"Platforms","custom_fields":`+arguments+`}`)
		if fmt.Sprint(table.Keys()) != want || *table.Total != len(table.Issues) {
			t.Errorf("%s gave %v", arguments, table.Issues)
		}
		for _, row := range table.Issues {
			catalogtest.Contains(t, fmt.Sprint(row), "iOS", "Android")
		}
	}
}

func TestPullRequestsWithoutAnAssignee(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/projects/APP/git/repositories/mobile-app/pullRequests", "summary", "For anyone", "description", "x", "base", "main", "branch", "anyone")
	total := func(assignee string) int {
		return catalogtest.Get[struct{ Total int }](rig, "get_pull_requests", `{"assignee":`+assignee+`}`).Total
	}
	text := rig.OK("get_pull_requests", `{"assignee":"none"}`)
	if !strings.Contains(text, "For anyone") || strings.Contains(text, `"assignee"`) || total(`["none","me"]`) != total(`"none"`)+total(`"me"`) ||
		total(`"not me"`) != total(`""`)-total(`"me"`) {
		t.Errorf("got %s", text)
	}
}

func TestGroupsJoinBothLanguagesOfAStandardName(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for field, name := range map[string]string{"status": "Open", "type": "Bug"} {
		both := []string{"APP", "SHOP"}
		total := *catalogtest.SearchIssues(rig, catalogtest.Args{"project": both, field: name}).Total
		groups := catalogtest.SearchIssues(rig, catalogtest.Args{"project": both, field: name, "group_by": field, "fields": "count"}).Groups
		if len(groups) != 1 || len(groups[0]) != 2 || groups[0][1] != float64(total) {
			t.Errorf("%d issues are %s, but the groups are %v", total, name, groups)
		}
	}
}

func TestAFilteredColumnIsSaidOnceUnlessFieldsAreChosen(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.Contains(t, rig.OK("get_issues", `{"assignee":"me"}`), `"in_every_row":{"assignee":"Mika Tanaka"},"columns":["key","summary","type","status","priority","due_date"]`)
	catalogtest.Contains(t, rig.OK("get_issues", `{"assignee":"me","fields":"assignee"}`), `["APP-3","Mika Tanaka"]`)
	catalogtest.Contains(t, rig.OK("get_issues", `{"status":"Open"}`), `"Open"`, `"未対応"`)
}

func TestARowSaysThatItsTextIsCut(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for length, cut := range map[int]bool{1000: false, 1001: true} {
		table := catalogtest.SearchIssues(rig, catalogtest.Args{"issues": catalogtest.AddAppTask(t, rig, "description", strings.Repeat("あ", length)), "fields": "description"})
		if strings.Contains(table.Note, "get_issue ") != cut {
			t.Errorf("%d characters have the note %q", length, table.Note)
		}
	}
}

func TestDefaultListPagesAreSmall(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 600, Scale: 10})
	for name, arguments := range map[string]catalogtest.Args{
		"get_space_activities": {"period": "last 30 days"}, "get_issues": {"project": "BULK", "fields": "description", "assignee": "me"},
		"get_issue_comments": {"issue": "APP-3"}, "get_project_list": {}, "get_users": {}, "get_notifications": {}, "get_watching_list_items": {},
		"get_wiki_pages": {"project": "APP"}, "get_documents": {}, "get_pull_requests": {}, "get_attachment": {"source": "APP-3"},
	} {
		for _, page := range catalogtest.FollowNext[json.RawMessage](t, rig, name, arguments) {
			if len(page) > result.PageBytes {
				t.Errorf("%s gave a page of %d bytes", name, len(page))
			}
		}
	}
}

func TestAnEmptyRecordIsABadReply(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"/issues/*", "get_issue", `{"issue":"APP-3"}`}, {"/issues/*", "get_issue_context", `{"backlog_url":"APP-3"}`},
		{"/wikis/*", "get_wiki", `{"wiki":"5010001"}`}, {"/documents/*", "get_document", `{"document":"APP/Onboarding"}`},
		{"/documents/*", "get_document", `{"document":"` + strings.Repeat("a", 32) + `"}`},
		{"/projects/*/git/repositories/*/pullRequests/*", "get_pull_request", `{"pull_request":"APP/mobile-app#2"}`},
		{"/users/myself", "get_issues", `{"assignee":"me"}`}, {"/space", "get_myself", `{}`},
	} {
		rig := catalogtest.Start(t, demo.Options{})
		rig.Inject(demo.Fault{Path: c[0], Status: 200, Body: `{}`})
		rig.Fails(c[1], c[2], "not the JSON that Backlog sends")
	}
}

func TestCommentsStartAtTheOneInTheURL(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	type thread struct{ Comments []struct{ ID int64 } }
	all := catalogtest.Get[thread](rig, "get_issue_comments", `{"issue":"APP-3"}`).Comments
	got := catalogtest.Get[thread](rig, "get_issue_comments", catalogtest.Args{"issue": backlog.CommentURL(rig.URL+"/view/APP-3", all[2].ID)}).Comments
	if fmt.Sprint(got) != fmt.Sprint(all[2:]) {
		t.Errorf("got %v of %v", got, all)
	}
}
