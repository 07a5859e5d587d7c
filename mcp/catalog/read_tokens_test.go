package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

func TestToolListTokens(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for level, most := range map[settings.Level]int{settings.Read: 3200, settings.Write: 6000} {
		rig.Allow(level)
		type listed struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			InputSchema json.RawMessage `json:"inputSchema"`
		}
		var list []listed
		for _, offered := range rig.Pipeline.List(t.Context(), pipeline.Filter{}) {
			list = append(list, listed{offered.Name, offered.Description, offered.InputSchema()})
		}
		text, err := result.Encode(list)
		tokens := catalogtest.Tokens(t, string(text))
		if t.Logf("%s: %d tools, %d tokens", level, len(list), tokens); err != nil || tokens > most || len(list) > 42 {
			t.Errorf("want at most 42 tools and %d tokens (%v)", most, err)
		}
	}
}

// nulab is what Nulab's server 0.20.4 gives for each job in its leanest mode, on data of the same shape.
func TestResultTokensOfEverydayJobs(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 600})
	rig.Allow(settings.Write)
	open := catalogtest.SearchIssues(rig, `{"project":"BULK","status":"not closed","limit":10}`).Keys()
	var ours, theirs int
	for _, job := range []struct {
		tool          string
		arguments     any
		nulab, issues int
	}{
		{"get_issue_context", `{"backlog_url":"BULK-2"}`, 7738, 7},
		{"get_issues", `{"project":"BULK","assignee":"me","status":"not closed"}`, 14804, demo.BulkMyOpen},
		{"get_issues", `{"project":"BULK","milestone":"リリース 2.0","group_by":"assignee"}`, 1643, 0},
		{"add_issue", `{"project":"BULK","summary":"保存できない","type":"バグ","assignee":"me","milestone":"リリース 2.0","custom_fields":[{"name":"発生環境","value":"本番"}]}`, 3015, 1},
		{"update_issue", catalogtest.Args{"issues": open, "status": "Closed"}, 10884, 10},
	} {
		text := rig.OK(job.tool, job.arguments)
		tokens := catalogtest.Tokens(t, text)
		if t.Logf("%s %v: %d tokens", job.tool, job.arguments, tokens); 3*tokens > job.nulab || strings.Count(text, "BULK-") < job.issues {
			t.Errorf("want at most %d tokens and %d issues: %s", job.nulab/3, job.issues, text)
		}
		ours, theirs = ours+tokens, theirs+job.nulab
	}
	if t.Logf("%d tokens in all, against %d", ours, theirs); 8*ours > theirs {
		t.Error("want an eighth or less")
	}
}

func TestTokensOfFiftyDefaultRows(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 600})
	// The goal is 2,000. BULK's Japanese rows miss it: their values alone are 1,840 tokens.
	for project, most := range map[string]int{demo.AppProject: 2000, demo.BulkProject: 2400} {
		text := rig.OK("get_issues", catalogtest.Args{"project": project})
		table := catalogtest.DecodeAs[catalogtest.IssueTable](t, []byte(text))
		tokens := catalogtest.Tokens(t, text) * 50 / len(table.Issues)
		if t.Logf("%s: %d tokens for 50 rows", project, tokens); tokens > most || len(table.Issues) != min(*table.Total, 50) {
			t.Errorf("want at most %d tokens: %s", most, text)
		}
	}
}
