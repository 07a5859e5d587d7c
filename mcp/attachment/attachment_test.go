package attachment_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/image/bmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"backlog-mcp/mcp/attachment"
)

func read(t *testing.T, name string, data []byte) attachment.Content {
	t.Helper()
	content, err := attachment.Read(t.Context(), name, data, "")
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return content
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	prose := "これは日本語の文章です。よろしくお願いします。\n"
	check := func(text string, savedAs encoding.Encoding) {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			data, _ := savedAs.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
			if got := read(t, "file", data).Text; got == nil || got.Body != text {
				t.Errorf("%.60q as %v came back as %.80v", text, savedAs, got)
			}
		}
	}
	for _, text := range []string{
		prose, "名前,金額\n田中,100\n", "id,name\n1,佐藤\n", "ｺｰﾄﾞ,ｶﾅ\n1,ﾀﾅｶ\n", "①髙橋,㈱山﨑,表示\\ソ\n", "BMI,体重\n22,60\n", "a", "<svg>図</svg>\n", `{"a":"値"}`,
		"\x1b[31mERROR\x1b[0m 失敗しました\n", strings.Repeat("the server has started and is ready\n", 500) + "エラー\n",
	} {
		for _, savedAs := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, japanese.ShiftJIS, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			check(text, savedAs)
		}
	}
	check(prose, japanese.EUCJP)
	check(prose+prose+prose, japanese.ISO2022JP)
	check("", unicode.UTF8)
}

func TestOtherEncodingsMustBeNamed(t *testing.T) {
	data := []byte("The caf\xe9 is open, and the r\xe9sum\xe9 is here.\n")
	if _, err := attachment.Read(t.Context(), "a.txt", data, ""); !errors.Is(err, attachment.ErrEncoding) {
		t.Errorf("got %v", err)
	}
	if content, err := attachment.Read(t.Context(), "a.txt", data, "Windows-1252"); err != nil || !strings.Contains(content.Text.Body, "café") {
		t.Errorf("got %v, %v", content.Text, err)
	}
}

func workbook(fill func(*excelize.File)) []byte {
	book := excelize.NewFile()
	fill(book)
	data, _ := book.WriteToBuffer()
	return data.Bytes()
}

func TestWorkbookReadsAsExcelShowsIt(t *testing.T) {
	data := workbook(func(book *excelize.File) {
		day := time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)
		_ = book.SetSheetRow("Sheet1", "B2", &[]any{day, day, 0.25, "007", `a "b", c`, true})
		for cell, format := range map[string]int{"B2": 14, "C2": 31, "D2": 9, "A9": 14} {
			style, _ := book.NewStyle(&excelize.Style{NumFmt: format})
			_ = book.SetCellStyle("Sheet1", cell, cell, style)
		}
		_, _ = book.NewSheet("内部")
		_ = book.SetSheetVisible("内部", false)
	})
	sheets := read(t, "renamed.bin", data).Sheets
	if want := "\n" + `,2027-01-15,2027年1月15日,25%,007,"a ""b"", c",TRUE` + "\n"; len(sheets) != 2 || strings.Join(sheets[0].Rows, "") != want || sheets[0].Hidden || !sheets[1].Hidden {
		t.Errorf("got %+v", sheets)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := attachment.Read(ended, "a.xlsx", data, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled read gave %v", err)
	}
}

func zipped(name, content string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	part, _ := archive.Create(name)
	_, _ = io.WriteString(part, content)
	_ = archive.Close()
	return data.Bytes()
}

func TestSheetThatBreaksOffIsNotShownAsWhole(t *testing.T) {
	data := zipped("xl/worksheets/sheet1.xml", `<worksheet><sheetData><row r="1"></row>`)
	if _, err := attachment.Read(t.Context(), "a.xlsx", data, ""); !errors.Is(err, attachment.ErrDamaged) || !strings.Contains(err.Error(), "sheet1.xml") {
		t.Errorf("got %v", err)
	}
}

func TestSmallFilesThatGrowHugeAreRefused(t *testing.T) {
	var lying bytes.Buffer
	archive := zip.NewWriter(&lying)
	for _, name := range []string{"xl/a.xml", "xl/b.xml"} {
		_, _ = archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 1 << 63})
	}
	_ = archive.Close()
	repeated := workbook(func(book *excelize.File) {
		row := make([]string, 7000)
		for i := range row {
			row[i] = "x"
		}
		_ = book.SetSheetRow("Sheet1", "A1", &row)
		book.SharedStrings.SI[0].T.Val = strings.Repeat("x", 32000)
	})
	vast := binary.LittleEndian.AppendUint32([]byte("GIF89a"), 65535<<16|65535)
	for name, data := range map[string][]byte{
		"sizes.xlsx": lying.Bytes(), "repeated.xlsx": repeated, "vast.gif": append(vast, 0, 0, 0),
		"deep.xlsx": zipped("xl/worksheets/sheet1.xml", strings.Repeat("<a>", 1000)), "styles.xlsx": zipped("xl/styles.xml", strings.Repeat("<xf/>", 1_000_001)),
	} {
		if _, err := attachment.Read(t.Context(), name, data, ""); !errors.Is(err, attachment.ErrTooLarge) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func shown(t *testing.T, data []byte) image.Image {
	t.Helper()
	encoded, mimeType, err := read(t, "picture", data).Picture.Encode(0)
	picture, format, _ := image.Decode(bytes.NewReader(encoded))
	if err != nil || mimeType != "image/"+format || len(encoded) > attachment.MaxImageBytes {
		t.Fatalf("got %d bytes of %s as %s: %v", len(encoded), format, mimeType, err)
	}
	return picture
}

func TestPicturesFitWhatModelsTake(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1200, 1200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	asGIF := func(w io.Writer, picture image.Image) error { return gif.Encode(w, picture, nil) }
	for _, c := range []struct {
		picture image.Image
		encode  func(io.Writer, image.Image) error
		want    image.Point
	}{
		{image.NewGray(image.Rect(0, 0, 3136, 400)), png.Encode, image.Pt(attachment.MaxEdge, 200)},
		{image.NewGray(image.Rect(0, 0, 9000, 1)), png.Encode, image.Pt(attachment.MaxEdge, 1)},
		{image.NewGray(image.Rect(0, 0, 30, 20)), bmp.Encode, image.Pt(30, 20)},
		{image.NewGray(image.Rect(0, 0, 30, 20)), asGIF, image.Pt(30, 20)},
	} {
		var data bytes.Buffer
		_ = c.encode(&data, c.picture)
		if got := shown(t, data.Bytes()).Bounds().Size(); got != c.want {
			t.Errorf("%v became %v, want %v", c.picture.Bounds(), got, c.want)
		}
	}
	var data bytes.Buffer
	_ = bmp.Encode(&data, noise)
	if width := shown(t, data.Bytes()).Bounds().Dx(); width < 800 {
		t.Errorf("a picture that hardly compresses became %d wide", width)
	}
}

func TestPicturesAreUprightAndOnWhite(t *testing.T) {
	var clear, photo bytes.Buffer
	_ = png.Encode(&clear, image.NewNRGBA(image.Rect(0, 0, 2, 2)))
	if got := color.GrayModel.Convert(shown(t, clear.Bytes()).At(0, 0)); got != (color.Gray{Y: 255}) {
		t.Errorf("a transparent pixel became %v", got)
	}
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil)
	const turnedRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	if got := shown(t, append([]byte("\xff\xd8"+turnedRight), photo.Bytes()[2:]...)).Bounds().Size(); got != image.Pt(20, 40) {
		t.Errorf("a phone's upright photo is %v", got)
	}
}
