package extract

import (
	"bytes"
	"image"
	"testing"
)

func TestPublicSamplesYieldTheirWords(t *testing.T) {
	for name, wanted := range map[string][]string{
		"sample-shape-connector.xlsx": {"J13 [shape: 非機能要件]", "[arrow: ヒアリング → 非機能要件]"},
		"SimpleWithComments.xlsx":     {"second cell"},
		"testEXCEL_1img.xlsx":         {"A12 [picture: image1.png"},
		"FormatKM.xlsx":               {"\n102,102,", "\n1021.02,1K,"},
		"japanese.eml":                {"Subject: まみむめも", "かきくえこ"},
		"test_outlook_msg.msg":        {"This is the body of the test email message"},
		"testWORD_various.docx":       {"ゾルゲと尾崎、淡々と最期", "Here is a text box", "This is a footnote."},
		"testPPT_various.pptx":        {"ゾルゲと尾崎、淡々と最期", "Row 2 Col 3"},
		"noembed-sjis.pdf":            {"あいうえお"},
		"testPDFVarious.pdf":          {"ゾルゲと尾崎", "Number bullet 3"},
		"testEXCEL.xls":               {"Numbers and their Squares", ",15,225"},
	} {
		wantAll(t, mustRead(t, Request{Name: name}, publicSample(t, name)).text, wanted...)
	}
}

func TestPublicSamplesYieldTheirPictures(t *testing.T) {
	fax := publicSample(t, "g4-multi.tiff")
	first, last := mustRead(t, Request{}, fax), mustRead(t, Request{Page: 3}, fax)
	if first.Pages != 3 || last.Page != 3 || bytes.Equal(first.pictures[0], last.pictures[0]) {
		t.Errorf("the fax gave %+v and %+v", first.Content, last.Content)
	}
	for name, want := range map[string]image.Point{"g4_orientation_6.tif": {590, 88}, "iss634.webp": {245, 245}} {
		if got := sizeOf(t, mustRead(t, Request{}, publicSample(t, name)).pictures[0]); got != want {
			t.Errorf("%s is %v", name, got)
		}
	}
	sizeOf(t, mustRead(t, Request{Entry: "image1.png"}, publicSample(t, "testEXCEL_1img.xlsx")).pictures[0])
}
