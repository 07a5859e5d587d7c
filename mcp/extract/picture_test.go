package extract

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/bmp"
)

func TestPicturesFitWhatModelsTake(t *testing.T) {
	asGIF := func(w io.Writer, picture image.Image) error { return gif.Encode(w, picture, nil) }
	for _, test := range []struct {
		size   image.Point
		encode func(io.Writer, image.Image) error
		want   image.Point
	}{
		{image.Pt(3136, 400), png.Encode, image.Pt(MaxEdge, 200)},
		{image.Pt(9000, 1), png.Encode, image.Pt(MaxEdge, 1)},
		{image.Pt(30, 20), bmp.Encode, image.Pt(30, 20)},
		{image.Pt(30, 20), asGIF, image.Pt(30, 20)},
	} {
		var data bytes.Buffer
		_ = test.encode(&data, image.NewGray(image.Rectangle{Max: test.size}))
		if got := sizeOf(t, mustRead(t, Request{}, data.Bytes()).pictures[0]); got != test.want {
			t.Errorf("%v became %v, want %v", test.size, got, test.want)
		}
	}
	noise := image.NewGray(image.Rect(0, 0, 1200, 1200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var data bytes.Buffer
	_ = bmp.Encode(&data, noise)
	if width := sizeOf(t, mustRead(t, Request{}, data.Bytes()).pictures[0]).X; width < 800 {
		t.Errorf("a picture that hardly compresses became %d wide", width)
	}
}

func TestPicturesAreUprightAndOnWhite(t *testing.T) {
	var clear, photo bytes.Buffer
	_ = png.Encode(&clear, image.NewNRGBA(image.Rect(0, 0, 2, 2)))
	shown, _ := png.Decode(bytes.NewReader(mustRead(t, Request{}, clear.Bytes()).pictures[0]))
	if got := color.GrayModel.Convert(shown.At(0, 0)); got != (color.Gray{Y: 255}) {
		t.Errorf("a transparent pixel became %v", got)
	}
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil)
	const turnedRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	upright := append([]byte("\xff\xd8"+turnedRight), photo.Bytes()[2:]...)
	if got := sizeOf(t, mustRead(t, Request{}, upright).pictures[0]); got != image.Pt(20, 40) {
		t.Errorf("a phone's upright photo is %v", got)
	}
}

// tiffOfWidths makes a grey TIFF with a page of each width, one pixel high.
func tiffOfWidths(widths ...uint32) []byte {
	const pixelsAt, pixelBytes, long = 8, 64, 4
	order := binary.LittleEndian
	data := append(order.AppendUint32([]byte("II*\x00"), pixelsAt+pixelBytes), make([]byte, pixelBytes)...)
	for i, width := range widths {
		tags := [][2]uint32{{256, width}, {257, 1}, {258, 8}, {262, 1}, {273, pixelsAt}, {279, width}}
		data = order.AppendUint16(data, uint16(len(tags)))
		for _, tag := range tags {
			data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, long<<16|tag[0]), 1), tag[1])
		}
		next := uint32(len(data) + 4)
		if i == len(widths)-1 {
			next = 0
		}
		data = order.AppendUint32(data, next)
	}
	return data
}

func TestEachPageOfATIFFCanBeShown(t *testing.T) {
	fax := tiffOfWidths(10, 20, 30)
	for page, width := range []int{10, 10, 20, 30} {
		if got := mustRead(t, Request{Page: page}, fax); got.Pages != 3 || got.Pixels.X != width {
			t.Errorf("page %d gave %+v", page, got.Content)
		}
	}
	_, err := tryRead(t, Request{Page: 4}, fax)
	wantAll(t, fmt.Sprint(err), "its last is 3")
}

func metafileOf(words ...string) []byte {
	data := append([]byte("\x01\x00\x00\x00\x2C\x00\x00\x00"), make([]byte, 32)...)
	data = append(data, " EMF"...)
	for i, word := range words {
		length := uint32(len(wide(word)))
		fixed := [19]uint32{0: 84, 1: 76 + 2*length, 10: uint32(i / 2), 11: length, 12: 76}
		data, _ = binary.Append(data, binary.LittleEndian, fixed)
		data, _ = binary.Append(data, binary.LittleEndian, wide(word))
	}
	return data
}

func TestPastedTableYieldsItsWords(t *testing.T) {
	wantText(t, metafileOf("項目", "上限", "件数", "50"), "項目 上限\n件数 50\n")
}
