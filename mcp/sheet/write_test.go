package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	os.Exit(m.Run())
}

var origin = sheet.Origin{Space: "https://example.backlog.com", Projects: []int64{7, 8}}

func write(t testing.TB, format sheet.Format, headers []string, rows ...[]sheet.Value) (data []byte, notes []string) {
	t.Helper()
	var out bytes.Buffer
	writer := sheet.NewWriter(&out, format, "Issues", headers)
	for _, row := range rows {
		if err := writer.Add(row); err != nil {
			t.Fatal(err)
		}
	}
	notes, err := writer.Finish(origin)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), notes
}

func decode(t testing.TB, format sheet.Format, data []byte) []extract.Sheet {
	t.Helper()
	sheets, err := extract.NewDecoder(t.TempDir()).Sheets(t.Context(), "file"+string(format), data, "")
	if err != nil {
		t.Fatal(err)
	}
	return sheets
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func partOf(workbook []byte, name string) string {
	archive := must(zip.NewReader(bytes.NewReader(workbook), int64(len(workbook))))
	return string(must(io.ReadAll(must(archive.Open(name)))))
}

// Excelize is a reader that shares no code with the writer.
func TestAWorkbookIsReadyToSend(t *testing.T) {
	data, notes := write(t, sheet.Workbook, []string{"Key", "Summary", "Due date", "Hours", "Updated"},
		[]sheet.Value{
			sheet.Link("APP-1", "https://example.backlog.com/view/APP-1"), sheet.Text("=1+1 ログイン画面の文言を直す"),
			sheet.Date("2027-01-15"), sheet.Number(0.1 + 0.2), sheet.Date("2027-01-15 18:00"),
		},
		[]sheet.Value{sheet.Text("APP-2"), sheet.Text("007"), {}, sheet.Integer(1234567890123456789), {}})
	book := must(excelize.OpenReader(bytes.NewReader(data)))

	want := [][]string{
		{"Key", "Summary", "Due date", "Hours", "Updated"},
		{"APP-1", "=1+1 ログイン画面の文言を直す", "46402", "0.3", "46402.75"},
		{"APP-2", "007", "", "1234567890123456789"},
	}
	if diff := cmp.Diff(want, must(book.GetRows("Issues", excelize.Options{RawCellValue: true}))); diff != "" || len(notes) > 0 {
		t.Error(diff, notes)
	}
	if shown := must(book.GetCellValue("Issues", "E2")); shown != "2027-01-15 18:00" {
		t.Errorf("a time shows as %q", shown)
	}
	if _, address, _ := book.GetCellHyperLink("Issues", "A2"); address != "https://example.backlog.com/view/APP-1" {
		t.Errorf("the key leads to %q", address)
	}
	if panes := must(book.GetPanes("Issues")); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v", panes)
	}
	if width := must(book.GetColWidth("Issues", "B")); width != 31 {
		t.Errorf("the summary's column is %g wide", width)
	}
	if names := book.GetSheetList(); len(names) != 2 || must(book.GetSheetVisible(names[1])) {
		t.Errorf("the last of %v is not a hidden one", names)
	}
	if xml := partOf(data, "xl/worksheets/sheet1.xml"); strings.Contains(xml, "<f>") || !strings.Contains(xml, `<autoFilter ref="A1:E3"/>`) {
		t.Errorf("want a filter and no formula: %s", xml)
	}
	if strings.Contains(partOf(data, "xl/worksheets/sheet2.xml"), "ログイン") {
		t.Error("the hidden sheet holds a text that the user may delete before sending the file")
	}
}

func TestCSVOpensInJapaneseExcelAndHasNoFormula(t *testing.T) {
	data, _ := write(t, sheet.CSV, []string{"件名", "=x"},
		[]sheet.Value{sheet.Text(`=HYPERLINK("a")`), sheet.Number(-1.5)},
		[]sheet.Value{sheet.Text(" ＋81;=1\n@"), sheet.Date("2027-01-15")},
		[]sheet.Value{sheet.Text("'tis"), {}})
	want := "\uFEFF\"件名\",\"'=x\"\r\n\"'=HYPERLINK(\"\"a\"\")\",-1.5\r\n\"' ＋81;=1\n@\",2027-01-15\r\n\"'tis\",\r\n"
	if string(data) != want {
		t.Errorf("got %q", data)
	}
}

