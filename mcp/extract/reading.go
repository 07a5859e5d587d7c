package extract

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"
)

// maxUnpacked caps both what a file unpacks to and the text that it yields,
// which can be far more: many cells may name one long text that is stored once.
const maxUnpacked = 200 << 20

// unreadError says why a file's content cannot be given. The file itself can still be saved.
type unreadError string

func (e unreadError) Error() string { return string(e) }

const errPassword = unreadError("is protected by a password")

// errTooLarge is in the chain of every error about a limit.
var errTooLarge = errors.New("is over the limit")

func tooLarge(format string, args ...any) error {
	return fmt.Errorf("%w of %s", errTooLarge, fmt.Sprintf(format, args...))
}

// damaged words a decoder's failure. An error that already has its own words stays as it is.
func damaged(cause error) error {
	_, isUnread := errors.AsType[unreadError](cause)
	if cause == nil || isUnread || errors.Is(cause, errTooLarge) {
		return cause
	}
	return unreadError(fmt.Sprintf("is damaged, or of a variety that is not read (%.200s)", cause.Error()))
}

func notRead(kind, advice string) error {
	return unreadError(fmt.Sprintf("is %s, which is not read here. %s", kind, advice))
}

// reading collects what one file holds.
type reading struct {
	Content
	job task
	// bodies holds the bytes of each of Content.Sections.
	bodies  [][]byte
	sheets  []Sheet
	entries entryList
	// depth counts the files that this one is inside.
	depth    int
	deadline time.Time
}

// decode is all that the child does with a file.
func decode(job task, data []byte) (*reading, error) {
	outermost := &reading{job: job, deadline: time.Now().Add(cmp.Or(job.SoftTimeLimit, softTimeLimit))}
	return outermost.read(data)
}

// read returns the reading of the file itself, or of the entry that was asked for.
func (r *reading) read(data []byte) (*reading, error) {
	r.Name = r.job.Name
	r.Size = int64(len(data))
	err := r.readByKind(data)
	if unread, ok := errors.AsType[unreadError](err); ok {
		r.Content = Content{Name: r.Name, Size: r.Size, MIMEType: r.MIMEType, Unread: string(unread)}
		r.bodies, r.sheets = nil, nil
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	if r.job.Entry != "" {
		return r.readEntry()
	}
	r.HasEntries = len(r.entries.all) > 0
	if r.job.Inside && r.HoldsFiles {
		r.readInside()
	}
	return r, nil
}

// readByKind goes by a file's content rather than its name.
func (r *reading) readByKind(data []byte) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = damaged(fmt.Errorf("%s: %v", decoderFault, fault))
		}
	}()
	kind := mimetype.Detect(data)
	r.MIMEType, _, _ = strings.Cut(kind.String(), ";")
	isText := isOneOf(kind, "text/plain") || r.job.Encoding != ""
	isMailName := slices.Contains([]string{".eml", ".mht", ".mhtml"}, strings.ToLower(path.Ext(r.Name)))
	switch {
	case isOneOf(kind, "application/zip"):
		return r.readZip(data)
	case isOneOf(kind, "application/x-ole-storage"):
		return r.readCompoundFile(data)
	case r.job.AsCells && isText && !isOneOf(kind, "application/pdf"):
		return r.readSeparatedText(data)
	case r.job.AsCells:
		return errNotTable
	case isOneOf(kind, "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff"):
		return r.readPicture(data)
	case isOneOf(kind, "application/pdf"):
		return r.readPDF(data)
	case isMetafile(data):
		return r.readMetafile(data)
	case isOneOf(kind, "application/gzip"):
		return r.readGzip(data)
	case isMailName, isOneOf(kind, "message/rfc822") && path.Ext(r.Name) == "":
		return r.readMail(data)
	case isText:
		return r.readText(data)
	case isOneOf(kind, "image/heic", "image/heic-sequence", "image/heif", "image/heif-sequence"):
		return notRead("a HEIC photo", "A JPEG copy can be")
	case kind.Extension() != "":
		return unreadError(fmt.Sprintf("is a kind of file (%s) that is not read here", kind.Extension()))
	}
	return unreadError("is a kind of file that is not read here. If it is text, pass its encoding")
}

// decoderFault starts the words for a panic, so that fuzzing can tell one from a refusal.
const decoderFault = "decoder fault"

const errNotTable = unreadError("is not a workbook or a CSV file")

// isOneOf also matches the more general kinds, as CSV is plain text.
func isOneOf(kind *mimetype.MIME, types ...string) bool {
	for ; kind != nil; kind = kind.Parent() {
		if slices.ContainsFunc(types, kind.Is) {
			return true
		}
	}
	return false
}

func (r *reading) add(section Section, body []byte) {
	section.Length = int64(len(body))
	r.Sections = append(r.Sections, section)
	r.bodies = append(r.bodies, body)
}

// addLines adds a section of text, with a line end after each line.
func (r *reading) addLines(kind SectionKind, label string, lines []string) {
	var body []byte
	for _, line := range lines {
		body = append(body, line...)
		body = append(body, '\n')
	}
	r.add(Section{Kind: kind, Label: label, Rows: len(lines)}, body)
}

// note adds a sentence once.
func (r *reading) note(format string, args ...any) {
	// A broken file could have something to say about each of a million parts.
	const maxNotes = 10
	sentence := fmt.Sprintf("%.400s", fmt.Sprintf(format, args...))
	if len(r.Notes) < maxNotes && !slices.Contains(r.Notes, sentence) {
		r.Notes = append(r.Notes, sentence)
	}
}

func (r *reading) isOutOfTime() bool { return time.Now().After(r.deadline) }

// choosePage checks the page that was asked for against the file's count.
func (r *reading) choosePage(pages int) error {
	r.Pages = pages
	if r.job.Page > pages {
		return fmt.Errorf("has no page %d: its last is %d", r.job.Page, pages)
	}
	r.Page = r.job.Page
	return nil
}
