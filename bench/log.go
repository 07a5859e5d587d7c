package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
)

// usualCalls is a busy month, which is as long as the log keeps a call.
const usualCalls = 10_000

func fillLog(t testing.TB, home *harness.Home, calls int) {
	t.Helper()
	log := activity.Open(home.Dir)
	for n := range calls {
		entry := activity.Entry{
			ID: activity.NewID(), Time: time.Now().Add(time.Duration(n-calls) * time.Second), Client: harness.ClientName, Transport: "stdio",
			Tool: samples[n%len(samples)].tool, Space: "acme.backlog.jp", Target: fmt.Sprint("APP-", n%usualIssues+1), Outcome: activity.Running,
		}
		entry.Arguments = activity.Arguments(map[string]any{"issue": entry.Target}, false)
		isSearch := n%4 == 0
		if isSearch {
			entry.Tool, entry.Target = "get_issues", "APP"
			entry.Arguments = activity.Arguments(map[string]any{"project": "APP", "milestone": "Sprint 12"}, false)
		}
		must(t, log.Append(entry))
		if isSearch {
			entry.Found, entry.Returned = new(usualIssues), pageOfKeys(n)
		}
		entry.Outcome, entry.Duration, entry.Requests, entry.Bytes = activity.OK, networkDelay, 2, 1500
		entry.Rate = &activity.Rate{Bucket: "read", Remaining: 598, Limit: 600, Reset: entry.Time.Add(time.Minute)}
		must(t, log.Append(entry))
	}
}

func pageOfKeys(first int) (keys []string) {
	for row := range 50 {
		keys = append(keys, fmt.Sprint("APP-", (first+row)%usualIssues+1))
	}
	return keys
}

func (b bench) longLog(t *testing.T) {
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	printTable("The activity log, ms", "Calls in the log", "Spawn to tool list", "`get_issue`", "`log`", "`log --json` (all)")
	for _, scale := range scales {
		calls, home := usualCalls*scale, ours(b.desktop).home(t, stand)
		fillLog(t, home, calls)
		client := home.Stdio()
		printRow(count(calls),
			millis(spawnTime(t, b.runs, home)),
			millis(medianTime(10*b.runs, func() { client.MustCall("get_issue", args{"issue": demo.ReviewIssue}) })),
			millis(medianTime(b.runs, func() { home.MustRun("log") })),
			millis(medianTime(b.runs, func() {
				if lines := strings.Count(home.MustRun("log", "--json"), "\n"); lines < calls {
					t.Fatalf("the log gave %d of %d calls", lines, calls)
				}
			})))
	}
	b.activityPage(t)
}
