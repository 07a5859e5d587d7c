package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

// editMacro types into cells as a person does, sorts the table by its filter's range, and saves. It takes the file's path.
const editMacro = `<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">
Sub Edit
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  book = StarDesktop.loadComponentFromURL(ConvertToURL("%s"), "_blank", 0, hidden())
  table = book.Sheets.getByIndex(0)

  Dim by(0) As New com.sun.star.table.TableSortField
  by(0).Field = 1 : by(0).IsAscending = True
  Dim order(1) As New com.sun.star.beans.PropertyValue
  order(0).Name = "SortFields" : order(0).Value = by()
  order(1).Name = "ContainsHeader" : order(1).Value = True
  table.getCellRangeByName("A1:AZ999").sort(order())

  Enter(table, "APP-3", "Status", "Resolved")
  Enter(table, "APP-3", "Assignee", "")
  Enter(table, "APP-4", "Due date", "2031-03-04")
  Enter(table, "APP-4", "Actual hours", "=1.25*2")
  Enter(table, "APP-5", "Summary", "=SUM(A1) は文字のまま")
  Enter(table, "APP-5", "Story points", "13")
  Enter(table, "SHOP-1", "Description", "一行目" + Chr(10) + "二行目")
  book.store()
  book.close(True)
End Sub

Sub Enter(table, key, header, typed)
  For row = 0 To 998
    If table.getCellByPosition(0, row).String = key Then Exit For
  Next
  For column = 0 To 51
    If table.getCellByPosition(column, 0).String = header Then Exit For
  Next
  table.getCellByPosition(column, row).FormulaLocal = typed
End Sub
</script:module>`

func editInLibreOffice(t *testing.T, path string) {
	program, profile := harness.Need(t, "soffice", "libreoffice-calc"), t.TempDir()
	run := func(argument string) {
		command := exec.CommandContext(t.Context(), program, "-env:UserInstallation=file://"+profile, "--headless", argument)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	// The first start makes the profile, with an empty macro that is then replaced.
	run("--terminate_after_init")
	macro := filepath.Join(profile, "user", "basic", "Standard", "Module1.xba")
	if err := os.WriteFile(macro, fmt.Appendf(nil, editMacro, path), 0o600); err != nil {
		t.Fatal(err)
	}
	run("macro:///Standard.Module1.Edit")
}

func TestAnEditInLibreOfficeChangesExactlyTheEditedCells(t *testing.T) {
	t.Parallel()
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	for _, awkward := range []string{"=1+1", "- a\r\n\tb\r\n\r\n", " 007 ", "2027-01-15", "a\x07b _x0041_ <&>", strings.Repeat("長い", 20_000)} {
		if _, err := stand.As(demo.ColleagueID).AddIssue("APP", "1-2", "description="+awkward); err != nil {
			t.Fatal(err)
		}
	}
	client := harness.NewHome(t, stand.Env()...).With("BACKLOG_MCP_ACCESS=write").Using(harness.HeadlessBinary(t)).Stdio()
	var file struct {
		SavedTo string `json:"saved_to"`
	}
	client.MustCall("get_issues", harness.Args{"save_as": "課題.xlsx", "fields": []string{
		"summary", "description", "type", "status", "resolution", "priority", "assignee", "milestone", "category", "version", "parent",
		"start_date", "due_date", "estimated_hours", "actual_hours", "created", "updated", "url", "custom_fields",
	}}).Decode(t, &file)
	before := stand.Issues()

	editInLibreOffice(t, file.SavedTo)
	client.MustCall("update_issue", harness.Args{"rows_from": file.SavedTo})

	var got []string
	for _, was := range before {
		now, _ := stand.Issue(was.Key)
		for _, comment := range now.Comments[len(was.Comments):] {
			for _, change := range comment.Changes {
				got = append(got, fmt.Sprintf("%s %s=%s", was.Key, change.Field, change.New))
			}
		}
	}
	slices.Sort(got)
	want := []string{
		"APP-3 assigner=", "APP-3 status=Resolved", "APP-4 actualHours=2.5", "APP-4 limitDate=2031-03-04",
		"APP-5 Story points=13", "APP-5 summary==SUM(A1) は文字のまま", "SHOP-1 description=一行目\n二行目",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
