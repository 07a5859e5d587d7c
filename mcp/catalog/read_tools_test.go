package catalog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

type readCall struct{ tool, arguments string }

// widestReads show the project SECRET unless it is hidden.
var widestReads = []readCall{
	{"get_issue_context", `{"backlog_url":"APP-10"}`},
	{"get_issues", `{}`},
	{"get_issues", `{"assignee":"me","status":"not closed","fields":["parent","description"]}`},
	{"get_issues", `{"keyword":"login"}`},
	{"get_issues", `{"group_by":["project","status"]}`},
	{"get_issues", `{"status":"no such status"}`},
	{"get_issues", `{"category":"no such category"}`},
	{"get_issues", `{"fields":"no such field"}`},
	{"get_project", `{"project":"no such project"}`},
	{"get_project_list", `{}`},
	{"get_project_list", `{"all":true}`},
	{"get_space_activities", `{}`},
	{"get_space_activities", `{"period":"..today","user":"me"}`},
	{"get_space_activities", `{"period":"..today","project":"APP","kind":"pull_request"}`},
	{"get_notifications", `{}`},
	{"get_notifications", `{"all":true}`},
	{"get_watching_list_items", `{}`},
}

func namesSecret(text string) bool {
	return strings.Contains(text, demo.SecretMarker) || strings.Contains(text, demo.SecretProject)
}

func TestNoReadShowsAHiddenProject(t *testing.T) {
	t.Parallel()
	for how, hide := range map[string]func(*testing.T, *catalogtest.Rig){
		"settings":    func(_ *testing.T, rig *catalogtest.Rig) { rig.Allow(settings.Hidden, demo.SecretProjectID) },
		"environment": func(_ *testing.T, rig *catalogtest.Rig) { rig.Env["BACKLOG_MCP_PROJECTS"] = "APP,SHOP,OLD" },
	} {
		t.Run(how, func(t *testing.T) {
			rig := catalogtest.Start(t, demo.Options{})
			// This also fills the caches with what must not come out of them.
			for _, call := range widestReads {
				if text := rig.Call(call.tool, call.arguments).Text; !namesSecret(text) {
					t.Errorf("%v tests nothing: %.300s", call, text)
				}
			}
			hide(t, rig)
			for _, call := range widestReads {
				if result := rig.Call(call.tool, call.arguments); namesSecret(result.Text) || result.IsError != strings.Contains(call.arguments, "no such") {
					t.Errorf("%v gave %s", call, result.Text)
				}
			}
			catalogtest.Contains(t, rig.OK("get_issues", `{"limit":0}`), `"total":25`)
			catalogtest.Contains(t, rig.OK("get_notifications", `{}`), `"total":7`)
			catalogtest.Contains(t, rig.OK("get_issue_context", `{"backlog_url":"APP-10"}`), `"related":[]`, `"partial":false`)
		})
	}
}

func TestAHiddenIssueReadsLikeAMissingOne(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	for _, call := range []readCall{
		{"get_issue", `{"issue":%q}`}, {"get_issue_context", `{"backlog_url":%q}`}, {"get_issue_comments", `{"issue":%q}`},
		{"get_issues", `{"issues":%q}`}, {"get_issues", `{"parent":%q}`},
	} {
		for hidden, absent := range map[string]string{fmt.Sprint(demo.SecretIssueID): "987654", demo.SecretIssue: "SECRET-99"} {
			got, want := rig.Fails(call.tool, fmt.Sprintf(call.arguments, hidden)), rig.Fails(call.tool, fmt.Sprintf(call.arguments, absent))
			if strings.ReplaceAll(got, hidden, absent) != want {
				t.Errorf("%s tells them apart:\n%s\n%s", call.tool, got, want)
			}
		}
	}
	for _, name := range []string{"get_project", "get_issues", "get_users", "get_space_activities"} {
		if text := rig.Fails(name, catalogtest.Args{"project": demo.SecretProjectID}); namesSecret(text) {
			t.Errorf("%s gave %s", name, text)
		}
	}
}

func TestAChangeLogDoesNotNameAHiddenIssue(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	rig.Inject(demo.Fault{Path: "/issues/*/comments", Status: 200, Body: `[{"id":1,"changeLog":[
		{"field":"relatedIssue","newValue":"SECRET-1 KUROFUNE payment contract"},{"field":"parentIssue","newValue":"APP-1"}]}]`})
	for _, call := range []readCall{{"get_issue_context", `{"backlog_url":"APP-10"}`}, {"get_issue_comments", `{"issue":"APP-10"}`}} {
		if text := rig.OK(call.tool, call.arguments); namesSecret(text) || !strings.Contains(text, `"to":"APP-1"`) {
			t.Errorf("%v gave %s", call, text)
		}
	}
}

