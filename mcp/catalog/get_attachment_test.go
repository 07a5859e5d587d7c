package catalog_test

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
	runPageCases(t, rig, "get_attachment", []pageCase{
		{args: `{"source":"app-3"}`, has: []string{`"total":7`, `{"name":"auth-server.log","size":2097152}`}},
		{args: `{"source":"$URL/view/APP-3","name":"影響ﾕｰｻﾞｰ.CSV"}`, has: []string{`"encoding":"Shift_JIS"`}, lacks: []string{"\ufffd", `\r`}},
		{args: fmt.Sprintf(`{"source":%d,"name":%q}`, demo.ReviewIssueID, demo.UTF16File), has: []string{`"encoding":"UTF-16LE"`}, lacks: []string{"\ufeff", `\u0000`}},
		{args: `{"source":"APP-3","name":"test-matrix.xlsx"}`, has: []string{`"rows_csv":"`}},
		{args: `{"source":"APP-3","name":"auth-server.log","keyword":"REQUEST=000097"}`, has: []string{`"text":"97: 00:01:36 ERROR`}, lacks: []string{"INFO", `"next"`}},
		{args: `{"source":"APP-3","name":"auth-server.log","keyword":"ERROR|WARN"}`, has: []string{"No line has the literal text"}, lacks: []string{`"text":`}},
		{args: `{"source":"APP-3","name":"test-matrix.xlsx","keyword":"no such cell"}`, has: []string{"No line has the literal text"}},
		{args: `{"source":"APP-3","name":"error-codes.csv"}`, has: codes},
		{args: `{"source":"APP-3","name":"/specs/error-codes.csv"}`, has: codes},
		{args: `{"source":"app","name":"Specs/error-codes.csv"}`, has: codes},
		{args: `{"source":"$URL/file/APP/specs/error-codes.csv"}`, has: codes},
		{args: `{"source":"$URL/file/APP/specs/error-codes.csv","name":"error-codes.csv"}`, has: codes},
		{args: `{"source":"$URL/file/APP/specs/","name":"error-codes.csv"}`, has: codes},
		{args: `{"source":"$URL/file/APP/specs/sign-in%20screen.png"}`, has: []string{`"pixels":"360x640"`}},
		{args: `{"source":"APP"}`, has: []string{`{"name":"/specs","folder":true}`, "/README.txt"}},
		{args: fmt.Sprintf(`{"source":"$URL/alias/file/%d"}`, demo.SecretSharedFileID), has: []string{demo.SecretFile, "2.1%"}},
		{args: fmt.Sprintf(`{"source":%d}`, demo.ReleaseWikiID), has: []string{"two taps"}},
		{args: `{"source":"APP/Development/Release checklist"}`, has: []string{"two taps"}},
		{args: `{"source":"` + demo.DesignDocumentID + `"}`, has: []string{"POST /token"}},
		{args: `{"source":"APP/mobile-app#2"}`, has: []string{"18 passed"}},
		{args: `{"source":"APP/Home"}`, has: []string{`{"total":0,"files":[]}`}},
		{args: `{"source":"APP-3","name":"login.png"}`, fails: true, has: []string{demo.ScreenshotFile}},
		{args: `{"source":"APP-3","keyword":"ERROR"}`, fails: true, has: []string{"name"}},
		{args: `{"source":"APP","name":"README.txt/x"}`, fails: true, has: []string{"not a folder"}},
		{args: `{"source":"$URL/git/APP/mobile-app/blob/main/README.md"}`, fails: true, has: []string{"Use git"}},
		{args: `{"source":"APP/mobile-app#2","encoding":"klingon"}`, fails: true, has: []string{"shift_jis"}},
	})
}

func TestAttachmentsOfOneNameAreToldApart(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	attachToHandbook(t, rig, "notes.txt", []byte("first"))
	attachToHandbook(t, rig, "notes.txt", []byte("second"))
	rig.Fails("get_attachment", pageArgs{"source": demo.HandbookDocumentID, "name": "notes.txt"}, "notes.txt (id ")
	names := catalogtest.Get[pagePart](rig, "get_document", pageArgs{"document": demo.HandbookDocumentID}).Attachments
	catalogtest.Contains(t, rig.OK("get_attachment", pageArgs{"source": demo.HandbookDocumentID, "name": names[1]}), `"text":"second"`)
}

