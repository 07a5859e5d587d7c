package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/saintfish/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errEncoding = errors.New("is not UTF-8, UTF-16, Shift_JIS, EUC-JP or ISO-2022-JP text. Pass its encoding, such as windows-1252")

// guessable are the encodings that the detector may choose from, the likeliest first.
// Left to choose from all it knows, it calls short Japanese texts European.
var guessable = []string{"UTF-8", "UTF-16LE", "UTF-16BE", "Shift_JIS", "EUC-JP"}

const (
	// barelyPossible is the detector's confidence in an encoding that nothing speaks for or against.
	barelyPossible = 10
	// sampleBytes is plenty for the detector, which is slow.
	sampleBytes = 64 << 10
)

func (r *reading) readText(data []byte) error {
	text, encoding, err := r.decodeText(data, r.job.Encoding)
	r.Encoding = encoding
	r.add(Section{Kind: Lines}, text)
	return err
}

// decodeText returns UTF-8 with LF line ends. An empty encoding is detected.
func (r *reading) decodeText(data []byte, encoding string) (text []byte, used string, err error) {
	if encoding == "" {
		var isSure bool
		encoding, isSure = detectEncoding(data)
		if encoding == "" {
			return nil, "", errEncoding
		}
		if !isSure {
			r.note("The file has too few clues to be sure of its encoding. " +
				"If it looks garbled, pass encoding, such as windows-1252.")
		}
	}
	known, err := htmlindex.Get(strings.Replace(strings.ToLower(encoding), "cp932", "shift_jis", 1))
	if err != nil {
		return nil, "", fmt.Errorf("cannot be read as %.40q, which is not an encoding's name such as shift_jis or windows-1252", encoding)
	}
	// Japanese grows by half in UTF-8. Room that is never written to costs nothing.
	room := make([]byte, 0, len(data)*3/2+utf8.UTFMax)
	text, _, err = transform.Append(unicode.BOMOverride(known.NewDecoder()), room, data)
	if bytes.Contains(text, []byte("\uFFFD")) {
		r.note("Each \uFFFD stands for bytes that are not valid in this encoding.")
	}
	return withLineFeeds(text), encoding, err
}

// detectEncoding returns "" if none fits. It is not sure of an encoding that the
// bytes merely allow, as a few European letters allow Shift_JIS.
func detectEncoding(data []byte) (name string, isSure bool) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return "UTF-16LE", true
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return "UTF-16BE", true
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return "UTF-8", true
	}
	// Only lines with more than ASCII are evidence, and the majority of them decides.
	var inUTF8, inOther int
	var sample []byte
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) {
			inOther++
			start := bytes.IndexFunc(line, isBeyondASCII)
			sample = append(sample, line[start:min(len(line), start+sampleBytes-len(sample))]...)
		} else if bytes.ContainsFunc(line, isBeyondASCII) {
			inUTF8++
		}
	}
	switch {
	case inUTF8+inOther == 0 && bytes.Contains(data, []byte("\x1b$B")):
		return "ISO-2022-JP", true
	case inUTF8 >= inOther:
		return "UTF-8", true
	}
	// It fails only by finding none.
	ranked, _ := chardet.NewTextDetector().DetectAll(sample)
	ranked = slices.DeleteFunc(ranked, func(result chardet.Result) bool { return !slices.Contains(guessable, result.Charset) })
	if len(ranked) == 0 {
		return "", false
	}
	best := slices.MinFunc(ranked, func(a, b chardet.Result) int {
		return cmp.Or(
			b.Confidence-a.Confidence,
			invalidIn(sample, a.Charset)-invalidIn(sample, b.Charset),
			slices.Index(guessable, a.Charset)-slices.Index(guessable, b.Charset))
	})
	return best.Charset, best.Confidence > barelyPossible
}

// invalidIn counts what one of the guessable encodings cannot read. The detector overlooks that in a short text.
func invalidIn(sample []byte, encoding string) int {
	known, _ := htmlindex.Get(encoding)
	text, _ := known.NewDecoder().Bytes(sample)
	return bytes.Count(text, []byte("\uFFFD"))
}

func isBeyondASCII(r rune) bool { return r >= utf8.RuneSelf }

// withLineFeeds turns CRLF and CR into LF, in place.
func withLineFeeds(text []byte) []byte {
	kept := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		kept = append(kept, line...)
		if !found {
			return kept
		}
		kept = append(kept, '\n')
		text = bytes.TrimPrefix(rest, []byte("\n"))
	}
}

// oneLine keeps a text on one line of a table or a list, with its breaks still visible.
func oneLine(text string) string {
	text = string(withLineFeeds([]byte(strings.TrimSpace(text))))
	return strings.ReplaceAll(text, "\n", "<br>")
}
