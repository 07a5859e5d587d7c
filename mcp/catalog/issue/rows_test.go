package issue_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

// sheetRig may write without asking, and has one upload folder.
type sheetRig struct {
	*catalogtest.Rig
	t       *testing.T
	uploads string
}

func startSheets(t *testing.T, options demo.Options) sheetRig {
	t.Parallel()
	rig := sheetRig{Rig: catalogtest.Start(t, options), t: t, uploads: t.TempDir()}
	rig.Allow(settings.Write)
	rig.Configure(func(stored *settings.Settings) { stored.UploadFolders = []string{rig.uploads} })
	return rig
}

func (r sheetRig) put(folder string, lines ...string) string {
	path := filepath.Join(folder, "rows.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\r\n")), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

func (r sheetRig) export(project string) string {
	return saveAs(r.Rig, "issues.xlsx", catalogtest.Args{"project": project, "fields": everyField}).SavedTo
}

// edit sets cells, each named as "APP-3 Status". A new key or header gets a new row or column.
func (r sheetRig) edit(path string, cells map[string]any) {
	book := sure(excelize.OpenFile(path))
	for name, value := range cells {
		key, header, _ := strings.Cut(name, " ")
		rows := sure(book.GetRows("Issues"))
		row, column := slices.IndexFunc(rows, func(row []string) bool { return row[0] == key }), slices.Index(rows[0], header)
		if row < 0 {
			row = len(rows)
		}
		if column < 0 {
			column = len(rows[0])
			sure(0, book.SetCellValue("Issues", sure(excelize.CoordinatesToCellName(column+1, 1)), header))
		}
		sure(0, book.SetCellValue("Issues", sure(excelize.CoordinatesToCellName(column+1, row+1)), value))
	}
	sure(0, book.Save())
}

func (r sheetRig) issue(key string) demo.IssueRecord {
	issue, _ := r.Issue(key)
	return issue
}

// changesSince words what the change logs and comments have gained, as "APP-3 status=Closed".
func (r sheetRig) changesSince(before []demo.IssueRecord) (changes []string) {
	for _, was := range before {
		for _, comment := range r.issue(was.Key).Comments[len(was.Comments):] {
			if comment.Text != "" {
				changes = append(changes, was.Key+" comment="+comment.Text)
			}
			for _, change := range comment.Changes {
				changes = append(changes, fmt.Sprintf("%s %s=%s", was.Key, change.Field, change.New))
			}
		}
	}
	slices.Sort(changes)
	return changes
}

func (r sheetRig) wantChanges(before []demo.IssueRecord, want ...string) {
	r.t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), r.changesSince(before)); diff != "" {
		r.t.Error(diff)
	}
}

func (r sheetRig) allowAll() *approvaltest.App {
	return approvaltest.Start(r.t, r.Home, approvaltest.Always(approvaltest.Allow))
}

func rowsFrom(path string) catalogtest.Args { return catalogtest.Args{"rows_from": path} }

func rowsInto(project, path string) catalogtest.Args {
	return catalogtest.Args{"project": project, "rows_from": path}
}

func TestOnlyEditedCellsAreAppliedAndCanBeUndone(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path := rig.export("APP")
	catalogtest.Contains(t, rig.OK("update_issue", rowsFrom(path)), "No cell", "Created, Updated by, Attachments, URL")

	sure(0, rig.As(demo.ColleagueID).Update("APP-3", "summary=Renamed meanwhile"))
	before := rig.Issues("APP")
	rig.edit(path, map[string]any{
		"APP-3 Status": "処理済み", "APP-3 Assignee": nil, "APP-3 Description": "一行目\n二行目", "APP-3 Story points": 13,
		"APP-4 Category": "Backend、iOS", "APP-4 Due date": "2031/3/4", "APP-4 Actual hours": "1:30", "APP-4 Comment": "From the sheet",
		"APP-5 Created": "2020-01-01",
	})
	done := rig.Call("update_issue", rowsFrom("issues.xlsx"))
	want := []string{
		"APP-3 status=Resolved", "APP-3 assigner=", "APP-3 description=一行目\n二行目", "APP-3 Story points=13",
		"APP-4 component=Backend, iOS", "APP-4 limitDate=2031-03-04", "APP-4 actualHours=1.5", "APP-4 comment=From the sheet",
	}
	rig.wantChanges(before, want...)
	rig.OK("update_issue", rowsFrom(path))
	rig.wantChanges(before, want...)

	sure(rig.Pipeline.Undo(t.Context(), rig.Caller, done.ID))
	if now, was := rig.issue("APP-3"), before[2]; now.Status != was.Status || now.Assignee != was.Assignee || now.Description != was.Description {
		t.Errorf("after the undo: %+v", now)
	}
}

