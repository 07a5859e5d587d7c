package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/catalog/catalogtest"
)

const (
	usualExport     = 10_000
	exportTokenGoal = 200
	editedRows      = 10
)

type savedTable struct {
	SavedTo string `json:"saved_to"`
	Count   int
}

// sheetFigures are of one call in a new server.
type sheetFigures struct {
	answer     harness.Result
	took, cpu  time.Duration
	requests   int
	peakMemory float64
}

func measureSheetCall(t testing.TB, home *harness.Home, stand *demotest.Stand, tool string, arguments args) (f sheetFigures) {
	t.Helper()
	client := home.Stdio()
	defer client.Process.Kill()
	stand.ResetRequests()
	f.took = timed(func() { f.answer = client.MustCall(tool, arguments) })
	f.cpu, f.requests = cpuTime(t, client.Process), stand.Stats().Requests
	_, err := fmt.Sscan(procValue(fmt.Sprintf("/proc/%d/status", client.Process.PID()), "VmHWM"), &f.peakMemory)
	must(t, err)
	f.peakMemory /= 1024
	return f
}

// sheets takes each figure once, since the large ones take seconds.
func (b bench) sheets(t *testing.T) {
	printTable("Out to a sheet and back", "Call", "Rows", "Tokens", "Requests", "ms", "Our CPU, ms", "Peak MB", "File, MB", "Under 200 tokens")
	for _, scale := range scales {
		rows := usualExport * scale
		stand := demotest.Start(t, demo.Options{Bulk: rows, RateLimits: demo.NoRateLimits()})
		home := ours(b.headless).home(t, stand).With(writeAccess)
		show := func(what string, f sheetFigures, path string, isExport bool) {
			file, err := os.Stat(path)
			must(t, err)
			tokens, goal := catalogtest.Tokens(t, f.answer.Text), ""
			if isExport {
				goal = verdict(tokens < exportTokenGoal)
			}
			printRow(what, count(rows), count(tokens), count(f.requests), millis(f.took), millis(f.cpu), megabytes(f.peakMemory),
				fmt.Sprintf("%.1f", float64(file.Size())/(1<<20)), goal)
		}
		export := func(what, tool string, arguments args) string {
			f := measureSheetCall(t, home, stand, tool, arguments)
			var file savedTable
			if f.answer.Decode(t, &file); file.Count != rows {
				t.Fatalf("%s saved %d of %d rows: %s", what, file.Count, rows, f.answer.Text)
			}
			show(what, f, file.SavedTo, true)
			return file.SavedTo
		}
		export("`get_issues` to CSV", "get_issues", args{"project": "BULK", "save_as": "issues.csv"})
		workbook := export("`get_issues` to .xlsx", "get_issues", args{"project": "BULK", "save_as": "issues.xlsx"})

		editSummaries(t, workbook)
		f := measureSheetCall(t, home, stand, "update_issue", args{"rows_from": workbook})
		if !strings.Contains(f.answer.Text, fmt.Sprintf(`"done":%d,`, editedRows)) {
			t.Fatalf("the edits were not made: %s", f.answer.Text)
		}
		show(fmt.Sprintf("`update_issue` from it, %d cells edited", editedRows), f, workbook, false)
	}
}

func editSummaries(t testing.TB, path string) {
	t.Helper()
	book, err := excelize.OpenFile(path)
	must(t, err)
	for i := range editedRows {
		must(t, book.SetCellStr("Issues", fmt.Sprint("B", 2+i*usualExport/editedRows), fmt.Sprint("Edited ", i)))
	}
	must(t, book.Save())
	must(t, book.Close())
}
