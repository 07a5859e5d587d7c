package issue_test

import (
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestZZ(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{Bulk: 2000, Delay: 200 * time.Millisecond})
	for _, c := range [][2]string{{"get_issue_context", `{"issue":"BULK-2"}`}, {"get_issue_context", `{"issue":"APP-3"}`}, {"get_issue_context", `{"issue":"APP-9"}`}, {"get_issues", `{"assignee":"me","status":"not closed"}`}, {"get_issues", `{"project":"BULK","assignee":"me","status":"not closed"}`}, {"get_issues", `{"project":"BULK","group_by":"status","fields":"count"}`}, {"get_issues", `{"project":"APP","assignee":"Emm"}`}, {"get_issues", `{"keyword":"logged out after switching apps"}`}, {"get_notifications", `{}`}, {"get_issue_comments", `{"issue":"APP-3"}`}} {
		rig.Restart()
		for range 2 {
			rig.ResetRequests()
			s := time.Now()
			r := rig.Call(c[0], c[1])
			t.Logf("%v %d req %.1f rtt %d tok %s", c, rig.Stats().Requests, time.Since(s).Seconds()/0.2, catalogtest.Tokens(t, r.Text), r.Text[max(0, len(r.Text)-0):])
		}
	}
	x := rig.OK("get_issue_context", `{"issue":"APP-9"}`)
	t.Log(x[len(x)-900:])
	t.Log(rig.OK("get_notifications", `{}`)[:1500])
}
