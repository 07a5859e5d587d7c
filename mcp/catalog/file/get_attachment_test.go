package file_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

type filePart struct {
	Text, Next string
	SavedTo    string `json:"saved_to"`
	Sheets     []struct {
		Name string
		Rows string `json:"rows_csv"`
	}
}

func TestGetAttachment(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	codes := []string{`"name":"/specs/error-codes.csv"`, "AUTH-401,Session expired"}
	catalogtest.RunCases(t, rig, "get_attachment", []catalogtest.Case{
		{Args: `{"source":"app-3"}`, Has: []string{`"total":7`, `{"name":"auth-server.log","size":2097152}`}},
		{Args: `{"source":"$URL/view/APP-3","name":"影響ﾕｰｻﾞｰ.CSV"}`, Has: []string{`"encoding":"Shift_JIS"`}, Lacks: []string{"\ufffd", `\r`}},
		{Args: fmt.Sprintf(`{"source":%d,"name":%q}`, demo.ReviewIssueID, demo.UTF16File), Has: []string{`"encoding":"UTF-16LE"`}, Lacks: []string{"\ufeff", `\u0000`}},
		{Args: `{"source":"APP-3","name":"test-matrix.xlsx"}`, Has: []string{`"rows_csv":"`}},
		{Args: `{"source":"APP-3","name":"auth-server.log","keyword":"REQUEST=000097"}`, Has: []string{`"text":"97: 00:01:36 ERROR`}, Lacks: []string{"INFO", `"next"`}},
		{Args: `{"source":"APP-3","name":"auth-server.log","keyword":"ERROR|WARN"}`, Has: []string{"No line has the literal text"}, Lacks: []string{`"text":`}},
		{Args: `{"source":"APP-3","name":"test-matrix.xlsx","keyword":"no such cell"}`, Has: []string{"No line has the literal text"}},
		{Args: `{"source":"APP-3","name":"error-codes.csv"}`, Has: codes},
		{Args: `{"source":"APP-3","name":"/specs/error-codes.csv"}`, Has: codes},
		{Args: `{"source":"app","name":"Specs/error-codes.csv"}`, Has: codes},
		{Args: `{"source":"$URL/file/APP/specs/error-codes.csv"}`, Has: codes},
		{Args: `{"source":"$URL/file/APP/specs/error-codes.csv","name":"error-codes.csv"}`, Has: codes},
		{Args: `{"source":"$URL/file/APP/specs/","name":"error-codes.csv"}`, Has: codes},
		{Args: `{"source":"$URL/file/APP/specs/sign-in%20screen.png"}`, Has: []string{`"pixels":"360x640"`}},
		{Args: `{"source":"APP"}`, Has: []string{`{"name":"/specs","folder":true}`, "/README.txt"}},
		{Args: fmt.Sprintf(`{"source":"$URL/alias/file/%d"}`, demo.SecretSharedFileID), Has: []string{demo.SecretFile, "2.1%"}},
		{Args: fmt.Sprintf(`{"source":%d}`, demo.ReleaseWikiID), Has: []string{"two taps"}},
		{Args: `{"source":"APP/Development/Release checklist"}`, Has: []string{"two taps"}},
		{Args: `{"source":"` + demo.DesignDocumentID + `"}`, Has: []string{"POST /token"}},
		{Args: `{"source":"APP/mobile-app#2"}`, Has: []string{"18 passed"}},
		{Args: `{"source":"APP/Home"}`, Has: []string{`{"total":0,"files":[]}`}},
		{Args: `{"source":"APP-3","name":"login.png"}`, Fails: true, Has: []string{demo.ScreenshotFile}},
		{Args: `{"source":"APP-3","keyword":"ERROR"}`, Fails: true, Has: []string{"name"}},
		{Args: `{"source":"APP","name":"README.txt/x"}`, Fails: true, Has: []string{"not a folder"}},
		{Args: `{"source":"$URL/git/APP/mobile-app/blob/main/README.md"}`, Fails: true, Has: []string{"Use git"}},
		{Args: `{"source":"APP/mobile-app#2","encoding":"klingon"}`, Fails: true, Has: []string{"shift_jis"}},
	})
}