func TestAmbiguousEncodingIsNamed(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	attachToHandbook(t, rig, "people.csv", []byte("name,city\nM\xfcller,Bonn\n"))
	catalogtest.Contains(t, rig.OK("get_attachment", pageArgs{"source": demo.HandbookDocumentID}), "pass encoding")
	catalogtest.Contains(t, rig.OK("get_attachment", pageArgs{"source": demo.HandbookDocumentID, "encoding": "latin1"}), "Müller")
}

func TestLogFileComesWholeFromOneDownload(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	arguments := pageArgs{"source": demo.ReviewIssue, "name": demo.LogFile}
	parts, size := followNext[filePart](t, rig, "get_attachment", arguments), 0
	for _, part := range parts {
		if size += len(part.Text); !strings.HasSuffix(part.Text, "\n") {
			t.Fatal("a part ends inside a line")
		}
	}
	if downloads := strings.Count(askedPaths(rig), "/attachments/"); size != 2<<20 || downloads != 1 {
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
	attachToHandbook(t, rig, "tests.xlsx", data.Bytes())
	got := map[string]string{}
	parts := followNext[filePart](t, rig, "get_attachment", pageArgs{"source": demo.HandbookDocumentID})
	for _, part := range parts {
		for _, sheet := range part.Sheets {
			got[sheet.Name] += sheet.Rows
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || len(parts) < 2 || len(parts[0].Sheets) != 3 {
		t.Errorf("%d parts do not make the workbook, or the first does not name every sheet", len(parts))
	}
	catalogtest.Contains(t, rig.OK("get_attachment", pageArgs{"source": demo.HandbookDocumentID, "keyword": "1234"}), `1234: 1234,\"結果を\n確認する\"`)
}

func TestTallScreenshotComesInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 400, 4000)))
	attachToHandbook(t, rig, "page.png", data.Bytes())
	parts := followNext[filePart](t, rig, "get_attachment", pageArgs{"source": demo.HandbookDocumentID})
	last := rig.Call("get_attachment", pageArgs{"source": demo.HandbookDocumentID, "cursor": parts[len(parts)-2].Next})
	size, err := png.DecodeConfig(bytes.NewReader(last.Image.Data))
	if catalogtest.Contains(t, last.Text, "3 of 3"); err != nil || size.Width != 400 || last.Image.MIMEType != "image/png" {
		t.Errorf("the last part is %+v, %v", size, err)
	}
}

func TestOtherFilesAreSaved(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	for name, data := range map[string]string{`..\..\$(見積).pdf`: "%PDF-1.7\n\x00\x01", "cut.png": "\x89PNG\r\n\x1a\n\x00\x00"} {
		attachToHandbook(t, rig, name, []byte(data))
		path := catalogtest.Get[filePart](rig, "get_attachment", pageArgs{"source": demo.HandbookDocumentID, "name": name}).SavedTo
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
	attachToHandbook(t, rig, "bomb.xlsx", bomb.Bytes())
	rig.Fails("get_attachment", pageArgs{"source": demo.HandbookDocumentID}, "bomb.xlsx", "limit of 200 MB unpacked")

	rig.Inject(demo.Fault{Path: "/issues/*/attachments/*", Kind: demo.Endless})
	rig.Fails("get_attachment", pageArgs{"source": demo.ReviewIssue, "name": demo.LogFile}, "limit of 100 MB")

	rig.Inject(demo.Fault{Path: "/issues/APP-3", Status: http.StatusOK, Body: `{"id":1,"projectId":101,"attachments":[{"id":1,"name":"film.mp4","size":2147483648}]}`})
	rig.ResetRequests()
	if rig.Fails("get_attachment", pageArgs{"source": demo.ReviewIssue}, "2048 MB", "limit of 100 MB"); askedPaths(rig) != "/issues/APP-3" {
		t.Error("a file over the limit was requested")
	}
	if _, err := os.Stat(filepath.Join(rig.Home, "downloads")); err == nil {
		t.Error("something was saved")
	}
}
