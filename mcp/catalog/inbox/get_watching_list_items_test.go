package inbox_test

import (
	"fmt"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestWatchedIssues(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.Contains(t, rig.OK("get_watching_list_items", `{}`), `"total":3`, `"key":"APP-15"`, `"unread":true,"note":"Blocks the release"`)
	catalogtest.Contains(t, rig.OK("get_watching_list_items", `{"unread":true}`), `"total":2`)
	catalogtest.Contains(t, rig.OK("get_watching_list_items", `{"user":"Diego Alvarez"}`), `{"total":0,"watchings":[]}`)
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	catalogtest.Contains(t, rig.OK("get_watching_list_items", `{}`), `"total":2`)
}

func TestManyWatchedIssuesComeOnceEach(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 230})
	for n := range 230 {
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/watchings", "issueIdOrKey", fmt.Sprint("BULK-", n+1))
	}
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	var watched []struct{ Key string }
	for _, part := range catalogtest.FollowNext[struct{ Watchings []struct{ Key string } }](t, rig, "get_watching_list_items", catalogtest.Args{}) {
		watched = append(watched, part.Watchings...)
	}
	catalogtest.WantEachOnce(t, watched, 232)
}
