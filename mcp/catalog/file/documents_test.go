package file_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/extract/extracttest"
	"backlog-mcp/settings"
)

// onHandbook returns the arguments for a file on the handbook document, and any more names and values.
func onHandbook(name string, more ...any) catalogtest.Args {
	arguments := catalogtest.Args{"source": demo.HandbookDocumentID, "name": name}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func wholeText(t *testing.T, rig *catalogtest.Rig, arguments catalogtest.Args) (text string, parts int) {
	t.Helper()
	all := catalogtest.FollowNext[filePart](t, rig, "get_attachment", arguments)
	for _, part := range all {
		text += part.Text
	}
	return text, len(all)
}

func downloads(rig *catalogtest.Rig) int {
	return strings.Count(catalogtest.AskedPaths(rig), "/attachments/")
}

func zipOf(files map[string][]byte) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range files {
		part, _ := archive.Create(name)
		_, _ = part.Write(content)
	}
	_ = archive.Close()
	return data.Bytes()
}

// One rig serves all, since each new home compiles the PDF engine.
func TestPDF(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.AttachToHandbook(t, rig, "spec.pdf", extracttest.Specification(30))
	catalogtest.AttachToHandbook(t, rig, "scan.pdf", extracttest.PDF(extracttest.Page{}, extracttest.Page{}))
	wrapped := extracttest.PDF(extracttest.Page{Lines: []string{"前置き", "この機能は二段階", "認証を求める。", "後書き"}})
	catalogtest.AttachToHandbook(t, rig, "docs.zip", zipOf(map[string][]byte{"設計/a.pdf": wrapped, "b.bin": {0, 1}}))

	text, parts := wholeText(t, rig, onHandbook("spec.pdf"))
	if strings.Count(text, "\n")-strings.Count(text, ", continued]") != 30*46 || parts < 3 {
		t.Errorf("%d parts have %d lines", parts, strings.Count(text, "\n"))
	}
	catalogtest.Contains(t, rig.OK("get_attachment", onHandbook("spec.pdf", "keyword", "要件番号２９番", "page", 1)),
		`"pages":30`, `"text":"[page 29]\n要件番号29番の応答時間は三秒以内とする。\n"`)
	page := rig.Call("get_attachment", onHandbook("spec.pdf", "page", 7))
	if page.Image == nil || !strings.Contains(page.Text, `"page":7`) || strings.Contains(page.Text, `"next"`) {
		t.Errorf("page 7 is %.300s", page.Text)
	}
	rig.Fails("get_attachment", onHandbook("spec.pdf", "page", 31), "spec.pdf has no page 31", "30")
	if downloads(rig) != 1 {
		t.Errorf("it was downloaded %d times", downloads(rig))
	}

	scan := catalogtest.FollowNext[filePart](t, rig, "get_attachment", onHandbook("scan.pdf"))
	second := rig.Call("get_attachment", onHandbook("scan.pdf", "cursor", scan[0].Next))
	if len(scan) != 2 || second.Image == nil || !strings.Contains(second.Text, `"page":2`) {
		t.Errorf("a scan of two pages came in %d parts, the second %s", len(scan), second.Text)
	}

	catalogtest.Contains(t, rig.OK("get_attachment", onHandbook("docs.zip", "keyword", "二段階認証")),
		`"text":"[設計/a.pdf, page 1]\nこの機能は二段階\n認証を求める。\n"`, "Not searched inside: b.bin")
}

