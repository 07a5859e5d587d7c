package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func encoded(text string, as encoding.Encoding) []byte {
	data, _ := as.NewEncoder().Bytes([]byte(text))
	return data
}

var usualEncodings = []encoding.Encoding{
	unicode.UTF8, unicode.UTF8BOM, japanese.ShiftJIS,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	prose := "これは日本語の文章です。よろしくお願いします。\n"
	check := func(text string, savedAs encoding.Encoding) {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			got, err := decode(task{}, encoded(strings.ReplaceAll(text, "\n", lineEnd), savedAs))
			if err != nil || len(got.bodies) != 1 || string(got.bodies[0]) != text {
				t.Errorf("%.60q as %v came back as %.200v, %v", text, savedAs, got, err)
			}
		}
	}
	for _, text := range []string{
		prose, "名前,金額\n田中,100\n", "id,name\n1,佐藤\n", "ｺｰﾄﾞ,ｶﾅ\n1,ﾀﾅｶ\n", "①髙橋,㈱山﨑,表示\\ソ\n", "BMI,体重\n22,60\n", "a",
		"<svg>図</svg>\n", `{"a":"値"}`, "\x1b[31mERROR\x1b[0m 失敗しました\n", "From: 田中\nSubject: 議事録\n\n本文\n",
		strings.Repeat("the server has started and is ready\n", 5000) + "エラー\n",
	} {
		for _, savedAs := range usualEncodings {
			check(text, savedAs)
		}
	}
	check(prose, japanese.EUCJP)
	check("障害の報告です。\n", japanese.EUCJP)
	check(prose, japanese.ISO2022JP)
	check("", unicode.UTF8)
}

func TestOneStrayLineDoesNotDecideTheEncoding(t *testing.T) {
	log := strings.Repeat("INFO 処理を開始しました\n", 1000)
	got := mustRead(t, Request{}, []byte(log+string(encoded("ERROR 接続に失敗しました\n", japanese.ShiftJIS))+log))
	if got.Encoding != "UTF-8" || strings.Count(got.text, "処理を開始しました") != 2000 {
		t.Errorf("it was read as %s", got.Encoding)
	}
	wantAll(t, fmt.Sprint(got.Notes), "not valid in this encoding")
}

func TestOtherEncodingsMustBeNamed(t *testing.T) {
	data := []byte("The caf\xe9 is open, and the r\xe9sum\xe9 is here.\n")
	_, err := tryRead(t, Request{}, data)
	wantAll(t, fmt.Sprint(err), "Pass its encoding")
	wantAll(t, mustRead(t, Request{Encoding: "Windows-1252"}, data).text, "café")
}

func textCells(values ...string) (cells []Cell) {
	for i, value := range values {
		if value != "" {
			cells = append(cells, Cell{Column: i + 1, Text: value, Value: value})
		}
	}
	return cells
}

func TestSeparatedTextKeepsItsRowNumbers(t *testing.T) {
	want := []Sheet{{Rows: []Row{
		{Number: 1, Cells: textCells("課題の一覧, 1月")},
		{Number: 3, Cells: textCells("件名", "詳細", "予定時間")},
		{Number: 4, Cells: textCells("ログイン; 画面", "一行目\n\n三行目", "1,5")},
		{Number: 6, Cells: textCells(`5" の画面`, "", "2")},
	}}}
	const table = "\"課題の一覧, 1月\"\r\n\r\n件名@詳細@予定時間\r\n\"ログイン; 画面\"@\"一行目\r\n\r\n三行目\"@\"1,5\"\r\n@@\r\n5\" の画面@@2"
	for _, separator := range []string{",", "\t", ";"} {
		for i, savedAs := range usualEncodings {
			text := strings.ReplaceAll(table, "@", separator)
			if i == 1 {
				text = "sep=" + separator + "\r\n" + text
			}
			got, err := testDecoder.Sheets(t.Context(), "a.csv", encoded(text, savedAs), "")
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%q in %v: %v\n%s", separator, savedAs, err, diff)
			}
		}
	}
}

func TestBadTablesAreRefusedWithTheirCause(t *testing.T) {
	for data, want := range map[string]string{
		"a,b\n1,\"open\n2,x\n":          "quote on line 2",
		"a,b\n5\" x,1\n1,\"open\n2,x\n": "quote in row 3",
		"件名\n障害\n対応\n\xff\n":            "line 4",
		string(blankPNG(2, 2)):          "not a workbook",
		string(zipped("a.csv", "a,b")):  "not a workbook",
	} {
		_, err := testDecoder.Sheets(t.Context(), "a.csv", []byte(data), "")
		wantAll(t, fmt.Sprint(err), want)
	}
}
