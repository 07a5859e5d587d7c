package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/catalog/catalogtest"
)

const (
	usualExport     = 10_000
	exportTokenGoal = 200
	usualNewRows    = 100
	editedRows      = 10
)

// generatedRows gives the demo's small index as many rows as the stand-in has issues.
const generatedRows = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
SELECT 'APP-' || i AS key, summary || i AS summary, type, status, priority, assignee, due_date FROM n, issues WHERE issues.key = 'APP-3'`

// sheetSite is a space of one size.
type sheetSite struct {
	t     *testing.T
	stand *demotest.Stand
	home  *harness.Home
}

// sheets takes each figure once, since the large ones take seconds.
func (b bench) sheets(t *testing.T) {
	printTable("Out to a sheet and back", "Call", "Rows", "Tokens", "Requests", "ms", "Server's CPU, ms", "Server's peak, MB", "Under 200 tokens")
	for _, scale := range scales {
		rows, newRows := usualExport*scale, usualNewRows*scale
		stand := demotest.Start(t, demo.Options{Bulk: rows, RateLimits: demo.NoRateLimits()})
		site := sheetSite{t: t, stand: stand, home: ours(b.headless).home(t, stand).With(writeAccess)}

		site.call("to CSV", rows, rows, "get_issues", args{"project": "BULK", "save_as": "issues.csv"})
		workbook := site.call("to .xlsx", rows, rows, "get_issues", args{"project": "BULK", "save_as": "issues.xlsx"})
		site.call("to .xlsx", rows, rows, "query", args{"sql": fmt.Sprintf(generatedRows, rows), "save_as": "query.xlsx"}, "--demo")

		editSummaries(t, workbook)
		site.call(fmt.Sprintf("from .xlsx, %d edits", editedRows), rows, editedRows, "update_issue", args{"rows_from": workbook})

		tasks := filepath.Join(filepath.Dir(workbook), "tasks.csv")
		must(t, os.WriteFile(tasks, taskList(newRows), 0o600))
		site.call("from CSV", newRows, newRows, "add_issue", args{"project": "BULK", "rows_from": tasks})
	}
}

// call measures one call in a new server. It must save or change the wanted number of rows.
func (s sheetSite) call(what string, rows, wanted int, tool string, arguments args, flags ...string) (savedTo string) {
	s.t.Helper()
	client := s.home.Stdio(flags...)
	defer client.Process.Kill()
	s.stand.ResetRequests()
	var answer harness.Result
	took := timed(func() { answer = client.MustCall(tool, arguments) })
	var got struct {
		SavedTo     string `json:"saved_to"`
		Count, Done int
	}
	answer.Decode(s.t, &got)
	if got.Count+got.Done != wanted {
		s.t.Fatalf("%s %s did not do %d rows: %.500s", tool, what, wanted, answer.Text)
	}
	var peakKilobytes float64
	_, err := fmt.Sscan(procValue(fmt.Sprintf("/proc/%d/status", client.Process.PID()), "VmHWM"), &peakKilobytes)
	must(s.t, err)
	tokens, goal := catalogtest.Tokens(s.t, answer.Text), ""
	if got.SavedTo != "" {
		goal = verdict(tokens < exportTokenGoal)
	}
	printRow("`"+tool+"` "+what, count(rows), count(tokens), count(s.stand.Stats().Requests), millis(took),
		millis(cpuTime(s.t, client.Process)), megabytes(peakKilobytes/1024), goal)
	return got.SavedTo
}

func taskList(rows int) []byte {
	list := []byte("件名,種別,担当者,マイルストーン,期限日,予定時間\n")
	for i := range rows {
		list = fmt.Appendf(list, "作業 %d,バグ,山田 花子,リリース 2.0,2031/3/%d,1.5\n", i, 1+i%28)
	}
	return list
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
