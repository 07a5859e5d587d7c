package catalog_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

func bulkKeys(count int) (keys []string) {
	for n := range count {
		keys = append(keys, fmt.Sprintf("BULK-%d", n+1))
	}
	return keys
}

func TestClosingTenIssuesIsOneSmallCall(t *testing.T) {
	w := startWriter(t, demo.Options{Bulk: 10})
	w.change("update_issue", catalogtest.Args{"issues": bulkKeys(10), "status": "Resolved"})
	var progress []int
	w.Caller.Progress = func(done, _ int) { progress = append(progress, done) }
	w.ResetRequests()
	result := w.Call("update_issue", catalogtest.Args{"issues": bulkKeys(10), "status": "Closed"})
	if requests := len(w.Requests()); requests > 13 {
		t.Errorf("%d requests", requests)
	}
	if report := w.report(result); report.Done != 10 || !slices.Equal(progress, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) {
		t.Errorf("%+v, progress %v", report, progress)
	}
	if tokens := catalogtest.Tokens(t, result.Text); tokens > 350 {
		t.Errorf("%d tokens: %s", tokens, result.Text)
	}
}

func TestABatchIsCheckedWholeBeforeItsFirstWrite(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("update_issue", `{"issues":["APP-4","APP-999"],"status":"Open"}`, "Nothing was changed", "APP-999")
	w.Fails("update_issue", `{"issues":["APP-4","SHOP-1"],"status":"In Review"}`, "Nothing was changed", "SHOP-1")
	w.Allow(settings.Read, demo.JapaneseProjectID)
	w.Fails("update_issue", `{"issues":["APP-4","SHOP-1"],"status":"Open"}`, "SHOP", "read-only")
	w.Fails("update_issue", `{"issues":"APP-4","status":"Open","add":[{"name":"related","value":"SHOP-1"}]}`, "SHOP", "read-only")
	w.wantWrites(0)
}

func TestABatchReportsEachItem(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Inject(demo.Fault{Method: http.MethodPatch, Times: 1, Status: http.StatusBadRequest})
	result := w.Call("update_issue", `{"issues":["APP-3","APP-4","APP-5"],"status":"Closed"}`)
	var got []string
	for _, item := range w.report(result).Items {
		got = append(got, item.Key+" "+string(item.Result))
	}
	if !result.IsError || !slices.Equal(got, []string{"APP-3 failed", "APP-4 unchanged", "APP-5 done"}) {
		t.Error(result.Text)
	}
}

func TestABatchTellsALostReplyFromAFailure(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Inject(demo.Fault{Method: http.MethodPost, Skip: 1, Times: 1, Kind: demo.DropAfter})
	result := w.Call("add_issue", `{"project":"APP","type":"Task","issues":[{"summary":"a"},{"summary":"b"},{"summary":"c"}]}`)
	if w.report(result).Done != 3 {
		t.Error(result.Text)
	}
	w.Inject(demo.Fault{Method: http.MethodPost, Skip: 1, Times: 1, Kind: demo.DropBefore})
	const more = `{"project":"APP","type":"Task","issues":[{"summary":"d"},{"summary":"e"},{"summary":"f"}]}`
	w.Fails("add_issue", more, `"done":2`, `"item":2,"summary":"e","result":"unknown"`)
	catalogtest.Contains(t, w.OK("add_issue", more), `"done":1,"already_done":2`)
	w.wantIssue("APP-24", nil, `{"summary":"e"}`)
	w.Fails("get_issue", `{"issue":"APP-25"}`, "Not found")
}

func TestABatchThatRunsOutOfTimeGoesOnAfterItsCall(t *testing.T) {
	w := startWriter(t, demo.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	answer := w.Pipeline.Call(ctx, w.Caller, "update_issue", json.RawMessage(`{"issues":["APP-5","APP-6"],"summary":"late"}`))
	if report := w.report(answer); answer.IsError || report.State != change.Running || report.Running != 2 {
		t.Fatal(answer.Text)
	}
	w.wantWrites(0)
	if report, err := w.Commits.Finish(t.Context(), answer.Unfinished, func(int, int) {}); err != nil || report.Count(change.Done) != 2 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestABatchStopsCleanly(t *testing.T) {
	for name, test := range map[string]struct {
		stop func(w writer, cancel func())
		why  string
	}{
		"cancel": {func(_ writer, cancel func()) { cancel() }, "cancelled"},
		"off":    {func(w writer, _ func()) { w.Configure(func(s *settings.Settings) { s.On = false }) }, "switched off"},
		"level":  {func(w writer, _ func()) { w.Allow(settings.Ask) }, "lowered"},
	} {
		t.Run(name, func(t *testing.T) {
			w := startWriter(t, demo.Options{Bulk: 5})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			w.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1, Kind: demo.Hook, Before: func() { test.stop(w, cancel) }})
			before := w.issue("BULK-2")
			result := w.Pipeline.Call(ctx, w.Caller, "update_issue", json.RawMessage(`{"issues":"`+strings.Join(bulkKeys(5), ",")+`","summary":"renamed"}`))
			if report := w.report(result); !result.IsError || report.Done != 2 || report.NotTried != 3 || !strings.Contains(report.Stopped, test.why) {
				t.Fatal(result.Text)
			}
			if got := strings.Count(w.as(demo.APIKey, http.MethodGet, "/issues", nil), `"renamed"`); got != 2 {
				t.Errorf("%d issues were renamed", got)
			}
			w.Restart()
			w.Configure(func(s *settings.Settings) { s.On = true })
			catalogtest.Contains(t, w.undo(result.ID), "BULK-1, BULK-2.")
			w.wantIssue("BULK-2", before, `{}`)
			entries, err := w.Pipeline.Log().Entries(0)
			w.must(err)
			undo := entries[slices.IndexFunc(entries, func(entry activity.Entry) bool { return entry.Undoes == result.ID })]
			if !slices.Equal(undo.Targets, bulkKeys(2)) {
				t.Errorf("the log says that the undo changed %v", undo.Targets)
			}
		})
	}
}

func TestTheLargestBatchFitsTheBudgetAndIsUndoneWhole(t *testing.T) {
	w := startWriter(t, demo.Options{Bulk: 1000})
	before := w.issue("BULK-1000")
	answer := w.Call("update_issue", catalogtest.Args{"issues": bulkKeys(1000), "summary": strings.Repeat("長い件名", 60)})
	if w.report(answer).Done != 1000 || !result.Fits(answer.Text) || !strings.Contains(answer.Text, "BULK-1..1000") {
		t.Fatalf("%.500s", answer.Text)
	}
	w.undo(answer.ID)
	w.wantIssue("BULK-1000", before, `{}`)
}
