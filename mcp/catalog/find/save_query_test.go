package find_test

import (
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestAQueryIsSavedWholeAndItsEditsComeBack(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	r.Allow(settings.Write)
	file := catalogtest.Get[struct {
		SavedTo string `json:"saved_to"`
		Count   int
	}](r.Rig, "query", args{"save_as": "late.xlsx",
		"sql": "SELECT key, priority, due_date, created, reopened, 2 * estimated_hours AS doubled FROM issues ORDER BY key != 'APP-3'"})
	book, err := excelize.OpenFile(file.SavedTo)
	r.must(err)
	rows, err := book.GetRows("Query")
	r.must(err)
	truth, _ := r.Issue("APP-3")
	want := []string{"APP-3", truth.Priority, truth.DueDate, truth.Created.Format("2006-01-02 15:04")}
	if file.Count != len(r.Issues()) || len(rows) != file.Count+1 || !slices.Equal(rows[1][:4], want) {
		t.Fatalf("%d rows, which start with %q", file.Count, rows[1])
	}
	stored, _ := book.GetCellValue("Query", "C2", excelize.Options{RawCellValue: true})
	if _, address, _ := book.GetCellHyperLink("Query", "A2"); address != r.URL+"/view/APP-3" || stored == truth.DueDate {
		t.Errorf("the key leads to %q, and the date is stored as %q", address, stored)
	}

	r.must(book.SetCellStr("Query", "B2", "Low"))
	r.must(book.Save())
	catalogtest.Contains(t, r.OK("update_issue", args{"rows_from": file.SavedTo}), "created, reopened, doubled")
	if now, _ := r.Issue("APP-3"); now.Priority != "Low" {
		t.Errorf("the priority is %s", now.Priority)
	}
	r.must(book.SetCellInt("Query", "F2", 99))
	r.must(book.Save())
	r.Fails("update_issue", args{"rows_from": file.SavedTo}, "row 1, column 6")
	r.Fails("query", args{"save_as": "a.csv"}, "needs sql")
}