func TestEveryBadCellIsNamedAndNothingIsWritten(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path := saveAs(rig.Rig, "issues.xlsx", catalogtest.Args{"project": "APP", "sort": "created asc"}).SavedTo
	sure(0, rig.As(demo.ColleagueID).Update("APP-2", "summary=Renamed meanwhile"))
	before := rig.Issues("APP")
	rig.edit(path, map[string]any{
		"APP-1 Priority": "Low", "APP-2 Summary": "Mine", "APP-3 Status": "Finished", "APP-3 Assignee": "Nobody Known",
		"APP-3 Due date": "2/3/2031", "APP-4 Summary": "", "APP-5 備考": "x",
	})
	rig.Fails("update_issue", rowsFrom(path),
		"row 1, column 8 (H, 備考)", "row 3, column 2", "changed this since the export", "Renamed meanwhile",
		"row 4, column 4", "In Review", "row 4, column 6", "row 4, column 7", "either way round", "row 5, column 2")
	rig.wantChanges(before)
}

func TestACellThatWasNotExportedAsks(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path := saveAs(rig.Rig, "issues.xlsx", catalogtest.Args{"project": "APP"}).SavedTo
	rig.edit(path, map[string]any{"APP-3 Milestone": "Sprint 13"})
	rig.Fails("update_issue", rowsFrom(path), "waiting")
}

func TestACopiedRowDoesNotOverwriteItsOriginal(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path := saveAs(rig.Rig, "issues.xlsx", catalogtest.Args{"project": "APP", "fields": []string{"key", "summary"}}).SavedTo
	before := rig.Issues("APP")
	rig.edit(path, map[string]any{"new Summary": "Started from a copy"})
	rig.edit(path, map[string]any{" Key": "APP-3"})
	rig.Fails("update_issue", rowsFrom(path), fmt.Sprintf("row %d, column 1", len(before)+2), "same key")
	rig.wantChanges(before)
}

func TestDecomposedLettersAreNoEditButAnotherKanjiIs(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	sure(0, rig.As(demo.ColleagueID).Update("APP-3", "summary=ガイド"))
	sure(0, rig.As(demo.ColleagueID).Update("APP-4", "summary=\u795E田"))
	path, before := rig.export("APP"), rig.Issues("APP")
	const decomposed = "カ\u3099イト\u3099"
	rig.edit(path, map[string]any{"APP-3 Summary": decomposed, "APP-4 Summary": "\uFA19田"})
	rig.OK("update_issue", rowsFrom(path))
	rig.OK("update_issue", rowsFrom(rig.put(rig.uploads, "key,summary", "APP-3,"+decomposed)))
	rig.wantChanges(before, "APP-4 summary=\uFA19田")
}

func TestRowsAddedToOurWorkbookAreCreatedAndNoOthers(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path, before := rig.export("APP"), rig.Issues("APP")
	catalogtest.Contains(t, rig.OK("add_issue", rowsInto("APP", path)), "yet to save")
	rig.edit(path, map[string]any{"new Summary": "One more"})
	catalogtest.Contains(t, rig.OK("update_issue", rowsFrom(path)), "having no key")
	rig.OK("add_issue", rowsInto("APP", path))
	if after := rig.Issues("APP"); len(after) != len(before)+1 || after[len(before)].Summary != "One more" {
		t.Errorf("there are %d more issues", len(after)-len(before))
	}
}