func TestSaveKeepsTheOriginal(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	archive := zipOf(map[string][]byte{"../notes.txt": []byte("a\r\nb"), "tool.bin": {0, 1}})
	catalogtest.AttachToHandbook(t, rig, "a.zip", archive)
	catalogtest.AttachToHandbook(t, rig, "vast.gif", []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"))
	for want, arguments := range map[string]catalogtest.Args{
		string(archive):                      onHandbook("a.zip", "save", true),
		"a\r\nb":                             onHandbook("a.zip", "save", true, "entry", "notes.txt"),
		"\x00\x01":                           onHandbook("a.zip", "entry", "tool.bin"),
		"GIF89a\xff\xff\xff\xff\x00\x00\x00": onHandbook("vast.gif", "save", true),
	} {
		path := catalogtest.Get[filePart](rig, "get_attachment", arguments).SavedTo
		if saved, err := os.ReadFile(path); err != nil || string(saved) != want || !strings.HasPrefix(path, rig.Home+"/downloads/") {
			t.Errorf("%v saved %q to %s: %v", arguments, saved, path, err)
		}
	}
}

func TestPlaceholdersChangeNothing(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.AttachToHandbook(t, rig, "a.txt", []byte("one\ntwo\n"))
	want := rig.OK("get_attachment", onHandbook("a.txt"))
	for _, filler := range []string{"", "null", " "} {
		arguments := onHandbook("a.txt", "page", 0, "save", false, "entry", filler, "keyword", filler, "encoding", filler, "cursor", filler)
		if got := rig.OK("get_attachment", arguments); got != want {
			t.Errorf("%q gave %s", filler, got)
		}
	}
}

func TestParallelCallsShareOneDownload(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	var calls sync.WaitGroup
	for i := 1; i <= 6; i++ {
		calls.Go(func() {
			keyword := fmt.Sprintf("request=%06d", i)
			got := rig.Call("get_attachment", catalogtest.Args{"source": demo.ReviewIssue, "name": demo.LogFile, "keyword": keyword})
			catalogtest.Contains(t, got.Text, fmt.Sprintf(`"text":"%d: `, i))
		})
	}
	calls.Wait()
	if downloads(rig) != 1 {
		t.Errorf("it was downloaded %d times", downloads(rig))
	}
}

func TestCursorOutlivesTheKeptCopy(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.AttachToHandbook(t, rig, "long.txt", []byte(strings.Repeat("ある一行\n", 10_000)))
	rest := onHandbook("long.txt", "cursor", catalogtest.Get[filePart](rig, "get_attachment", onHandbook("long.txt")).Next)
	want := rig.OK("get_attachment", rest)
	for i := range 9 {
		catalogtest.AttachToHandbook(t, rig, fmt.Sprint(i, ".txt"), []byte("x"))
		rig.OK("get_attachment", onHandbook(fmt.Sprint(i, ".txt")))
	}
	rig.ResetRequests()
	if got := rig.OK("get_attachment", rest); got != want || downloads(rig) != 1 {
		t.Errorf("after %d downloads it gave %.200s", downloads(rig), got)
	}
}

func TestKeywordFindsEveryLineOnceAcrossParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	random := rand.New(rand.NewPCG(3, 4))
	var file, want strings.Builder
	for number := 1; number <= 4000; number++ {
		line := strings.Repeat([]string{"あ", "x ", `"`}[random.IntN(3)], random.IntN(60))
		if random.IntN(2) == 0 {
			line += []string{"Timeout", "ＴＩＭＥ ＯＵＴ"}[random.IntN(2)]
			fmt.Fprintf(&want, "%d: %s\n", number, line)
		}
		file.WriteString(line + "\r\n")
	}
	catalogtest.AttachToHandbook(t, rig, "a.log", []byte(file.String()))
	if got, parts := wholeText(t, rig, onHandbook("a.log", "keyword", "timeout")); got != want.String() || parts < 3 {
		t.Errorf("%d parts have %d bytes, not %d", parts, len(got), want.Len())
	}
}

func TestKeywordIsFoundAnywhereInAVeryLongLine(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	for _, before := range []int{0, 999, 1000, 50_000} {
		name := fmt.Sprint(before, ".json")
		catalogtest.AttachToHandbook(t, rig, name, []byte("\n"+strings.Repeat("あ", before)+"障害"+strings.Repeat("い", 50_000)))
		if got, parts := wholeText(t, rig, onHandbook(name, "keyword", "障害")); strings.Count(got, "障害") != 1 || got[:3] != "2: " || parts != 1 {
			t.Errorf("after %d letters it gave %.100s", before, got)
		}
	}
	// Each of these costs six characters of a result.
	catalogtest.AttachToHandbook(t, rig, "codes.txt", []byte(strings.Repeat("\x1bk", 20_000)))
	if got, _ := wholeText(t, rig, onHandbook("codes.txt", "keyword", "k\x1bk")); strings.Count(got, "k") < 20_000 {
		t.Errorf("it gave %d bytes", len(got))
	}
}

func TestShapesAreListedAndSearched(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	book := excelize.NewFile()
	_ = book.AddShape("Sheet1", &excelize.Shape{Cell: "C4", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "非機能要件"}}})
	data, _ := book.WriteToBuffer()
	catalogtest.AttachToHandbook(t, rig, "flow.xlsx", data.Bytes())
	for _, keyword := range []string{"", "非機能"} {
		catalogtest.Contains(t, rig.OK("get_attachment", onHandbook("flow.xlsx", "keyword", keyword)), `"objects":"C4 [shape: 非機能要件]\n"`)
	}
}

func TestLinksToOneAttachment(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	listed := catalogtest.ActAs(t, rig, demo.APIKey, "GET", "/issues/APP-3/attachments")
	file := catalogtest.DecodeAs[[]struct {
		ID   int64
		Name string
	}](t, listed)[1]
	var cases []catalogtest.Case
	for _, path := range []string{
		"/view/APP-3/" + file.Name, fmt.Sprint("/api/v2/issues/APP-3/attachments/", file.ID),
		fmt.Sprintf("/downloadAttachment/%d/%s", file.ID, file.Name), fmt.Sprint("/ViewAttachment.action?attachmentId=", file.ID),
	} {
		cases = append(cases, catalogtest.Case{Args: `{"source":"$URL` + path + `"}`, Has: []string{`{"name":"` + file.Name}})
	}
	catalogtest.RunCases(t, rig, "get_attachment", cases)

	rig.Allow(settings.Hidden, demo.AppProjectID)
	for i := range cases {
		cases[i] = catalogtest.Case{Args: cases[i].Args, Fails: true, Lacks: []string{`"size"`}}
	}
	catalogtest.RunCases(t, rig, "get_attachment", cases)
}
