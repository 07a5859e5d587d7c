package demo

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"strings"
	"unicode/utf16"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/japanese"
)

const (
	screenshotBytes = 12_000
	logBytes        = 2 << 20
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("demo content: %w", err))
	}
	return value
}

// lazyFile makes its bytes on each download. Lists give the size beforehand.
func lazyFile(name string, size int, content func() []byte) *attachment {
	return &attachment{named: named{Name: name}, Size: size, content: content}
}

func textFile(name, text string) *attachment { return fileOf(name, []byte(text)) }

func shiftJISFile(name, text string) *attachment {
	return fileOf(name, must(japanese.ShiftJIS.NewEncoder().Bytes([]byte(text))))
}

func utf16File(name, text string) *attachment {
	return fileOf(name, must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))))
}

func binaryFile(name string, size int) *attachment {
	return lazyFile(name, size, func() []byte {
		data := make([]byte, size)
		must(rand.NewChaCha8([32]byte{}).Read(data[8:]))
		return data
	})
}

func logFile(name string) *attachment {
	return lazyFile(name, logBytes, func() []byte {
		var log bytes.Buffer
		for n := 0; log.Len() < logBytes; n++ {
			event := "INFO  token refreshed"
			if n%97 == 96 {
				event = "ERROR refresh token already used, revoking the session"
			}
			fmt.Fprintf(&log, "%02d:%02d:%02d %s request=%06d user=%d\n", n/3600, n/60%60, n%60, event, n+1, 5000+n*37%900)
		}
		return append(log.Bytes()[:logBytes-1], '\n')
	})
}

// screenshotFile is padded to a fixed size, which readers of PNG ignore,
// because the compressed size changes with the Go release.
func screenshotFile(name string) *attachment {
	return lazyFile(name, screenshotBytes, func() []byte {
		var data bytes.Buffer
		err := png.Encode(&data, drawSignInScreen())
		return append(must(data.Bytes(), err), make([]byte, max(screenshotBytes-data.Len(), 0))...)
	})
}

func drawSignInScreen() image.Image {
	grey, navy, red := color.Gray{Y: 235}, color.RGBA{R: 32, G: 58, B: 110, A: 255}, color.RGBA{R: 196, G: 48, B: 48, A: 255}
	screen := image.NewPaletted(image.Rect(0, 0, 360, 640), color.Palette{color.White, color.Black, grey, navy, red})
	for _, box := range []struct {
		top       int
		text      string
		fill, ink color.Color
	}{
		{24, "Hoshi - Sign in", navy, color.White},
		{140, "Your session has expired (AUTH-401)", red, color.White},
		{220, "customer@example.com", grey, color.Black},
		{280, "************", grey, color.Black},
		{360, "Sign in again", navy, color.White},
	} {
		draw.Draw(screen, image.Rect(24, box.top, 336, box.top+44), image.NewUniform(box.fill), image.Point{}, draw.Src)
		pen := font.Drawer{Dst: screen, Src: image.NewUniform(box.ink), Face: basicfont.Face7x13, Dot: fixed.P(40, box.top+26)}
		pen.DrawString(box.text)
	}
	return screen
}

func (c *call) getIcon() any { return download{screenshotFile("space.png")} }

// workbookFile writes the five parts of a one-sheet .xlsx, uncompressed. A
// spreadsheet library would cost every start of the program far more.
func workbookFile(name, sheet string, rows [][]string) *attachment {
	const schemas = "http://schemas.openxmlformats.org/"
	const mediaType = "application/vnd.openxmlformats-"
	relationship := func(kind, target string) string {
		return `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="rId1" Type="` +
			schemas + `officeDocument/2006/relationships/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	var cells strings.Builder
	for y, row := range rows {
		fmt.Fprintf(&cells, `<row r="%d">`, y+1)
		for x, text := range row {
			if strings.Trim(text, "0123456789") == "" {
				fmt.Fprintf(&cells, `<c r="%c%d"><v>%s</v></c>`, 'A'+x, y+1, text)
			} else {
				fmt.Fprintf(&cells, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+x, y+1, text)
			}
		}
		cells.WriteString(`</row>`)
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="` + mediaType + `package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType + `officedocument.spreadsheetml.sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + mediaType + `officedocument.spreadsheetml.worksheet+xml"/></Types>`},
		{"_rels/.rels", relationship("officeDocument", "xl/workbook.xml")},
		{"xl/workbook.xml", `<workbook xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + schemas + `officeDocument/2006/relationships">` +
			`<sheets><sheet name="` + sheet + `" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet1.xml")},
		{"xl/worksheets/sheet1.xml", `<worksheet xmlns="` + schemas + `spreadsheetml/2006/main"><sheetData>` + cells.String() + `</sheetData></worksheet>`},
	} {
		w := must(archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Store}))
		must(fmt.Fprint(w, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`, part[1]))
	}
	err := archive.Close()
	return fileOf(name, must(data.Bytes(), err))
}
