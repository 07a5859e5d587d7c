package attachment

import (
	"bytes"
	"image"
	"image/color"
	"strings"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // registers the format
)

const (
	// maxPixels is above what phones' cameras save.
	maxPixels = 64_000_000
	// MaxEdge is the longest side that models take without scaling it themselves.
	MaxEdge = 1568
	// MaxImageBytes stays under a client's limit of 1 MB a result, as base64.
	MaxImageBytes = 700 << 10
	// A picture more than tallRatio times as tall as it is wide comes in parts.
	tallRatio = 3
)

// Picture is a decoded image, the right way up. Of an animation, it is the first frame.
type Picture struct{ image image.Image }

func readPicture(data []byte) (*Picture, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, damaged(err)
	}
	if float64(size.Width)*float64(size.Height) > maxPixels {
		return nil, tooLarge("%d megapixels", maxPixels/1_000_000)
	}
	decoded, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, damaged(err)
	}
	if decoded.Bounds().Empty() {
		return nil, ErrDamaged
	}
	return &Picture{decoded}, nil
}

// Size returns the picture's own width and height.
func (p *Picture) Size() image.Point { return p.image.Bounds().Size() }

// Parts is 1, but for a picture such as a whole page's screenshot, whose text
// would be unreadable if it were scaled in one piece.
func (p *Picture) Parts() int {
	size := p.Size()
	if size.Y <= tallRatio*size.X {
		return 1
	}
	partHeight := max(size.X, MaxEdge)
	return (size.Y + partHeight - 1) / partHeight
}

// Encode returns one part, counted from 0 at the top, within MaxEdge and MaxImageBytes.
func (p *Picture) Encode(part int) (data []byte, mimeType string, err error) {
	shown := p.image
	if parts := p.Parts(); parts > 1 {
		// Parts overlap, so that a line of text on a cut is whole in one of them.
		const overlap = 24
		bounds, height := shown.Bounds(), p.Size().Y
		shown = imaging.Crop(shown, image.Rect(0, height*part/parts, bounds.Dx(), height*(part+1)/parts+overlap).Add(bounds.Min))
	}
	var encoded bytes.Buffer
	for edge := MaxEdge; ; edge = edge * 3 / 4 {
		shown = fit(shown, edge)
		// Clients differ in what they put behind a transparent picture.
		shown = imaging.Overlay(imaging.New(shown.Bounds().Dx(), shown.Bounds().Dy(), color.White), shown, image.Point{}, 1)
		for _, format := range []imaging.Format{imaging.PNG, imaging.JPEG} {
			encoded.Reset()
			if err := imaging.Encode(&encoded, shown, format, imaging.JPEGQuality(85)); err != nil || encoded.Len() <= MaxImageBytes {
				return encoded.Bytes(), "image/" + strings.ToLower(format.String()), err
			}
		}
	}
}

func fit(picture image.Image, edge int) image.Image {
	switch size := picture.Bounds().Size(); {
	case max(size.X, size.Y) <= edge:
		return picture
	case size.X > size.Y:
		return imaging.Resize(picture, edge, 0, imaging.CatmullRom)
	}
	return imaging.Resize(picture, 0, edge, imaging.CatmullRom)
}
