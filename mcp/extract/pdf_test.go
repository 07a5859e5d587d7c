package extract

import (
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/mcp/extract/extracttest"
)

var mixedPDF = extracttest.PDF(
	extracttest.Page{Lines: []string{"基本設計書", "上限は50件とする。"}, Comment: "要確認"},
	extracttest.Page{Lines: []string{"吾輩は猫である。", "名前はまだ無い。"}, IsVertical: true},
	extracttest.Page{},
)

func TestPDFComesByPage(t *testing.T) {
	wantText(t, mixedPDF, `
[page 1]
基本設計書
上限は50件とする。
[comment by Sato: 要確認]
[page 2]
吾輩は猫である。
名前はまだ無い。
[page 3]
[no text; page shows it as a picture]
`)
}

func TestPageWithoutItsFontComesWithItsWords(t *testing.T) {
	got := mustRead(t, Request{Page: 1}, mixedPDF)
	if size := sizeOf(t, got.pictures[0]); size.Y != MaxEdge {
		t.Errorf("the page is %v", size)
	}
	wantAll(t, got.text+fmt.Sprint(got.Notes), "基本設計書", "missing from the picture")
}

func TestScanComesAsPictures(t *testing.T) {
	got := mustRead(t, Request{}, extracttest.PDF(extracttest.Page{}, extracttest.Page{}))
	if len(got.pictures) != 1 || got.Page != 1 || got.Pages != 2 || got.text != "" {
		t.Errorf("got %+v", got.Content)
	}
}

func TestPDFInBatchesIsThePDFWhole(t *testing.T) {
	data := extracttest.Specification(7)
	var batches []string
	for request := (Request{Enough: 15_000}); len(batches) == 0 || request.FromPage != 0; {
		got := mustRead(t, request, data)
		batches = append(batches, got.text)
		request.FromPage = got.NextPage
	}
	if len(batches) != 3 || strings.Join(batches, "") != mustRead(t, Request{}, data).text {
		t.Errorf("%d batches do not make the file", len(batches))
	}
}

func TestTypesettingIsUndone(t *testing.T) {
	if got := tidyPDFText("⼀⽉の ﬁle︒①ＡＢ"); got != "一月の file。①ＡＢ" {
		t.Errorf("got %q", got)
	}
}
