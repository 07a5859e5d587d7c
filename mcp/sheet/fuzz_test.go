package sheet_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/sheet"
)

func FuzzTable(f *testing.F) {
	f.Add("題\n件名|期限日|予定時間\na|R9.1.15|1:30\nb|15-Jan-2027|1.234,5\n合計||3", "", 3, 2, 4)
	f.Add("Key ID|key|summary\n1|APP-1|a\\nb, c、other: d", "backlog-mcp export record|1\nspace|1 2\nkey\nAPP-1|0123456789ab", 0, 0, 0)
	f.Fuzz(func(t *testing.T, shown, hidden string, mergeRow, mergeColumn, mergeEnd int) {
		sheets := []extract.Sheet{sheetOf(strings.Split(shown, "\n")...), sheetOf(strings.Split(hidden, "\n")...)}
		sheets[0].Merges = []extract.Merge{{Row: mergeRow, Column: mergeColumn, LastRow: mergeEnd}}
		record, _ := sheet.FindRecord(sheets)
		table, err := sheet.FindTable(sheets, "", sheet.Summary)
		if err != nil {
			return
		}
		for _, row := range table.Rows {
			for _, column := range table.Columns {
				cell := row.Cell(column)
				exported, _ := record.Cell(row.Cell(table.Column(sheet.Key)).Line(), column)
				exported.IsStillIn(cell)
				checkMeanings(t, cell)
			}
		}
	})
}

func checkMeanings(t *testing.T, cell sheet.Cell) {
	if day, err := cell.Day(); err == nil {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			t.Errorf("%q is the day %q", cell.Text(), day)
		}
	}
	if hours, err := cell.Hours(); err == nil && (!(hours >= 0) || math.IsInf(hours, 0)) {
		t.Errorf("%q is %g hours", cell.Text(), hours)
	}
	if number, err := cell.Number("pt"); err == nil && (math.IsNaN(number) || math.IsInf(number, 0)) {
		t.Errorf("%q is the number %g", cell.Text(), number)
	}
	names, _ := cell.List(func(name string) bool { return len(name)%2 == 0 })
	for _, name := range names {
		if name == "" || !strings.Contains(cell.Text(), name) {
			t.Errorf("%q lists %q", cell.Text(), name)
		}
	}
	if strings.Contains(cell.Line(), "\n") {
		t.Errorf("%q is not one line", cell.Line())
	}
}

func FuzzWrittenText(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || sheet.IsTooLong(text) {
			return
		}
		row := []sheet.Value{sheet.Text("a"), sheet.Text(text)}
		data, _ := write(t, sheet.CSV, []string{"summary", "x"}, row)
		records := must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF")))).ReadAll())
		if start := strings.TrimSpace(records[1][1]); len(records) != 2 || start != "" && strings.ContainsAny(start[:1], "=+-@") {
			t.Errorf("CSV has %q", records)
		}

		data, _ = write(t, sheet.Workbook, []string{"summary", "x"}, row)
		got := must(must(excelize.OpenReader(bytes.NewReader(data))).GetCellValue("Issues", "B2", excelize.Options{RawCellValue: true}))
		if want := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text); got != want {
			t.Errorf("%q came back as %q", want, got)
		}
	})
}
