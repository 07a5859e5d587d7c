package issue_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

type savedFile struct {
	SavedTo       string `json:"saved_to"`
	Count, Total  int
	Columns       []string
	Partial       bool
	Warning, Next string
}

var everyField = []string{
	"summary", "description", "type", "status", "resolution", "priority", "assignee", "milestone", "category", "version", "parent",
	"start_date", "due_date", "estimated_hours", "actual_hours", "created", "updated_by", "attachments", "url", "custom_fields",
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saveAs(rig *catalogtest.Rig, name string, arguments catalogtest.Args) savedFile {
	arguments["save_as"] = name
	return catalogtest.Get[savedFile](rig, "get_issues", arguments)
}

func csvRows(path string) [][]string {
	return sure(csv.NewReader(strings.NewReader(strings.TrimPrefix(string(sure(os.ReadFile(path))), "\uFEFF"))).ReadAll())
}

func TestASavedWorkbookHasWhatBacklogHolds(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	file := saveAs(rig, "課題.XLSX", catalogtest.Args{"project": "APP", "fields": everyField, "sort": "created asc"})
	rows := sure(sure(excelize.OpenFile(file.SavedTo)).GetRows("Issues"))
	if len(rows)-1 != len(rig.Issues("APP")) || file.Count != len(rows)-1 {
		t.Fatalf("%d rows, and the result is %+v", len(rows), file)
	}
	for _, row := range rows[1:] {
		row = append(row, make([]string, len(rows[0]))...)
		cell := func(header string) string { return row[slices.Index(rows[0], header)] }
		truth, _ := rig.Issue(cell("Key"))
		want := []string{
			truth.Summary, strings.ReplaceAll(truth.Description, "\r\n", "\n"), truth.Status, truth.Assignee, truth.Parent, truth.DueDate,
			strings.Join(truth.Categories, ", "), truth.Created.Format("2006-01-02 15:04"), truth.CustomFields["Story points"],
		}
		got := []string{
			cell("Summary"), cell("Description"), cell("Status"), cell("Assignee"), cell("Parent"), cell("Due date"),
			cell("Category"), cell("Created"), cell("Story points"),
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(truth.Key, diff)
		}
	}
}

func TestEveryRowIsSavedForFewTokens(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 1250})
	arguments := catalogtest.Args{"project": "BULK", "save_as": "all.csv", "limit": 0}
	text := rig.OK("get_issues", arguments)
	file := catalogtest.DecodeAs[savedFile](t, []byte(text))
	var keys []string
	for _, row := range csvRows(file.SavedTo)[1:] {
		keys = append(keys, row[0])
	}
	catalogtest.WantEachOnce(t, keys, 1250)
	if tokens := catalogtest.Tokens(t, text); tokens >= 200 || file.Count != 1250 || file.Next != "" || file.Warning != "" {
		t.Errorf("%d tokens: %s", tokens, text)
	}

	arguments["limit"] = 1000
	first := saveAs(rig, "all.csv", arguments)
	arguments["cursor"] = first.Next
	rest := saveAs(rig, "all.csv", arguments)
	if first.Count != 1000 || first.Warning == "" || rest.Count != 250 || csvRows(rest.SavedTo)[1][0] != keys[1000] {
		t.Errorf("the parts are %+v and %+v", first, rest)
	}
	if len(csvRows(file.SavedTo)) != 1251 {
		t.Error("the first file was overwritten")
	}
}

func TestSavingStaysInTheDownloadsFolderAndLeavesNothingOnFailure(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 900})
	downloads := filepath.Join(rig.Home, "downloads")
	rig.Fails("get_issues", catalogtest.Args{"save_as": "report.pdf"}, ".xlsx or .csv")
	rig.Inject(demo.Fault{Path: "/issues", Status: 403})
	rig.Fails("get_issues", catalogtest.Args{"project": "BULK", "save_as": "report.csv"})
	if left, _ := os.ReadDir(downloads); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
	rig.ClearFaults()
	if file := saveAs(rig, `../..\report.csv`, catalogtest.Args{"project": "APP"}); file.SavedTo != filepath.Join(downloads, "report.csv") {
		t.Errorf("saved to %s", file.SavedTo)
	}
}

func TestGroupsAreSaved(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	arguments := catalogtest.Args{"project": "APP", "group_by": "status"}
	groups := catalogtest.SearchIssues(rig, arguments).Groups
	rows := csvRows(saveAs(rig, "groups.csv", arguments).SavedTo)
	if len(rows) != len(groups)+1 || strings.Join(rows[0], "|") != "Status|Count|Estimated hours|Actual hours" || rows[1][0] != groups[0][0] {
		t.Errorf("got %q for %v", rows, groups)
	}
}

func TestAFileThatTheRateLimitCutShortSaysSoInItsName(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 900})
	rig.Inject(demo.Fault{Path: "/issues", Skip: 5, Kind: demo.RateLimited, Wait: time.Minute})
	file := saveAs(rig, "all.csv", catalogtest.Args{"project": "BULK"})
	if !file.Partial || file.Next == "" || filepath.Base(file.SavedTo) != "all-incomplete.csv" || len(csvRows(file.SavedTo)) != file.Count+1 {
		t.Errorf("got %+v", file)
	}
}
