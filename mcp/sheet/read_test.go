package sheet_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/sheet"
)

// sheetOf makes a sheet of text cells from lines with | between the cells.
func sheetOf(lines ...string) extract.Sheet {
	var made extract.Sheet
	for i, line := range lines {
		row := extract.Row{Number: i + 1}
		for column, value := range strings.Split(line, "|") {
			if value != "" {
				row.Cells = append(row.Cells, extract.Cell{Column: column + 1, Text: value, Value: value})
			}
		}
		if len(row.Cells) > 0 {
			made.Rows = append(made.Rows, row)
		}
	}
	return made
}

// cellOf returns the first of some cells that share a column.
func cellOf(values ...string) sheet.Cell {
	lines := []string{"summary|x"}
	for _, value := range values {
		lines = append(lines, "a|"+value)
	}
	table := must(sheet.FindTable([]extract.Sheet{sheetOf(lines...)}, "", sheet.Summary))
	return table.Rows[0].Cell(table.Columns[1])
}

func TestTheHeaderIsFoundUnderATitleBlock(t *testing.T) {
	source := sheetOf("課題一覧", "件名|新システム", "", "|No.|件名（必須）|カテゴリー|Due\nDate|予定時間(h)",
		"|1|一つ目|設計", " |　", "|2|二つ目", "|No.|件名（必須）|カテゴリー|Due\nDate|予定時間(h)", "||合計|||12.5", "||※ 予定は目安", "```")
	source.Merges = []extract.Merge{{Row: 5, Column: 4, LastRow: 7, LastColumn: 4}}
	source.Rows = slices.Delete(source.Rows, 4, 5)
	table := must(sheet.FindTable([]extract.Sheet{sheetOf("使い方"), source}, "", sheet.Summary))
	var fields, rows []string
	for _, column := range table.Columns {
		fields = append(fields, column.Field)
	}
	for _, row := range table.Rows {
		rows = append(rows, fmt.Sprint(row.Number, row.Cell(table.Column("summary")).Line(), row.Cell(table.Column("category")).Line()))
	}
	want := []any{[]string{sheet.Informative, "summary", "category", "due_date", "estimated_hours"}, []string{"5一つ目設計", "7二つ目設計"}, []int{9, 10, 11}}
	if diff := cmp.Diff(want, []any{fields, rows, table.Footers}); diff != "" {
		t.Error(diff)
	}
}

func TestOneOfSeveralTablesMustBeChosen(t *testing.T) {
	first, second := sheetOf("key", "APP-1"), sheetOf("キー", "APP-2")
	first.Name, second.Name = "1月", "2月"
	sheets := []extract.Sheet{first, second}
	if _, err := sheet.FindTable(sheets, "", sheet.Key); !errors.As(err, new(*sheet.SeveralTablesError)) {
		t.Errorf("got %v", err)
	}
	if table := must(sheet.FindTable(sheets, "２月", sheet.Key)); table.Rows[0].Cell(table.Columns[0]).Line() != "APP-2" {
		t.Error("the wrong sheet was read")
	}
}

func TestEveryHeaderOfBacklogsExportIsKnown(t *testing.T) {
	english := strings.Split("ID,Project ID,Project Name,Key ID,Key,Issue Type ID,Issue Type,Category ID,Category Name,Version ID,Version,"+
		"Subject,Description,Status ID,Status,Priority ID,Priority,Milestone ID,Milestone,Resolution ID,Resolution,Assignee ID,Assignee,"+
		"Create User ID,Created by,Created Date,Parent issue key,Start Date,Due date,Estimated Hours,Actual Hours,Update User ID,"+
		"Updated by,Updated,Attachment,Shared File,Comment12", ",")
	japanese := strings.Split("ID,プロジェクトID,プロジェクト名,キーID,キー,種別ID,種別,カテゴリーID,カテゴリー名,発生バージョンID,発生バージョン,"+
		"件名,詳細,状態ID,状態,優先度ID,優先度,マイルストーンID,マイルストーン,完了理由ID,完了理由,担当者ID,担当者,登録者ID,登録者,登録日,"+
		"親課題キー,開始日,期限日,予定時間,実績時間,更新者ID,更新者,更新日,添付,共有,コメント1", ",")
	for i, header := range english {
		if field := sheet.FieldOf(header); field == "" || field != sheet.FieldOf(japanese[i]) {
			t.Errorf("%s is %q, and %s is %q", header, field, japanese[i], sheet.FieldOf(japanese[i]))
		}
	}
}

