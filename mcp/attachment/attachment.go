// Package attachment turns a file's bytes into what a model can take in: a
// picture, text or rows. It knows nothing of Backlog.
package attachment

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// MaxBytes is the largest file that is fetched. Backlog takes attachments of half that.
const MaxBytes = 100 << 20

// ErrTooLarge is in the chain of an error about a file that is, or unpacks to, more than a limit.
var ErrTooLarge = errors.New("is over the limit")

// ErrDamaged is in the chain of an error about a picture or a workbook that cannot be decoded.
var ErrDamaged = errors.New("is damaged, or of a variety that is not read")

// Content is what a file holds. With none of Text, Sheets and Picture, it is of a kind that is not read.
type Content struct {
	MIMEType string
	Text     *Text
	Sheets   []Sheet
	Picture  *Picture
}

// decoding lets two files be decoded at once, since one can take hundreds of megabytes.
var decoding = make(chan struct{}, 2)

// Read goes by a file's content rather than its name. An encoding, if given,
// says that the file is text in that encoding.
func Read(ctx context.Context, name string, data []byte, encoding string) (content Content, err error) {
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return content, ctx.Err()
	}
	kind := mimetype.Detect(data)
	content.MIMEType, _, _ = strings.Cut(kind.String(), ";")
	switch {
	case isOneOf(kind, "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff"):
		content.Picture, err = readPicture(data)
	case isOneOf(kind, workbookType) || isOneOf(kind, "application/zip") && slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(path.Ext(name))):
		content.Sheets, err = readWorkbook(ctx, data)
	case isOneOf(kind, "text/plain") || encoding != "":
		content.Text, err = readText(data, encoding)
	}
	return content, err
}

// isOneOf also matches the more general kinds, as CSV is plain text.
func isOneOf(kind *mimetype.MIME, types ...string) bool {
	for ; kind != nil; kind = kind.Parent() {
		if slices.ContainsFunc(types, kind.Is) {
			return true
		}
	}
	return false
}

func tooLarge(format string, args ...any) error {
	return fmt.Errorf("%w of %s", ErrTooLarge, fmt.Sprintf(format, args...))
}

func damaged(cause error) error { return fmt.Errorf("%w (%.200s)", ErrDamaged, cause.Error()) }
