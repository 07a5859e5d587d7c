package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/settings"
)

// changes times batches and proposals against a space with no delay and no rate limit, so that the time is ours.
func (b bench) changes(t *testing.T) {
	stand := demotest.Start(t, demo.Options{Bulk: change.MaxPerCall, RateLimits: demo.NoRateLimits()})
	home := ours(b.headless).home(t, stand).With(writeAccess)
	stdio, http := home.Stdio(), home.Serve().Connect(harness.Identity{}, "")
	calls := 0
	renaming := func(issues int) args {
		calls++
		keys := make([]string, issues)
		for i := range keys {
			keys[i] = fmt.Sprint(demo.BulkProject, "-", i+1)
		}
		return args{"issues": keys, "summary": fmt.Sprint("Summary ", calls), "comment": fmt.Sprint("Comment ", calls)}
	}
	stdio.MustCall("update_issue", renaming(1))
	http.MustCall("update_issue", renaming(1))

	printTable("A batch with a comment", "Issues", "Requests", "stdio, ms", "HTTP, ms", "`call`, ms", "`undo`, ms")
	for _, issues := range []int{1, 10, 100, change.MaxPerCall} {
		stand.ResetRequests()
		overStdio := medianTime(b.runs, func() { stdio.MustCall("update_issue", renaming(issues)) })
		requests := stand.Stats().Requests / b.runs
		overHTTP := medianTime(b.runs, func() { http.MustCall("update_issue", renaming(issues)) })
		asCommand := medianTime(b.runs, func() {
			encoded, err := json.Marshal(renaming(issues))
			must(t, err)
			home.MustRun("call", "update_issue", string(encoded))
		})
		entries := home.Entries()
		undo := medianTime(1, func() { home.MustRun("undo", entries[len(entries)-1].ID) })
		printRow(count(issues), count(requests), millis(overStdio), millis(overHTTP), millis(asCommand), millis(undo))
	}

	printTable("Proposals of 30 issues, with the app closed", "Waiting", "One more, ms", "`get_changes`, ms", "`review`, ms")
	asking := ours(b.headless).home(t, stand).With(settings.AccessVariable + "=ask")
	asker, waiting := asking.Stdio(), 0
	propose := func() {
		waiting++
		asker.Call("update_issue", renaming(30)).WantError(t, "is waiting")
	}
	for _, wanted := range []int{proposal.MaxWaiting / 10, proposal.MaxWaiting} {
		for waiting < wanted-b.runs {
			propose()
		}
		oneMore := medianTime(b.runs, propose)
		printRow(count(waiting), millis(oneMore),
			millis(medianTime(b.runs, func() { asker.MustCall("get_changes", nil) })),
			millis(medianTime(b.runs, func() { asking.MustRun("review") })))
	}
}
