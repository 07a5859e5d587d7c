package extract

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

func makeWorkbook(fill func(*excelize.File), options ...excelize.Options) []byte {
	book := excelize.NewFile()
	fill(book)
	var data strings.Builder
	_ = book.Write(&data, options...)
	return []byte(data.String())
}

func setStyle(book *excelize.File, cell string, style excelize.Style) {
	id, _ := book.NewStyle(&style)
	_ = book.SetCellStyle("Sheet1", cell, cell, id)
}

func designWorkbook() []byte {
	const sheet = "Sheet1"
	struck := &excelize.Font{Strike: true}
	return makeWorkbook(func(book *excelize.File) {
		_ = book.SetCellRichText(sheet, "A1", []excelize.RichTextRun{{Text: "上限は"}, {Text: "10", Font: struck}, {Text: "50件"}})
		_ = book.SetSheetRow(sheet, "B1", &[]any{"廃止", 4901234567894, true, `a "b", c`})
		setStyle(book, "B1", excelize.Style{Font: struck})
		setStyle(book, "C1", excelize.Style{Font: &excelize.Font{Bold: true}})
		_ = book.SetSheetRow(sheet, "B3", &[]any{time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC), 0.25, "007"})
		setStyle(book, "B3", excelize.Style{NumFmt: 14})
		setStyle(book, "C3", excelize.Style{NumFmt: 9})
		_ = book.SetCellValue(sheet, "A4", "旧仕様")
		_ = book.SetRowVisible(sheet, 4, false)
		_ = book.SetColVisible(sheet, "D", false)
		_ = book.MergeCell(sheet, "A1", "A2")
		_ = book.SetCellHyperLink(sheet, "B1", "https://example.com/a", "External")
		_ = book.AddComment(sheet, excelize.Comment{Cell: "C3", Author: "佐藤", Text: "概算"})
		_ = book.AddShape(sheet, &excelize.Shape{Cell: "B6", Type: "flowChartDecision", Paragraph: []excelize.RichTextRun{{Text: "在庫あり？"}}})
		_ = book.AddPictureFromBytes(sheet, "B9", &excelize.Picture{Extension: ".png", File: blankPNG(30, 20), Format: &excelize.GraphicOptions{}})
		_ = book.AddFormControl(sheet, excelize.FormControl{Cell: "E6", Type: excelize.FormControlCheckBox, Text: "承認済み", Checked: true})
		_, _ = book.NewSheet("内部")
		_ = book.SetCellValue("内部", "A1", "メモ")
		_ = book.SetSheetVisible("内部", false)
	})
}

func TestWorkbookHasAllThatAPersonSees(t *testing.T) {
	got := wantText(t, designWorkbook(), `
[Sheet1]
上限は~~10~~50件,~~廃止~~,4901234567894,TRUE,"a ""b"", c"

,2027-01-15,25%,007
[hidden row] 旧仕様
A1 [merged to A2]
B1 [link: https://example.com/a]
C3 [note by 佐藤: 概算]
B6 [decision: 在庫あり？]
E6 ☑ 承認済み
B9 [picture: image1.png]
[内部]
メモ
`)
	if got.Sections[0].HiddenColumns != "D" || got.Sections[0].Hidden || !got.Sections[2].Hidden {
		t.Errorf("got %+v", got.Sections)
	}
	if one := mustRead(t, Request{Entry: "内部"}, designWorkbook()); one.text != "[内部]\nメモ\n" {
		t.Errorf("one sheet is %q", one.text)
	}
}

func TestCellsHaveTheirPlainValues(t *testing.T) {
	sheets, err := testDecoder.Sheets(t.Context(), "a.xlsx", designWorkbook(), "")
	if err != nil || len(sheets) != 2 || !sheets[1].Hidden || !sheets[0].Rows[0].Cells[0].Struck {
		t.Fatalf("got %+v, %v", sheets, err)
	}
	want := []Row{
		{Number: 3, Cells: []Cell{
			{Column: 2, Kind: DateCell, Text: "2027-01-15", Value: "2027-01-15"},
			{Column: 3, Kind: NumberCell, Text: "25%", Value: "0.25"},
			{Column: 4, Text: "007", Value: "007"},
		}},
		{Number: 4, Hidden: true, Cells: textCells("旧仕様")},
	}
	if diff := cmp.Diff(want, sheets[0].Rows[1:]) + cmp.Diff([]Merge{{1, 1, 2, 1}}, sheets[0].Merges); diff != "" {
		t.Error(diff)
	}
}

