package catalog_test

import (
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

// BenchmarkRead times warm calls through the pipeline and loopback HTTP. The
// replies are recorded first, so that the demo space's own work is left out.
func BenchmarkRead(b *testing.B) {
	for name, call := range map[string]readCall{
		"one issue":  {"get_issue", `{"issue":"BULK-2"}`},
		"context":    {"get_issue_context", `{"backlog_url":"BULK-2"}`},
		"100 issues": {"get_issues", `{"project":"BULK","status":"not closed","limit":100}`},
	} {
		b.Run(name, func(b *testing.B) {
			rig := catalogtest.Start(b, demo.Options{Bulk: 600})
			want := rig.OK(call.tool, call.arguments)
			for _, request := range rig.Requests() {
				status, body := rig.Do(demo.APIKey, request.Method, request.Path, request.Query)
				rig.Inject(demo.Fault{Path: request.Path, Status: status, Body: string(body)})
			}
			b.ReportAllocs()
			for b.Loop() {
				if got := rig.OK(call.tool, call.arguments); got != want {
					b.Fatalf("the answer changed: %s", got)
				}
			}
		})
	}
}
