package attachment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/saintfish/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text is a decoded file, with LF line ends.
type Text struct {
	Body, Encoding string
	// Unsure marks an Encoding that the bytes merely allow, as a few European letters allow Shift_JIS.
	Unsure bool
}

// ErrEncoding is for text in none of the encodings that are detected.
var ErrEncoding = errors.New("is not UTF-8, UTF-16, Shift_JIS, EUC-JP or ISO-2022-JP text")

// encodings are those that the detector may choose from, the likeliest first.
// Left to choose from all it knows, it calls short Japanese texts European.
var encodings = []string{"UTF-8", "UTF-16LE", "UTF-16BE", "Shift_JIS", "EUC-JP", "ISO-2022-JP"}

// barelyPossible is the detector's confidence in an encoding that nothing speaks for or against.
const barelyPossible = 10

func readText(data []byte, name string) (*Text, error) {
	unsure := false
	if name == "" {
		ranked, _ := chardet.NewTextDetector().DetectAll(data) // fails only by finding none
		ranked = slices.DeleteFunc(ranked, func(result chardet.Result) bool { return !slices.Contains(encodings, result.Charset) })
		if len(ranked) == 0 {
			return nil, ErrEncoding
		}
		best := slices.MinFunc(ranked, func(a, b chardet.Result) int {
			return cmp.Or(b.Confidence-a.Confidence, slices.Index(encodings, a.Charset)-slices.Index(encodings, b.Charset))
		})
		name, unsure = best.Charset, best.Confidence <= barelyPossible && best.Charset != "UTF-8"
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("cannot be read as %.40q, which is not an encoding's name such as shift_jis or windows-1252", name)
	}
	body, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	return &Text{Body: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(body)), Encoding: name, Unsure: unsure}, err
}
