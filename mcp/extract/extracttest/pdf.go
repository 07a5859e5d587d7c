// Package extracttest makes files for tests and benchmarks.
package extracttest

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"
)

// Page is a page of a PDF. One with no lines has only a black square, as a scan has no text.
type Page struct {
	Lines      []string
	IsVertical bool
	Comment    string
}

// PDF returns a file whose text is in a Japanese font that is not embedded.
func PDF(pages ...Page) []byte {
	const font = `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-%s/DescendantFonts[<</Type/Font` +
		`/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>` +
		`/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6/FontBBox[0 -200 1000 900]` +
		`/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 700/StemV 80>>>>]>>`
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", fmt.Sprintf(font, "H"), fmt.Sprintf(font, "V")}
	var kids strings.Builder
	for _, page := range pages {
		content := page.content()
		objects = append(objects, fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
		var comment string
		if page.Comment != "" {
			comment = fmt.Sprintf("/Annots[<</Subtype/Text/Rect[0 0 20 20]/T(Sato)/Contents<FEFF%s>>>]", hexText(page.Comment))
		}
		objects = append(objects, fmt.Sprintf(
			"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</H 3 0 R/V 4 0 R>>>>/Contents %d 0 R%s>>",
			len(objects), comment))
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids.String())

	file := bytes.NewBufferString("%PDF-1.4\n")
	table := bytes.NewBufferString(fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1))
	for i, object := range objects {
		fmt.Fprintf(table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, file.Len())
	return file.Bytes()
}

func (p Page) content() string {
	if len(p.Lines) == 0 {
		return "100 100 300 300 re f"
	}
	var content strings.Builder
	for i, line := range p.Lines {
		if p.IsVertical {
			fmt.Fprintf(&content, "BT /V 10 Tf %d 800 Td <%s> Tj ET\n", 550-16*i, hexText(line))
		} else {
			fmt.Fprintf(&content, "BT /H 10 Tf 40 %d Td <%s> Tj ET\n", 800-16*i, hexText(line))
		}
	}
	return content.String()
}

func hexText(text string) string {
	var hex strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&hex, "%04X", unit)
	}
	return hex.String()
}

// Specification returns a PDF of dense pages, each of 45 lines of about 45 characters.
// Line 20 of page n, and no other, has the words 要件番号n番.
func Specification(pages int) []byte {
	all := make([]Page, pages)
	for i := range all {
		for line := 1; line <= 45; line++ {
			words := fmt.Sprintf("%d.%d 利用者がログイン画面で認証に失敗した場合、システムは理由を記録して再入力を求める。", i+1, line)
			if line == 20 {
				words = fmt.Sprintf("要件番号%d番の応答時間は三秒以内とする。", i+1)
			}
			all[i].Lines = append(all[i].Lines, words)
		}
	}
	return PDF(all...)
}