func TestIssuesAreCreatedFromASheetAsPeopleKeepIt(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	before := len(rig.Issues("SHOP"))
	content := strings.Join([]string{
		"移行タスク一覧;;;", "件名;通販サイト", "", "No.;件名（必須）;親課題;担当者;期限日;予定時間;カテゴリー;詳細;影響範囲;状態",
		"1;決済の確認;移行リハーサル;山田;令和13年3月4日;1,5;決済、配送;\"# 手順\n二行目\";全顧客;処理中", ";;;",
		"2;移行リハーサル;;-;2031/3/10;８時間;;;;", "3;配送の確認;*;未設定;;;;;;", "4;;;;;;;;;", ";合計;;;;9,5;;;;",
	}, "\r\n")
	arguments := rowsInto("SHOP", rig.put(rig.uploads, sure(japanese.ShiftJIS.NewEncoder().String(content))))
	rig.Fails("add_issue", arguments, "row 7, row 8: ", "影響範囲")

	arguments["custom_fields"] = []catalogtest.Args{{"name": "影響範囲", "value": "社内のみ"}}
	catalogtest.Contains(t, rig.OK("add_issue", arguments), "No., 状態", "footnotes: row 10")
	rig.OK("add_issue", arguments)
	var got []string
	for _, made := range rig.Issues("SHOP")[before:] {
		hours := ""
		if made.EstimatedHours != nil {
			hours = fmt.Sprint(*made.EstimatedHours)
		}
		got = append(got, strings.Join([]string{
			made.Summary, rig.issue(made.Parent).Summary, made.Assignee, made.DueDate, hours,
			strings.Join(made.Categories, "+"), made.Description, made.CustomFields["影響範囲"],
		}, "|"))
	}
	want := []string{
		"移行リハーサル|||2031-03-10|8|||社内のみ",
		"決済の確認|移行リハーサル|山田 花子|2031-03-04|1.5|決済+配送|# 手順\n二行目|全顧客",
		"配送の確認|移行リハーサル||||||社内のみ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryBadCellOfNewIssuesIsNamed(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	before := len(rig.Issues("APP"))
	path := rig.put(rig.uploads, "Summary,Type,Start date,Due date,Parent,Story points,Steps to reproduce,summary,",
		"a,Epic,2031-02-02,2031-01-01,,500", ",Task,,,3,,tap,,stray", "b,,,,c", "c,,,,b,#N/A")
	rig.Fails("add_issue", rowsInto("APP", path), "row 1, column 8", "row 1, column 9",
		"row 2, column 2", "row 2, column 4", "row 2, column 6", "row 3, column 1", "row 3, column 5", "row 3, column 7",
		"row 5, column 5", "row 5, column 6")
	if len(rig.Issues("APP")) != before {
		t.Error("an issue was created")
	}
}

const backlogsHeader = "ID,プロジェクトID,プロジェクト名,キーID,キー,種別ID,種別,カテゴリーID,カテゴリー名,件名,詳細,状態ID,状態," +
	"担当者ID,担当者,登録日,親課題キー,期限日,予定時間,添付,共有,Customer,コメント1"

func TestBacklogsOwnExportCreatesAndUpdates(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	rig.OK("add_issue", rowsInto("APP", rig.put(rig.uploads, backlogsHeader,
		`9,5,旧,2,OLD-902,1,Bug,"1,2","iOS,Backend",子,a\nb\nc,2,処理中,,,2024/01/10 09:15,OLD-901,2031/01/31,2.5,0,0,ACME,old words`,
		`8,5,旧,1,OLD-901,1,Task,,,親,,1,未対応,,,2024/01/10 09:15,,,,0,0,,`)))
	issues := rig.Issues("APP")
	parent, child := issues[len(issues)-2], issues[len(issues)-1]
	if child.Parent != parent.Key || child.Description != "a\nb\nc" || len(child.Categories) != 2 || child.CustomFields["Customer"] != "ACME" {
		t.Fatalf("got %+v", child)
	}

	// Shift_JIS has no Hangul, so the export has a question mark for it.
	sure(0, rig.As(demo.ColleagueID).Update(child.Key, `description=C:\new 한`+"\r\nb"))
	before := rig.Issues("APP")
	path := rig.put(rig.uploads, backlogsHeader,
		fmt.Sprintf(`9,5,x,2,%s,1,Bug,"1,2","Backend,iOS",子,C:\new ?\nb,1,完了,,,2024/01/10 09:15,%s,2031/01/31,2.50,0,0,,x`, child.Key, parent.Key),
		fmt.Sprintf(`8,5,x,1,%s,1,Task,,,親,,1,未対応,,,2024/01/10 09:15,,,,0,0,,`, parent.Key))
	app := rig.allowAll()
	catalogtest.Contains(t, rig.OK("update_issue", rowsFrom(path)), "1 of 2 rows", "コメント1")
	rig.wantChanges(before, child.Key+" status=Closed")
	if len(app.Shown()) != 1 {
		t.Error("the user was not asked")
	}
}

func TestOurCSVAsksAndChangesOnlyWhatDiffers(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	before := rig.Issues()
	path := saveAs(rig.Rig, "all.csv", catalogtest.Args{"fields": everyField}).SavedTo
	catalogtest.Contains(t, rig.OK("update_issue", rowsFrom(path)), fmt.Sprintf("%d of %[1]d rows", len(before)))

	rig.allowAll()
	path = rig.put(rig.uploads, "key,priority,assignee,comment", "app-3,Low,,'- done", "APP-4")
	rig.OK("update_issue", rowsFrom(path))
	rig.OK("update_issue", rowsFrom(path))
	rig.wantChanges(before, "APP-3 priority=Low", "APP-3 comment=- done")
}

func TestOtherArgumentsGoWithTheRows(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	path, before := rig.export("APP"), rig.Issues("APP")
	rig.edit(path, map[string]any{"APP-3 Priority": "Low"})
	rig.OK("update_issue", catalogtest.Args{"rows_from": path, "comment": "Agreed", "issues": []string{}, "status": "", "clear": []string{}})
	rig.allowAll()
	rig.OK("update_issue", catalogtest.Args{"rows_from": rig.put(rig.uploads, "key,summary", "APP-4,", "APP-5,"), "due_date": "2031-01-01"})
	rig.wantChanges(before, "APP-3 priority=Low", "APP-3 comment=Agreed", "APP-4 limitDate=2031-01-01", "APP-5 limitDate=2031-01-01")
	rig.Fails("update_issue", catalogtest.Args{"rows_from": path, "issues": "APP-3"}, "leave out issues")
}

func TestAFileFromElsewhereAsksAndShowsNothingUntilAllowed(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	elsewhere := t.TempDir()
	told := rig.Fails("add_issue", rowsInto("APP", rig.put(elsewhere, "summary,hunter1,assignee,due_date", "hunter2,hunter3,hunter4,hunter5")),
		"row 1, column 2", "row 2, column 3", "row 2, column 4")
	told += rig.Fails("add_issue", rowsInto("APP", rig.put(elsewhere, "hunter1,hunter2")), "no header")
	told += rig.Fails("update_issue", rowsFrom(rig.put(elsewhere, "key,status", "HUNTER-1,Open", "hunter2,Open", "APP-3,hunter3")),
		"row 2, column 1", "row 3, column 1", "row 4, column 2")
	told += rig.Fails("add_issue", rowsInto("APP", "file://"+rig.put(elsewhere, "summary,created", "hunter1,x", "hunter2,x")), "waiting")
	id := regexp.MustCompile(`proposal (\S+)`).FindStringSubmatch(told)[1]
	told += rig.OK("get_changes", catalogtest.Args{}) + rig.OK("get_changes", catalogtest.Args{"id": id})
	if strings.Contains(strings.ToLower(told), "hunter") {
		t.Errorf("the file's content was told: %s", told)
	}

	// A link does not bring a file into a folder.
	link := filepath.Join(rig.uploads, "link.csv")
	sure(0, os.Symlink(rig.put(elsewhere, "summary", "linked"), link))
	rig.Fails("add_issue", rowsInto("APP", link), "waiting")
	rig.allowAll()
	catalogtest.Contains(t, rig.OK("add_issue", rowsInto("APP", rig.put(elsewhere, "summary,created", "Allowed,x"))), "Skipped columns: created")
}

func TestAFileOfAHiddenProjectOrAnotherSpaceIsRefused(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	workbook := rig.export("SHOP")
	moved := filepath.Join(rig.uploads, "moved.xlsx")
	sure(0, os.WriteFile(moved, sure(os.ReadFile(workbook)), 0o600))
	table := saveAs(rig.Rig, "shop.csv", catalogtest.Args{"project": "SHOP"}).SavedTo
	download := catalogtest.Get[savedFile](rig.Rig, "get_attachment", catalogtest.Args{"source": "APP-3", "name": demo.WorkbookFile, "save": "yes"})

	other := rig.AddSpace(demo.Options{})
	rig.Configure(func(stored *settings.Settings) { stored.Space(other.URL).Access.Level = settings.Write })
	for _, path := range []string{workbook, moved, table, download.SavedTo} {
		rig.Fails("add_issue", catalogtest.Args{"space": other.URL, "project": "APP", "rows_from": path}, "another space")
	}
	rig.Allow(settings.Hidden, demo.JapaneseProjectID)
	for _, path := range []string{workbook, moved, table} {
		if told := rig.Fails("add_issue", catalogtest.Args{"space": rig.URL, "project": "APP", "rows_from": path}, "not shown"); strings.Contains(told, "SHOP") {
			t.Error(told)
		}
	}
}

// The note was written by the first version of its format.
func TestAnOriginOfTheFirstFormatStillCounts(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	downloads, origins := filepath.Join(rig.Home, "downloads"), filepath.Join(rig.Home, "download-origins")
	sure(0, os.Mkdir(downloads, 0o700))
	sure(0, os.Mkdir(origins, 0o700))
	note := `{"version":1,"space":"https://example.backlog.com","projects":[7]}`
	sure(0, os.WriteFile(filepath.Join(origins, "rows.csv.json"), []byte(note), 0o600))
	rig.Fails("add_issue", rowsInto("APP", rig.put(downloads, "summary", "a")), "another space")
}

func TestRowsComeFromAnAttachment(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	rig.OK("update_issue", catalogtest.Args{"issues": "APP-4", "files": rig.put(rig.uploads, "件名\t優先度", "添付から\t高")})
	rig.OK("add_issue", rowsInto("APP", rig.URL+"/view/APP-4/rows.csv"))
	if issues := rig.Issues("APP"); issues[len(issues)-1].Summary != "添付から" {
		t.Errorf("the last issue is %+v", issues[len(issues)-1])
	}
}

func TestWhatAWorkbookHidesOrStrikesOutIsNotCreated(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	book := excelize.NewFile()
	for _, name := range []string{"Sheet1", "March"} {
		sure(book.NewSheet(name))
		sure(0, book.SetSheetCol(name, "A1", &[]string{"件名", "a", "b", "c"}))
		sure(0, book.SetSheetCol(name, "B1", &[]string{"カテゴリー", "iOS"}))
	}
	sure(0, book.SetRowVisible("Sheet1", 3, false))
	sure(0, book.SetCellStyle("Sheet1", "A4", "A4", sure(book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}}))))
	sure(0, book.MergeCell("March", "B2", "B4"))
	path := filepath.Join(rig.uploads, "plan.xlsx")
	sure(0, book.SaveAs(path))

	rig.Fails("add_issue", rowsInto("APP", path), "Sheet1, March")
	rig.Fails("add_issue", rowsInto("APP", path+"#Sheet1"), "row 3: The row is hidden", "row 4, column 1", "struck out")
	rig.OK("add_issue", rowsInto("APP", path+"#March"))
	if issues := rig.Issues("APP"); !slices.Equal(issues[len(issues)-1].Categories, []string{"iOS"}) {
		t.Errorf("the merged category was lost: %+v", issues[len(issues)-1])
	}
}

