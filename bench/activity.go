package main

import (
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/sentence"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/proposal"
)

// activityPage times the Activity page's own work, without drawing.
func (b bench) activityPage(t *testing.T) {
	printTable("The Activity page, ms", "Calls in the log", "The first 200 rows", "All rows", "Their memory, MB",
		"Search for a key", "Search for a word", "Export")
	for _, calls := range []int{usualCalls, 10 * usualCalls} {
		home := harness.NewHome(t)
		fillLog(t, home, calls)
		log := activity.Open(home.Dir)
		proposals := proposal.Open(home.Dir, log)

		first := medianTime(b.runs, func() { readRows(t, log, proposals, 200) })
		before, began := heapInUse(), time.Now()
		rows := readRows(t, log, proposals, calls)
		all := time.Since(began)
		megabytes := (heapInUse() - before) / 1e6

		search := func(words string) string {
			took := medianTime(b.runs, func() { rows.SetFilter(feed.Filter{Search: words}) })
			if rows.Len() == 0 {
				t.Fatalf("nothing was found for %q", words)
			}
			return millis(took)
		}
		byKey, byWord := search("APP-42"), search("sprint")
		rows.SetFilter(feed.Filter{})
		export := medianTime(1, func() {
			_, err := rows.Export().WriteCSV(t.Context(), io.Discard, log, proposals)
			must(t, err)
		})
		printRow(count(calls), millis(first), millis(all), fmt.Sprintf("%.0f", megabytes), byKey, byWord, millis(export))
	}
}

func readRows(t testing.TB, log *activity.Log, proposals *proposal.Store, limit int) *feed.Feed {
	t.Helper()
	var calls []*feed.Call
	for entry, err := range log.Backward() {
		must(t, err)
		calls = append(calls, feed.NewCall(entry, sentence.Changes(proposals, entry)))
		if len(calls) == limit {
			break
		}
	}
	rows := feed.New(limit)
	rows.AddHistory(calls)
	return rows
}

func heapInUse() float64 {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}
