package extract

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// libreOffice saves the documents in testdata in other formats.
type libreOffice struct {
	t      *testing.T
	folder string
}

func newLibreOffice(t *testing.T) libreOffice {
	for _, program := range []string{"soffice", "pdftotext"} {
		_, err := exec.LookPath(program)
		if err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		if err != nil {
			t.Skipf("%s is not installed; `make test` installs it", program)
		}
	}
	return libreOffice{t: t, folder: t.TempDir()}
}

func (l libreOffice) save(source, format string) (path string, data []byte) {
	l.t.Helper()
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(l.folder) + "/profile"
	output, _ := exec.Command("soffice", profile, "--headless", "--convert-to", format, "--outdir", l.folder, source).CombinedOutput()
	extension, _, _ := strings.Cut(format, ":")
	path = filepath.Join(l.folder, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))+"."+extension)
	data, err := os.ReadFile(path)
	if err != nil {
		l.t.Fatalf("%v: %s", err, output)
	}
	return path, data
}

func (l libreOffice) pdfText(path string) string {
	text, err := exec.Command("pdftotext", path, "-").Output()
	if err != nil {
		l.t.Fatal(err)
	}
	return string(text)
}

// wantWords checks that ours has each of their words, whatever the spacing and our marks.
func wantWords(t *testing.T, ours, theirs string) {
	t.Helper()
	ours = strings.NewReplacer("~~", "", "[^", "", "]", "").Replace(norm.NFKC.String(ours))
	ours = strings.Join(strings.Fields(ours), "")
	words := strings.Fields(norm.NFKC.String(strings.TrimPrefix(theirs, "\uFEFF")))
	if len(words) < 5 {
		t.Fatalf("there is little to compare with: %q", theirs)
	}
	wantAll(t, ours, words...)
}

func TestWriterDocumentsYieldItsWords(t *testing.T) {
	office := newLibreOffice(t)
	const source = "testdata/specification.fodt"
	docxPath, docx := office.save(source, "docx")
	_, exported := office.save(docxPath, "txt:Text (encoded):UTF8")
	got := mustRead(t, Request{}, docx).text
	wantWords(t, got, string(exported))
	wantAll(t, got, "# 認証の基本設計", "~~10~~50件", "[^1]: 暫定の値である。", "[comment by 佐藤: 根拠を確認]", "\n髙橋さんと𠮷田さん",
		"4) パスワード", "| ユーザーID | 128 |", "[text box: 枠の中の注意書き]", "[header: 社外秘 Confidential]")

	pdfPath, pdf := office.save(source, "pdf")
	got = mustRead(t, Request{}, pdf).text
	wantWords(t, got, office.pdfText(pdfPath))
	wantAll(t, got, "\n拝啓、時下ますますご清栄のことと存じます。", "\n作業は深夜に行います。\n")
	wantAll(t, strings.ReplaceAll(got, "\n", ""), "存じます。「サーバー」の移行について、左記のとおりご案内いたします。作業は")
	if page := mustRead(t, Request{Page: 1}, pdf); len(page.pictures) != 1 || page.text != "" {
		t.Errorf("a page with its fonts gave %+v", page.Content)
	}

	_, locked := office.save(source, `pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},`+
		`"DocumentOpenPassword":{"type":"string","value":"secret"}}`)
	unread, err := tryRead(t, Request{}, locked)
	wantAll(t, fmt.Sprint(unread.Unread, err), "password")
}

func TestCalcWorkbooksYieldItsCells(t *testing.T) {
	office := newLibreOffice(t)
	const source = "testdata/estimate.fods"
	_, exported := office.save(source, "csv:Text - txt - csv (StarCalc):44,34,76")
	records, err := csv.NewReader(strings.NewReader(string(exported))).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%q: %v", exported, err)
	}
	for _, format := range []string{"xlsx", "xls"} {
		_, data := office.save(source, format)
		sheets, err := testDecoder.Sheets(t.Context(), "", data, "")
		if err != nil || len(sheets[0].Rows) != 2 {
			t.Fatalf("%s: %+v, %v", format, sheets, err)
		}
		for i, row := range sheets[0].Rows {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, strings.ReplaceAll(cell.Text, "~~", ""))
			}
			if fmt.Sprint(cells) != fmt.Sprint(records[i]) {
				t.Errorf("%s has %q, and Calc shows %q", format, cells, records[i])
			}
		}
		wantAll(t, mustRead(t, Request{}, data).text, "上限は~~10~~50件", "[hidden row] 旧単価", "税抜の金額]", "B3 [shape: 承認へ進む]")
	}
}

func TestImpressSlidesYieldItsWords(t *testing.T) {
	office := newLibreOffice(t)
	pptxPath, pptx := office.save("testdata/proposal.fodp", "pptx")
	pdfPath, _ := office.save(pptxPath, "pdf")
	got := mustRead(t, Request{}, pptx).text
	wantWords(t, got, office.pdfText(pdfPath))
	wantAll(t, got, "値引きは口頭で伝える", "[slide 2]\n| 工程 | 受入試験 |")
}
