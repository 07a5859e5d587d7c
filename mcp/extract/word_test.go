package extract

import (
	"image"
	"testing"
)

const namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"` +
	` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func styledRun(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func paragraph(properties, content string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + content + "</w:p>"
}

func field(instruction, shown string) string {
	return `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>` + instruction + `</w:instrText></w:r>` +
		shown + `<w:r><w:fldChar w:fldCharType="end"/></w:r>`
}

var textBox = `<w:txbxContent>` + paragraph("", run("注意書き")) + `</w:txbxContent>`

var wordBody = `<w:document` + namespaces + `><w:body>` +
	paragraph(`<w:pStyle w:val="1"/>`, run("概要")) +
	paragraph("", run("上限は")+styledRun("<w:strike/>", "1")+styledRun("<w:dstrike/>", "0")+styledRun(`<w:strike w:val="0"/>`, "50件")+
		`<w:r><w:footnoteReference w:id="7"/></w:r><w:r><w:commentReference w:id="0"/></w:r>`) +
	paragraph("", run("期限は")+`<w:del w:author="佐藤"><w:r><w:delText>3</w:delText></w:r></w:del><w:ins w:author="佐藤">`+run("5")+`</w:ins>`+run("日")) +
	paragraph("", `<w:r><w:ruby><w:rt>`+run("しよう")+`</w:rt><w:rubyBase>`+run("仕様")+`</w:rubyBase></w:ruby></w:r>`+
		field(`EQ \* jc2 \o\ad(\s\up 9(へんこう),変更)`, "")) +
	paragraph(`<w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>`, run("10")+styledRun(`<w:vertAlign w:val="superscript"/>`, "3")) +
	paragraph(`<w:pStyle w:val="1"/>`, run("詳細")+styledRun("<w:vanish/>", "社内用")) +
	`<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>` + paragraph("", run("a|b")) + paragraph("", run("c")) + `</w:tc>` +
	`<w:tc>` + paragraph("", run("d")) + `</w:tc></w:tr></w:tbl>` +
	`<w:sdt><w:sdtContent>` + paragraph("", `<w:hyperlink r:id="site">`+run("手順")+`</w:hyperlink>`+field(" PAGE ", run(" 2"))) + `</w:sdtContent></w:sdt>` +
	paragraph("", `<w:r><mc:AlternateContent><mc:Choice><w:drawing>`+textBox+`</w:drawing></mc:Choice>`+
		`<mc:Fallback><w:pict>`+textBox+`</w:pict></mc:Fallback></mc:AlternateContent></w:r>`) +
	paragraph("", `<w:r><w:drawing><pic:pic><a:blip r:embed="shot"/></pic:pic></w:drawing><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>`+
		`<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>`) +
	`</w:body></w:document>`

var wordParts = []string{
	"_rels/.rels", links("main officeDocument word/document.xml"),
	"word/document.xml", wordBody,
	"word/_rels/document.xml.rels", links("s styles styles.xml", "n numbering numbering.xml", "c comments comments.xml",
		"f footnotes footnotes.xml", "h header header1.xml", "shot image media/image1.png", "site hyperlink https://example.com/a"),
	"word/styles.xml", `<w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/>` +
		`<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>`,
	"word/numbering.xml", `<w:numbering><w:abstractNum w:abstractNumId="4">` +
		`<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimalFullWidth"/><w:lvlText w:val="第%1章"/></w:lvl>` +
		`<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="aiueoFullWidth"/><w:lvlText w:val="(%2)"/></w:lvl>` +
		`</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="4"/></w:num></w:numbering>`,
	"word/comments.xml", `<w:comments><w:comment w:id="0" w:author="鈴木">` + paragraph("", run("根拠は？")) + `</w:comment></w:comments>`,
	"word/footnotes.xml", `<w:footnotes><w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="7">` + paragraph("", run("暫定")) + `</w:footnote></w:footnotes>`,
	"word/header1.xml", `<w:hdr>` + paragraph("", run("社外秘")) + `</w:hdr>`,
	"word/media/image1.png", string(blankPNG(30, 20)),
}

