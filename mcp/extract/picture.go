package extract

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/kovidgoyal/imaging"
)

const (
	// maxPixels is above what phones' cameras save.
	maxPixels = 64_000_000
	// MaxEdge is the longest side that models take without scaling it themselves.
	MaxEdge = 1568
	// MaxImageBytes stays under a client's limit of 1 MB a result, as base64.
	MaxImageBytes = 700 << 10
	// A picture more than tallRatio times as tall as it is wide comes in parts.
	tallRatio    = 3
	maxTallParts = 200
	maxTIFFPages = 10_000
)

func (r *reading) readPicture(data []byte) error {
	if r.job.AsText || r.job.Entry != "" {
		return nil
	}
	if pages := tiffPages(data); len(pages) > 1 {
		if err := r.choosePage(len(pages)); err != nil {
			return err
		}
		r.Page = max(r.Page, 1)
		// The decoder reads only the page that the header points to.
		data = slices.Concat(data[:4], pages[r.Page-1], data[8:])
	}
	return r.addPicture(data)
}

// addPicture adds an image the right way up. Of an animation, it is the first frame.
func (r *reading) addPicture(data []byte) error {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	if float64(size.Width)*float64(size.Height) > maxPixels {
		return tooLarge("%d megapixels", maxPixels/1_000_000)
	}
	var picture image.Image
	if format != "gif" {
		// Left to itself, the library would try an ImageMagick that it finds installed.
		picture, err = imaging.Decode(bytes.NewReader(data),
			imaging.Backends(imaging.GO_IMAGE), imaging.ColorSpace(imaging.NO_CHANGE_OF_COLORSPACE))
	}
	if format == "gif" || err != nil {
		// This stops at the first frame, and does not mind broken camera data.
		picture, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return damaged(err)
	}
	if picture.Bounds().Empty() {
		return damaged(errors.New("it has no pixels"))
	}
	r.Pixels = picture.Bounds().Size()
	return r.addImage(picture)
}

// addImage cuts a picture such as a whole page's screenshot into parts,
// since its text would be unreadable if it were scaled in one piece.
func (r *reading) addImage(picture image.Image) error {
	bounds := picture.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	parts := 1
	if height > tallRatio*width {
		partHeight := max(width, MaxEdge)
		parts = min((height+partHeight-1)/partHeight, maxTallParts)
	}
	for part := range parts {
		shown := picture
		if parts > 1 {
			// Parts overlap, so that a line of text on a cut is whole in one of them.
			const overlap = 24
			area := image.Rect(0, height*part/parts, width, height*(part+1)/parts+overlap)
			shown = imaging.Crop(picture, area.Add(bounds.Min))
		}
		encoded, mimeType, err := encodeImage(shown)
		if err != nil {
			return err
		}
		r.add(Section{Kind: Picture, MIMEType: mimeType}, encoded)
	}
	return nil
}

// encodeImage fits a picture within MaxEdge and MaxImageBytes.
func encodeImage(picture image.Image) (data []byte, mimeType string, err error) {
	_, isPhoto := picture.(*image.YCbCr)
	for edge := MaxEdge; ; edge = edge * 3 / 4 {
		picture = onWhite(fit(picture, edge))
		var encoded bytes.Buffer
		// PNG keeps small text sharp, but is only wasted time on a photo.
		if !isPhoto {
			err := png.Encode(&encoded, picture)
			if err != nil || encoded.Len() <= MaxImageBytes {
				return encoded.Bytes(), "image/png", err
			}
			encoded.Reset()
		}
		err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
		if err != nil || encoded.Len() <= MaxImageBytes {
			return encoded.Bytes(), "image/jpeg", err
		}
	}
}

func fit(picture image.Image, edge int) image.Image {
	size := picture.Bounds().Size()
	switch {
	case max(size.X, size.Y) <= edge:
		return picture
	case size.X > size.Y:
		return imaging.Resize(picture, edge, 0, imaging.CatmullRom)
	}
	return imaging.Resize(picture, 0, edge, imaging.CatmullRom)
}

// onWhite is needed since clients differ in what they put behind a transparent picture.
func onWhite(picture image.Image) image.Image {
	sheet := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect, picture, picture.Bounds().Min, draw.Over)
	return sheet
}

// tiffPages follows a TIFF file's chain of pages, and returns the four bytes that point to each.
func tiffPages(data []byte) [][]byte {
	const headerBytes, tagBytes = 8, 12
	var order binary.ByteOrder
	switch {
	case len(data) < headerBytes:
		return nil
	case bytes.HasPrefix(data, []byte("II*\x00")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("MM\x00*")):
		order = binary.BigEndian
	default:
		return nil
	}
	var pages [][]byte
	seen := map[int]bool{}
	for at := 4; at+4 <= len(data) && len(pages) < maxTIFFPages; {
		pointer := data[at : at+4]
		page := int(order.Uint32(pointer))
		if page < headerBytes || page+2 > len(data) || seen[page] {
			break
		}
		seen[page] = true
		pages = append(pages, pointer)
		at = page + 2 + tagBytes*int(order.Uint16(data[page:]))
	}
	return pages
}