func TestDates(t *testing.T) {
	for _, typed := range []string{
		"2027-01-15", "2027/1/15", "２０２７年１月１５日（金）", "2027/01/15 0:00", "2027-01-15T09:30:00+09:00", "20270115", "46402",
		"令和9年1月15日", "R9.1.15", "15/01/2027", "1/15/2027 9:30 AM", "15.1.2027", "15-Jan-2027", "Jan. 15, 2027",
		"Friday, January 15th, 2027", " 15 JANUARY 2027 ",
	} {
		if day, err := cellOf(typed).Day(); day != "2027-01-15" {
			t.Errorf("%q is %q, %v", typed, day, err)
		}
	}
	for _, typed := range []string{
		"明日", "来週金曜", "1/15", "1月15日", "27/1/15", "15-Jan-27", "02/01/2027", "2027-02-30", "+3d", "12", "09:30:00", "未定",
	} {
		if day, err := cellOf(typed).Day(); err == nil {
			t.Errorf("%q was guessed to be %s", typed, day)
		}
	}
	for others, want := range map[string]string{"13/01/2027": "2027-01-02", "01/13/2027": "2027-02-01", "13/01/2027 01/13/2027": ""} {
		if day, _ := cellOf(append([]string{"02/01/2027"}, strings.Fields(others)...)...).Day(); day != want {
			t.Errorf("beside %s, 02/01/2027 is %q", others, day)
		}
	}
}

func TestNumbersAndHours(t *testing.T) {
	for typed, want := range map[string]float64{
		"1,234.5": 1234.5, "１，２３４": 1234, "1.234": 1.234, "1.234,5": 1234.5, "1 234,5": 1234.5, "0,125": 0.125, "1.5E+00": 1.5, "¥1,200": 1200,
		"▲3": -3, "(3)": -3, "25%": 25, "3 pt": 3, "1.234|2,5": 1234, "1,234|2,5": 1.234,
	} {
		if number, err := cellOf(strings.Split(typed, "|")...).Number("pt"); number != want {
			t.Errorf("%q is %g, %v", typed, number, err)
		}
	}
	for typed, want := range map[string]float64{"1.5": 1.5, "1,5": 1.5, "1.5h": 1.5, "1:30": 1.5, "1時間30分": 1.5, "８時間": 8, "36:15:00": 36.25} {
		if hours, err := cellOf(typed).Hours(); hours != want {
			t.Errorf("%q is %g hours, %v", typed, hours, err)
		}
	}
	for _, typed := range []string{"+2", "-1.5", "2日", "NaN", "Inf", "0x10", "1,2,3", ".", "50%", "1.234|2,5|2.5"} {
		if hours, err := cellOf(strings.Split(typed, "|")...).Hours(); err == nil {
			t.Errorf("%q was taken for %g hours", typed, hours)
		}
	}
}

func TestAListKeepsANameWithACommaWhole(t *testing.T) {
	names := must(cellOf("API、Search, sort and filter;UI\nDocs, other: a, b").List(func(name string) bool { return name == "Search, sort and filter" }))
	if diff := cmp.Diff([]string{"API", "Search, sort and filter", "UI", "Docs", "other: a, b"}, names); diff != "" {
		t.Error(diff)
	}
}

func TestPrivateProblemsHoldNothingOfTheFile(t *testing.T) {
	cell := cellOf("hunter2")
	cell.Column.Header = "password"
	_, notADate := cell.Day()
	for _, private := range []bool{true, false} {
		problems := sheet.Problems{Private: private}
		problems.Add(cell, notADate)
		problems.Add(cell, errors.New("nobody is called hunter2"))
		message := problems.String()
		tells := strings.Contains(message, "hunter2") || strings.Contains(message, "password")
		if tells == private || strings.Count(message, "row 2, column 2") != 2 {
			t.Errorf("private is %v: %s", private, message)
		}
	}
}

func TestTheLabelsThatWeWriteAreReadBack(t *testing.T) {
	for _, words := range search.FieldWords() {
		field := words[0]
		english, japanese := sheet.Label(field, false), sheet.Label(field, true)
		if english == japanese || sheet.FieldOf(english) != field || sheet.FieldOf(japanese) != field {
			t.Errorf("%s is headed %q and %q", field, english, japanese)
		}
	}
}
