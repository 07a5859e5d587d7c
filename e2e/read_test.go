package e2e

import (
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

func TestEachReadingJobIsOneCallFromAColdStart(t *testing.T) {
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	for _, job := range []struct {
		name, tool string
		args       harness.Args
		wanted     []string
	}{
		{"review", "get_issue_context", harness.Args{"backlog_url": stand.URL + "/view/APP-3"}, []string{`"parent":{"key":"APP-1"`, "Found it.", `"partial":false`}},
		{"my open issues", "get_issues", harness.Args{"assignee": "me", "status": "not closed"}, []string{`"total":7`, "In Review", "SHOP-5"}},
		{"my overdue issues", "get_issues", harness.Args{"project": "Mobile App", "assignee": "me", "due_date": "overdue"}, []string{`"total":2`, "APP-7", "APP-11"}},
		{"search", "get_issues", harness.Args{"custom_fields": []harness.Args{{"name": "Platforms", "value": "android"}}, "fields": []string{"Severity"}}, []string{`[["APP-7","Major"],["APP-3","Critical"]]`}},
		{"sprint status", "get_issues", harness.Args{"milestone": "sprint 12", "group_by": "status"}, []string{`"total":12,"estimated_hours":120`, `["In Review",2,22,15.5]`}},
		{"daily report", "get_space_activities", harness.Args{"user": "me", "period": "yesterday..today"}, []string{`"issue":"SHOP-1"`, `"from":"Open","to":"In Progress"`, "APP/mobile-app#2"}},
		{"before a write", "get_project", harness.Args{"project": "通販サイト刷新"}, []string{`"text_format":"backlog"`, `"required":true`, "顧客確認待ち", "山田 花子"}},
		{"notifications", "get_notifications", nil, []string{`"total":7`, "Is the cart part of this issue"}},
		{"watchings", "get_watching_list_items", nil, []string{`"total":2`, "Blocks the release"}},
		{"who I am", "get_myself", nil, []string{demo.MyName, demo.TimeZone}},
		{"users", "get_users", harness.Args{"keyword": "佐藤"}, []string{`"total":2`}},
	} {
		t.Run(job.name, func(t *testing.T) {
			home := harness.NewHome(t, stand.Env()...).With("BACKLOG_MCP_PROJECTS=APP,SHOP")
			text := home.Stdio().MustCall(job.tool, job.args).Text
			for _, part := range job.wanted {
				if !strings.Contains(text, part) || strings.Contains(text, demo.SecretMarker) {
					t.Errorf("want %s and nothing hidden in: %s", part, text)
				}
			}
		})
	}
}

func TestPromptsNameTheirCalls(t *testing.T) {
	client := harness.NewHome(t).Stdio("--demo").MCP
	get := func(name string, arguments map[string]string) (*mcp.GetPromptResult, error) {
		return client.GetPrompt(t.Context(), mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: arguments}})
	}
	for name, prompt := range map[string]struct {
		arguments map[string]string
		wanted    string
	}{
		"review_against_issue": {map[string]string{"issue": "APP-3"}, `get_issue_context for "APP-3"`},
		"daily_report":         {map[string]string{"period": "昨日"}, `get_space_activities with user "me" and period "昨日"`},
		"triage_report":        {map[string]string{"report": "Login fails"}, `report: "Login fails". If it is`},
		"weekly_report":        {nil, `"all projects", covering "this week"`},
		"waiting_on_me":        {nil, `person = me() and not answered`},
		"sprint_status":        {map[string]string{"project": "APP"}, `project "APP" and milestone "current", call get_issues`},
	} {
		result, err := get(name, prompt.arguments)
		if err != nil {
			t.Fatal(err)
		}
		if text := mcp.GetTextFromContent(result.Messages[0].Content); !strings.Contains(text, prompt.wanted) || strings.Contains(text, "%!") {
			t.Errorf("%s: %s", name, text)
		}
	}
	if _, err := get("sprint_status", nil); err == nil || !strings.Contains(err.Error(), "project") {
		t.Errorf("with no project: %v", err)
	}
}
