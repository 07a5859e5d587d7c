package script

import (
	"encoding/json"
	"strings"
	"testing"

	"backlog-mcp/settings"
)

func TestABuiltInToolsShapeNeverDependsOnTheData(t *testing.T) {
	r := start(t, settings.Read)
	r.gives(`const many = backlog.get_issues({ assignee: 'me' }), none = backlog.get_issues({ assignee: 'me', keyword: 'no such words' });
		const bare = backlog.get_issue({ issue: 'APP-9' });
		return [many.issues.length > 5, many.issues[0].assignee, many.issues.every((row) => row.length === many.columns.length),
			String(many.columns) === String(none.columns), none.issues, bare.milestone, bare.attachments, bare.custom_fields]`,
		`[true,"Mika Tanaka",true,true,[],[],[],{}]`)
}

func TestAScriptGetsTextsWholeAndAModelStillGetsPages(t *testing.T) {
	r := start(t, settings.Write)
	long := strings.Repeat("長い行です。\n", 7000) + "End"
	r.OK("add_issue", mustJSON(t, map[string]string{"project": "APP", "summary": "Long", "type": "Task", "description": long}))
	r.OK("add_issue_comment", mustJSON(t, map[string]string{"issue": "APP-19", "content": long}))
	r.OK("add_wiki", mustJSON(t, map[string]string{"project": "APP", "name": "Long", "content": long}))
	r.gives(`const issue = 'APP-19', context = backlog.get_issue_context({ issue });
		return [backlog.get_issues({ issues: issue, fields: ['description'] }).issues[0].description, backlog.get_issue({ issue }).description,
			context.issue.description, context.comments.at(-1).content, backlog.get_issue_comments({ issue }).comments.at(-1).content,
			backlog.get_wiki({ wiki: 'APP/Long' }).content].map((text) => text.length)`, `[49003,49003,49003,49003,49003,49003]`)

	passedOn := r.run(`return backlog.get_wiki({ wiki: 'APP/Long' })`).Text
	var page struct{ Next string }
	must(t, json.Unmarshal([]byte(passedOn), &page))
	if page.Next == "" || passedOn != r.OK("get_wiki", `{"wiki":"APP/Long"}`) {
		t.Errorf("the model got %.200s", passedOn)
	}
}

func TestAScriptReachesTheIndex(t *testing.T) {
	r := start(t, settings.Read)
	must(t, r.Spaces.TurnIndexOn(r.URL, settings.Index{}))
	r.gives(`const found = backlog.search({ query: 'dark mode receipt' });
		const table = backlog.query({ sql: "select key, summary from issues where key = 'APP-18'" });
		return [found.results[0].ref, table.rows[0].key]`, `["APP-18","APP-18"]`)
}