func TestOneEditInALargeWorkbookReadsOneIssue(t *testing.T) {
	rig := startSheets(t, demo.Options{Bulk: 1200})
	path := saveAs(rig.Rig, "bulk.xlsx", catalogtest.Args{"project": "BULK"}).SavedTo
	rig.edit(path, map[string]any{"BULK-700 Summary": "Edited"})
	rig.ResetRequests()
	rig.OK("update_issue", rowsFrom(path))
	if requests := rig.Stats().Requests; requests > 8 || rig.issue("BULK-700").Summary != "Edited" {
		t.Errorf("%d requests: %s", requests, catalogtest.AskedPaths(rig.Rig))
	}
}

func TestAThousandBadCellsAreAllNamedInOneResult(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	lines := []string{"summary,assignee"}
	for i := range 1000 {
		lines = append(lines, fmt.Sprint("Task,Stranger", i))
	}
	rig.Fails("add_issue", rowsInto("APP", rig.put(rig.uploads, lines...)), "row 2, column 2", "-1001, column 2")
}

func TestACustomFieldNamedLikeAStandardOneKeepsItsColumn(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	// The demo cannot rename a custom field, so its list of them is replaced.
	fields := string(sure(rig.As(demo.AdminID).Do("GET", "/projects/APP/customFields")))
	fields = strings.NewReplacer(`"Customer"`, `"状態"`, `"Story points"`, `"番号"`).Replace(fields)
	rig.Inject(demo.Fault{Path: "/projects/*/customFields", Status: 200, Body: fields})
	path, before := rig.export("APP"), rig.Issues("APP")
	rig.edit(path, map[string]any{"APP-3 状態 (custom)": "Closed", "APP-4 番号": 77})
	rig.OK("update_issue", rowsFrom(path))
	rig.wantChanges(before, "APP-3 Customer=Closed", "APP-4 Story points=77")
}

func TestAnEditThatWaitedDoesNotOverwriteALaterOne(t *testing.T) {
	rig := startSheets(t, demo.Options{})
	rig.Allow(settings.Ask)
	path := rig.export("APP")
	rig.edit(path, map[string]any{"APP-3 Summary": "Mine", "APP-4 Summary": "Mine too"})
	approvaltest.Start(t, rig.Home, func() approvaltest.Answer {
		sure(0, rig.As(demo.ColleagueID).Update("APP-3", "summary=Theirs"))
		return approvaltest.Allow
	})
	rig.Call("update_issue", rowsFrom(path))
	if first, second := rig.issue("APP-3").Summary, rig.issue("APP-4").Summary; first != "Theirs" || second != "Mine too" {
		t.Errorf("the summaries are %q and %q", first, second)
	}
}