func TestWordDocument(t *testing.T) {
	data := zipped(wordParts...)
	wantText(t, data, `
[header: 社外秘]
# 第１章 概要
上限は~~10~~50件[^1][comment by 鈴木: 根拠は？]
期限は[deleted by 佐藤: 3][inserted by 佐藤: 5]日
仕様変更
  (ア) 10^3
# 第２章 詳細[hidden: 社内用]
| a\|b<br>c |  | d |

手順 <https://example.com/a> 2
[text box: 注意書き]
[picture: image1.png]☑(1)/(2)
[^1]: 暫定
`)
	if got := mustRead(t, Request{Entry: "image1.png"}, data); got.Pixels != image.Pt(30, 20) {
		t.Errorf("the picture is %+v", got.Content)
	}
}

func shape(id, role, text string) string {
	return `<p:sp><p:nvSpPr><p:cNvPr id="` + id + `"/><p:nvPr>` + role + `</p:nvPr></p:nvSpPr>` +
		`<p:txBody><a:p><a:r><a:t>` + text + `</a:t></a:r></a:p></p:txBody></p:sp>`
}

func slide(attributes, shapes string) string {
	return `<p:sld` + attributes + `><p:cSld><p:spTree>` + shapes + `</p:spTree></p:cSld></p:sld>`
}

func frame(content string) string {
	return `<p:graphicFrame><a:graphic><a:graphicData>` + content + `</a:graphicData></a:graphic></p:graphicFrame>`
}

var slideParts = []string{
	"_rels/.rels", links("main officeDocument ppt/presentation.xml"),
	"ppt/presentation.xml", `<p:presentation><p:sldIdLst><p:sldId id="256" r:id="b"/><p:sldId id="257" r:id="a"/></p:sldIdLst></p:presentation>`,
	"ppt/_rels/presentation.xml.rels", links("a slide slides/slide1.xml", "b slide slides/slide2.xml"),
	"ppt/slides/slide1.xml", slide(` show="0"`, `<p:pic><a:blip r:embed="shot"/></p:pic>`+frame(`<c:chart r:id="chart"/>`)+
		frame(`<a:tbl><a:tr><a:tc><a:txBody><a:p><a:r><a:rPr strike="sngStrike"/><a:t>旧</a:t></a:r></a:p></a:txBody></a:tc><a:tc/></a:tr></a:tbl>`)),
	"ppt/slides/_rels/slide1.xml.rels", links("shot image ../media/image1.png", "chart chart ../charts/chart1.xml"),
	"ppt/slides/slide2.xml", slide("", `<p:grpSp>`+shape("2", "", "申請")+shape("3", "", "承認")+`</p:grpSp>`+shape("4", `<p:ph type="title"/>`, "流れ")+
		`<p:cxnSp><a:stCxn id="3"/><a:endCxn id="2"/><p:spPr><a:ln><a:headEnd type="triangle"/></a:ln></p:spPr></p:cxnSp>`),
	"ppt/slides/_rels/slide2.xml.rels", links("n notesSlide ../notesSlides/notesSlide1.xml"),
	"ppt/notesSlides/notesSlide1.xml", slide("", shape("2", `<p:ph type="body"/>`, "口頭で補足")+shape("3", `<p:ph type="sldNum"/>`, "1")),
	"ppt/charts/chart1.xml", `<c:chartSpace><c:ser><c:tx><c:v>件数</c:v></c:tx><c:cat><c:pt idx="0"><c:v>1月</c:v></c:pt></c:cat>` +
		`<c:val><c:pt idx="0"><c:v>12</c:v></c:pt></c:val></c:ser></c:chartSpace>`,
	"ppt/media/image1.png", string(blankPNG(30, 20)),
}

func TestSlidesComeInTheOrderShown(t *testing.T) {
	data := zipped(slideParts...)
	wantText(t, data, `
[slide 1]
# 流れ
申請
承認
[arrow: 申請 → 承認]
[notes: 口頭で補足]
[slide 2, hidden]
[picture: image1.png]
[chart: 件数: 1月=12]
| ~~旧~~ |  |
`)
	if got := mustRead(t, Request{Page: 2}, data); len(got.pictures) != 1 || len(got.Sections) != 2 {
		t.Errorf("slide 2 alone is %+v", got.Content)
	}
}