var awkwardTexts = []string{
	"=1+1", "'=1", "''-", "- item\r\n- item\r\n", "\tx", "a\x07b", "_x0041_", "_x005F_x0041_", "_x0041\x07", `<&>"`, "😀", "  indented\nlines ",
	"007", "1e5", "TRUE", "2027-01-15", `C:\new`, "~~not struck~~",
}

func TestTextsComeBackAsTheyWent(t *testing.T) {
	var rows [][]sheet.Value
	// There are more rows than are held back for the widths.
	for i := range 600 {
		rows = append(rows, []sheet.Value{sheet.Text(fmt.Sprint("APP-", i+1)), sheet.Text(awkwardTexts[i%len(awkwardTexts)])})
	}
	for _, format := range []sheet.Format{sheet.Workbook, sheet.CSV} {
		data, _ := write(t, format, []string{"Key", "Description"}, rows...)
		sheets := decode(t, format, data)
		table := must(sheet.FindTable(sheets, "", sheet.Key))
		record := must(sheet.FindRecord(sheets))
		if len(table.Rows) != len(rows) {
			t.Fatalf("%s has %d rows", format, len(table.Rows))
		}
		for i, row := range table.Rows {
			cell, value := row.Cell(table.Columns[1]), rows[i][1]
			if want := strings.ReplaceAll(value.String(), "\r\n", "\n"); cell.Text() != want || !cell.Shows(value) {
				t.Errorf("%s: %q came back as %q", format, want, cell.Text())
			}
			exported, found := record.Cell(rows[i][0].String(), cell.Column)
			if found != (format == sheet.Workbook) || found && !(exported.IsStillIn(cell) && exported.Is(value)) {
				t.Errorf("%s: %q is not as it was exported", format, value)
			}
		}
	}
}

func TestATextTooLongForACellIsCutAndNeverTakenBack(t *testing.T) {
	long := sheet.Text(strings.Repeat("😀", 20_000))
	data, notes := write(t, sheet.Workbook, []string{"Key", "Description"}, []sheet.Value{sheet.Text("APP-1"), long})
	sheets := decode(t, sheet.Workbook, data)
	table := must(sheet.FindTable(sheets, "", sheet.Key))
	cell := table.Rows[0].Cell(table.Columns[1])
	exported, _ := must(sheet.FindRecord(sheets)).Cell("APP-1", cell.Column)
	if len(notes) != 1 || sheet.IsTooLong(cell.Text()) || strings.Contains(cell.Text(), "\uFFFD") {
		t.Errorf("%d bytes, notes %q", len(cell.Text()), notes)
	}
	if !exported.IsStillIn(cell) || exported.Is(long) || cell.Check() == nil {
		t.Error("the cut text could replace the whole one")
	}
}

// The sample was written by the first version of the format, and is never made again.
func TestAWorkbookOfTheFirstFormatStillOpens(t *testing.T) {
	sheets := decode(t, sheet.Workbook, must(os.ReadFile("testdata/format-1.xlsx")))
	table := must(sheet.FindTable(sheets, "", sheet.Key))
	record := must(sheet.FindRecord(sheets))
	if diff := cmp.Diff(origin, record.Origin); diff != "" {
		t.Error(diff)
	}
	values := []sheet.Value{
		sheet.Text("APP-1"), sheet.Text("一行目\r\n二行目"), sheet.Date("2027-01-15"), sheet.Number(1.5), sheet.Date("2027-01-15 09:30"), {},
	}
	for i, value := range values {
		exported, _ := record.Cell("app-1", table.Columns[i])
		if !exported.IsStillIn(table.Rows[0].Cell(table.Columns[i])) || !exported.Is(value) || exported.Is(sheet.Text("other")) {
			t.Errorf("column %d does not match %q", i+1, value)
		}
	}
}
