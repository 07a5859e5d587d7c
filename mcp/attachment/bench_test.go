package attachment_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"testing"

	"github.com/xuri/excelize/v2"

	"backlog-mcp/mcp/attachment"
)

func BenchmarkRead(b *testing.B) {
	run := func(name string, data []byte) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				content, err := attachment.Read(b.Context(), name, data, "")
				if content.Picture != nil {
					_, _, err = content.Picture.Encode(0)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, scale := range []int{1, 10} {
		const line = "2027-01-15 10:00:00 INFO 決済を受け付けました order=000123\r\n"
		run(fmt.Sprintf("text_%dMB", 5*scale), bytes.Repeat([]byte(line), 5*scale<<20/len(line)))
		run(fmt.Sprintf("workbook_%d_cells", 50_000*scale), workbook(func(book *excelize.File) {
			for row := range 10_000 * scale {
				_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", row+1), &[]any{row, fmt.Sprint("項目", row), "OK", 1.5, "備考"})
			}
		}))
	}
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewYCbCr(image.Rect(0, 0, 4032, 3024), image.YCbCrSubsampleRatio420), nil)
	run("photo_12MP", photo.Bytes())
}