func TestNumbersShowAsInExcel(t *testing.T) {
	const day = 46402
	for _, test := range []struct {
		format      string
		number      float64
		text, value string
	}{
		{`[=1]"○";[=0]"×"`, 1, "○", "1"},
		{`[=1]"○";[=0]"×"`, 0, "×", "0"},
		{`[=1]"○";[=0]"×"`, 2, "2", "2"},
		{`[Red][<0]"▲"0;0`, -3, "▲3", "-3"},
		{`[>999999]#,,"M";[>999]#,"K";#`, 1021.02, "1K", "1021.02"},
		{`#,##0;"▲"#,##0;"-"`, -1234, "▲1,234", "-1234"},
		{`#,##0;"▲"#,##0;"-"`, 0, "-", "0"},
		{`#,##0;[Red]#,##0`, -1234, "-1,234", "-1234"},
		{`#,##0_);[Red]\(#,##0\)`, -1234, "(1,234)", "-1234"},
		{`#,##0;\-#,##0`, -12, "-12", "-12"},
		{`"¥"#,##0`, -1234, "-¥1,234", "-1234"},
		{`_ * #,##0_ ;_ * \-#,##0_ ;_ * "-"_ ;_ @_ `, 1234, "1,234", "1234"},
		{`General"人日"`, 1.5, "1.5人日", "1.5"},
		{`General`, 0.1 + 0.2, "0.3", "0.3"},
		{`General`, -4901234567894, "-4901234567894", "-4901234567894"},
		{`@`, 12, "12", "12"},
		{`0.00`, 1.005, "1.01", "1.005"},
		{`#,##0.00`, -1024.995, "-1,025.00", "-1024.995"},
		{`0.000`, 1.005, "1.005", "1.005"},
		{`0%`, 0.145, "15%", "0.145"},
		{`000-0000`, 600001, "060-0001", "600001"},
		{`0.0"h"`, 2, "2.0h", "2"},
		{`[h]:mm`, 1.5, "36:00", "1.5"},
		{`h:mm`, 0.5, "12:00", "12:00:00"},
		{`yyyy/m/d h:mm`, day + 0.395833333333, "2027/1/15 9:30", "2027-01-15T09:30:00"},
		{`m"月"d"日"\(aaa\)`, day, "1月15日(金)", "2027-01-15"},
		{`m/d(aaa)`, day, "1/15(金)", "2027-01-15"},
		{`[$-411]ggge"年"m"月"d"日";@`, day, "令和9年1月15日", "2027-01-15"},
		{`[$-ja-JP]ggge"年"m"月"d"日"`, day, "令和9年1月15日", "2027-01-15"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, day, "Friday, January 15, 2027", "2027-01-15"},
		{`yyyy/mm/dd`, -1, "-1", "-1"},
	} {
		formats := newNumberFormats()
		formats.codes[164] = test.format
		if got := formats.byID(164).cell(test.number); got.Text != test.text || got.Value != test.value {
			t.Errorf("%v as %s is %q, value %q", test.number, test.format, got.Text, got.Value)
		}
	}
}

func workbookParts(sheet, texts string) []string {
	return []string{
		"_rels/.rels", links("main officeDocument xl/workbook.xml"),
		"xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="s"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", links("s worksheet /xl/worksheets/Sheet1.xml", "t sharedStrings sharedStrings.xml"),
		"xl/worksheets/Sheet1.xml", sheet,
		"xl/sharedStrings.xml", "<sst>" + texts + "</sst>",
	}
}

var plainWorkbook = workbookParts(`<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_
b_x005F_x000D_</t></is></c><c><f>A1+1</f><v/></c><c t="str"><f>""</f><v></v></c><c t="e"><v>#N/A</v></c></row></sheetData></worksheet>`,
	`<si><t>課題</t><rPh sb="0" eb="2"><t>カダイ</t></rPh></si>`)

func TestCellsAsOtherProgramsWriteThem(t *testing.T) {
	wantText(t, zipped(plainWorkbook...), "[S]\n課題,\"a\nb_x000D_\",=A1+1,,#N/A\n")
}

func TestUnreadFilesNameTheirCause(t *testing.T) {
	locked := makeWorkbook(func(*excelize.File) {}, excelize.Options{Password: "secret"})
	for want, data := range map[string][]byte{
		"password":   locked,
		".xlsb":      zipped("_rels/.rels", links("main officeDocument xl/workbook.bin"), "xl/workbook.bin", "\x83\x01"),
		"sheet1.xml": zipped(workbookParts(`<worksheet><sheetData><row r="1"></row>`, "")...),
		"lacks":      zipped(workbookParts(`<worksheet><sheetData><row><c t="s"><v>9</v></c></row></sheetData></worksheet>`, "")...),
		"HEIC":       []byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"),
		"damaged":    []byte("%PDF-1.7\n\x00\x01"),
	} {
		got, err := tryRead(t, Request{}, data)
		if err != nil || len(got.Sections) > 0 || !strings.Contains(got.Unread, want) {
			t.Errorf("want %q, got %+v, %v", want, got.Content, err)
		}
	}
}

func TestSmallFilesThatGrowHugeAreRefused(t *testing.T) {
	row := "<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 7000) + "</row>"
	for name, data := range map[string][]byte{
		"one long text in many cells": zipped(workbookParts("<worksheet><sheetData>"+row+"</sheetData></worksheet>",
			"<si><t>"+strings.Repeat("x", 32000)+"</t></si>")...),
		"deep XML":     zipped(workbookParts(strings.Repeat("<a>", 1000), "")...),
		"vast picture": []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
	} {
		_, err := tryRead(t, Request{}, data)
		wantAll(t, fmt.Sprint(name, ": ", err), "is over the limit")
	}
}

func TestColoursAreNamedWithTheirCells(t *testing.T) {
	data := makeWorkbook(func(book *excelize.File) {
		for _, cell := range []string{"B2", "C2", "B3", "C3", "E3"} {
			setStyle(book, cell, excelize.Style{Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"D9D9D9"}}})
		}
		_ = book.SetSheetRow("Sheet1", "A1", &[]string{"変更", "通常", "補足"})
		setStyle(book, "A1", excelize.Style{Font: &excelize.Font{Color: "FF0000"}})
		setStyle(book, "A2", excelize.Style{Font: &excelize.Font{Color: "FF0000"}})
		setStyle(book, "C1", excelize.Style{Font: &excelize.Font{ColorTheme: new(0), ColorTint: -0.5}})
	})
	wantText(t, data, "[Sheet1]\n変更,通常,補足\n[grey fill: B2:C3, E3]\n[grey text: C1]\n[red text: A1]\n")
}