func TestAttachmentsOfOneNameAreToldApart(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.AttachToHandbook(t, rig, "notes.txt", []byte("first"))
	catalogtest.AttachToHandbook(t, rig, "notes.txt", []byte("second"))
	rig.Fails("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "name": "notes.txt"}, "notes.txt (id ")
	names := catalogtest.Get[catalogtest.PagePart](rig, "get_document", catalogtest.Args{"document": demo.HandbookDocumentID}).Attachments
	catalogtest.Contains(t, rig.OK("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "name": names[1]}), `"text":"second"`)
}

func TestAmbiguousEncodingIsNamed(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.AttachToHandbook(t, rig, "people.csv", []byte("name,city\nM\xfcller,Bonn\n"))
	catalogtest.Contains(t, rig.OK("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID}), "pass encoding")
	catalogtest.Contains(t, rig.OK("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "encoding": "latin1"}), "Müller")
}

func TestLogFileComesWholeFromOneDownload(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	arguments := catalogtest.Args{"source": demo.ReviewIssue, "name": demo.LogFile}
	parts, size := catalogtest.FollowNext[filePart](t, rig, "get_attachment", arguments), 0
	for _, part := range parts {
		if size += len(part.Text); !strings.HasSuffix(part.Text, "\n") {
			t.Fatal("a part ends inside a line")
		}
	}
	if downloads := strings.Count(catalogtest.AskedPaths(rig), "/attachments/"); size != 2<<20 || downloads != 1 {
		t.Errorf("got %d bytes from %d downloads", size, downloads)
	}
	arguments["cursor"] = parts[0].Next
	rig.Allow(settings.Hidden, demo.AppProjectID)
	rig.Fails("get_attachment", arguments, "Not found")
}

func TestLargeWorkbookComesWholeInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	book, want := excelize.NewFile(), map[string]string{"Sheet1": ""}
	for _, sheet := range []string{"試験項目", "結果"} {
		_, _ = book.NewSheet(sheet)
		for row := 1; row <= 1500; row++ {
			_ = book.SetSheetRow(sheet, fmt.Sprint("A", row), &[]any{row, sheet + "を\n確認する"})
			want[sheet] += fmt.Sprintf("%d,\"%sを\n確認する\"\n", row, sheet)
		}
	}
	data, _ := book.WriteToBuffer()
	catalogtest.AttachToHandbook(t, rig, "tests.xlsx", data.Bytes())
	got := map[string]string{}
	parts := catalogtest.FollowNext[filePart](t, rig, "get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID})
	for _, part := range parts {
		for _, sheet := range part.Sheets {
			got[sheet.Name] += sheet.Rows
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || len(parts) < 2 || len(parts[0].Sheets) != 3 {
		t.Errorf("%d parts do not make the workbook, or the first does not name every sheet", len(parts))
	}
	catalogtest.Contains(t, rig.OK("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "keyword": "1234"}), `1234: 1234,\"結果を\n確認する\"`)
}

func TestTallScreenshotComesInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 400, 4000)))
	catalogtest.AttachToHandbook(t, rig, "page.png", data.Bytes())
	parts := catalogtest.FollowNext[filePart](t, rig, "get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID})
	last := rig.Call("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "cursor": parts[len(parts)-2].Next})
	size, err := png.DecodeConfig(bytes.NewReader(last.Image.Data))
	if catalogtest.Contains(t, last.Text, "3 of 3"); err != nil || size.Width != 400 || last.Image.MIMEType != "image/png" {
		t.Errorf("the last part is %+v, %v", size, err)
	}
}

func TestOtherFilesAreSaved(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	for name, data := range map[string]string{`..\..\$(見積).pdf`: "%PDF-1.7\n\x00\x01", "cut.png": "\x89PNG\r\n\x1a\n\x00\x00"} {
		catalogtest.AttachToHandbook(t, rig, name, []byte(data))
		path := catalogtest.Get[filePart](rig, "get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID, "name": name}).SavedTo
		if saved, err := os.ReadFile(path); err != nil || string(saved) != data || filepath.Dir(path) != filepath.Join(rig.Home, "downloads") {
			t.Errorf("%s went to %q: %v", name, path, err)
		}
	}
}

func TestOversizedFilesAreRefused(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	sheet, _ := archive.Create("xl/worksheets/sheet1.xml")
	for range 201 {
		_, _ = sheet.Write(make([]byte, 1<<20))
	}
	_ = archive.Close()
	catalogtest.AttachToHandbook(t, rig, "bomb.xlsx", bomb.Bytes())
	rig.Fails("get_attachment", catalogtest.Args{"source": demo.HandbookDocumentID}, "bomb.xlsx", "limit of 200 MB unpacked")

	rig.Inject(demo.Fault{Path: "/issues/*/attachments/*", Kind: demo.Endless})
	rig.Fails("get_attachment", catalogtest.Args{"source": demo.ReviewIssue, "name": demo.LogFile}, "limit of 100 MB")

	rig.Inject(demo.Fault{Path: "/issues/APP-3", Status: http.StatusOK, Body: `{"id":1,"projectId":101,"attachments":[{"id":1,"name":"film.mp4","size":2147483648}]}`})
	rig.ResetRequests()
	if rig.Fails("get_attachment", catalogtest.Args{"source": demo.ReviewIssue}, "2048 MB", "limit of 100 MB"); catalogtest.AskedPaths(rig) != "/issues/APP-3" {
		t.Error("a file over the limit was requested")
	}
	if _, err := os.Stat(filepath.Join(rig.Home, "downloads")); err == nil {
		t.Error("something was saved")
	}
}