// everydayReads each take one round trip once names are cached. paths are its requests.
var everydayReads = []struct {
	readCall
	paths string
}{
	{readCall{"get_issue", `{"issue":"APP-4"}`}, "/issues/APP-4"},
	{readCall{"get_issue_context", `{"backlog_url":"SHOP-5"}`}, "/issues/SHOP-5 /issues/SHOP-5/comments /issues/SHOP-5/relatedIssues"},
	{readCall{"get_issue_comments", `{"issue":"APP-9","last":5}`}, "/issues/APP-9/comments /issues/APP-9/comments/count"},
	{readCall{"get_issues", `{"assignee":"me","status":"not closed"}`}, "/issues /issues/count /issues/count /issues/count"},
	{readCall{"get_issues", `{"project":"APP","milestone":"current","category":["iOS","none"],"group_by":"assignee"}`}, "/issues /issues /issues /issues/count"},
	{readCall{"get_space_activities", `{"user":"Emma Clarke"}`}, "/users/410003/activities"},
	{readCall{"get_notifications", `{}`}, "/notifications /notifications/count /notifications/count /users/410001/activities"},
	{readCall{"get_watching_list_items", `{}`}, "/users/410001/watchings /users/410001/watchings/count"},
	{readCall{"get_myself", `{}`}, "/users/myself"},
	{readCall{"get_users", `{"project":"APP"}`}, "/projects/APP/users"},
	{readCall{"get_project_list", `{}`}, "/projects"},
}

func TestWarmReadsSendNoLookUps(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	// This waits for the user and the zone. Other calls may ask for them and end first, so that the request comes late.
	rig.OK("get_issues", `{"assignee":"me","updated":"today"}`)
	for _, call := range everydayReads {
		rig.OK(call.tool, call.arguments)
		rig.ResetRequests()
		rig.OK(call.tool, call.arguments)
		if paths := catalogtest.AskedPaths(rig); paths != call.paths {
			t.Errorf("%v requested %s", call.readCall, paths)
		}
	}
}

func TestReadsReportFaultsAndNeverTheKey(t *testing.T) {
	t.Parallel()
	for wanted, fault := range map[string]demo.Fault{
		"does not allow": {Status: 403},
		"gateway":        {Kind: demo.EchoHTML, Status: 403},
		"rate limit":     {Kind: demo.RateLimited, Wait: 5 * time.Minute},
		"not the JSON":   {Status: 200, Body: "<html>Sign in</html>"},
		"second (more)":  {Status: 400, Body: `{"errors":[{"message":"first","code":7},{"message":"second","code":7,"moreInfo":"more"}]}`},
	} {
		rig := catalogtest.Start(t, demo.Options{})
		rig.Inject(fault)
		for _, call := range everydayReads {
			if text := rig.Fails(call.tool, call.arguments, wanted); strings.Contains(text, demo.APIKey) || len(text) > 600 {
				t.Errorf("%v gave %s", call.readCall, text)
			}
		}
	}
}

func TestAReadWaitsOutAShortRateLimit(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Inject(demo.Fault{Path: "/issues", Kind: demo.RateLimited, Times: 1})
	catalogtest.WantEachOnce(t, catalogtest.SearchIssues(rig, `{"project":"APP"}`).Keys(), 18)
}

func TestReadsPickOneOfSeveralSpaces(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	second := rig.AddSpace(demo.Options{Bulk: 10})
	rig.Fails("get_issues", `{}`, "space")
	catalogtest.Contains(t, rig.OK("get_issues", catalogtest.Args{"space": second.URL, "limit": 0}), `"total":37`)
	catalogtest.Contains(t, rig.OK("get_myself", catalogtest.Args{"space": rig.URL}), rig.URL)
	catalogtest.Contains(t, rig.OK("get_issue_context", catalogtest.Args{"backlog_url": second.URL + "/view/BULK-2"}), `"key":"BULK-2"`)
}

func TestDefaultPagesAreSmall(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 200, Scale: 40})
	catalogtest.NotifyMe(t, rig, 100)
	for _, call := range []readCall{
		{"get_issues", `{"project":"BULK","fields":"description"}`}, {"get_issue_comments", `{"issue":"APP-9"}`}, {"get_project_list", `{}`},
		{"get_users", `{}`}, {"get_notifications", `{}`}, {"get_space_activities", `{}`},
	} {
		if text := rig.OK(call.tool, call.arguments); len(text) > result.PageBytes || !strings.Contains(text, `"next":`) {
			t.Errorf("%v gave %d bytes: %.200s", call, len(text), text)
		}
	}
}
