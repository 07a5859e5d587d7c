package project_test

import (
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestMyselfTellsWhoWhereAndWhen(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.Contains(t, rig.OK("get_myself", `{}`), `"name":"Mika Tanaka"`, `"role":"member"`, `"now":"`+catalogtest.TokyoDay(0), `"timezone":"Asia/Tokyo"`, demo.SpaceName)
}

func TestUsersAreListedForAnyRole(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, wanted := range map[string][]string{
		`{}`:                                   {`"total":10`, "山田 花子", "Priya Nair"},
		`{"project":"app"}`:                    {`"total":5`, `"name":"Ken Sato","login":"ken.sato","role":"administrator"`},
		`{"keyword":"佐藤"}`:                     {`"total":2`, "410011", "410012"},
		`{"keyword":"ＣＬＡＲＫＥ"}`:                 {`"total":1`, demo.ColleagueName},
		`{"keyword":"me","email":true}`:        {`"total":1`, `"email":"mika.tanaka@hoshi.example"`},
		`{"keyword":"me","stars":"..today"}`:   {`"stars":6`},
		`{"keyword":"me","stars":"..2020-12"}`: {`"stars":0`},
	} {
		text := rig.OK("get_users", arguments)
		if catalogtest.Contains(t, text, wanted...); strings.Contains(text, "@") != strings.Contains(arguments, "email") {
			t.Errorf("%s gave %s", arguments, text)
		}
	}
	rig.UseKey(demo.AdminAPIKey)
	rig.Restart()
	catalogtest.Contains(t, rig.OK("get_users", `{}`), `"total":12`)
	catalogtest.Contains(t, rig.OK("get_issues", `{"assignee":"伊藤 大輔"}`), `"total":0`)

	// Those who are only in hidden projects are hidden with them.
	rig.Allow(settings.Hidden, demo.JapaneseProjectID)
	catalogtest.Contains(t, rig.OK("get_users", `{}`), `"total":5`)
	rig.Fails("get_users", `{"stars":"today"}`, "hide")
}
