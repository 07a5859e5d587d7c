package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"github.com/gabriel-vasile/mimetype"
)

// maxMailDepth is how deep a mail's parts may nest.
const maxMailDepth = 30

// mailText is a mail while it is read, from either kind of file.
type mailText struct {
	*reading
	head, body []string
}

func (m *mailText) addHeader(name, value string) {
	if value != "" {
		m.head = append(m.head, name+": "+oneLine(value))
	}
}

// attach lists a file above the body, where a long mail cannot push it out of the first part.
func (m *mailText) attach(name string, data []byte) {
	if name == "" {
		name = "unnamed" + mimetype.Detect(data).Extension()
	}
	name = m.entries.addBytes(name, data)
	m.head = append(m.head, tagged("attachment", fmt.Sprintf("%s (%d bytes)", name, len(data))))
}

// decode never fails, since a mail with an unknown encoding still has much to give.
func (m *mailText) decode(data []byte, declared string) string {
	if strings.EqualFold(declared, "us-ascii") {
		declared = ""
	}
	for _, encoding := range []string{cmp.Or(m.job.Encoding, declared), ""} {
		if text, _, err := m.decodeText(data, encoding); err == nil {
			return string(text)
		}
	}
	m.note("Some of its text is in an unknown encoding. If it looks garbled, pass encoding.")
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

func (m *mailText) lines() []string {
	return slices.Concat(m.head, []string{""}, m.body)
}

func (m *mailText) finish() {
	m.HoldsFiles = true
	m.addLines(Lines, "", m.lines())
}

// canGoOn is true of the errors with which the library still returns the part. We decode text ourselves.
func canGoOn(err error) bool {
	return err == nil || message.IsUnknownCharset(err) || message.IsUnknownEncoding(err)
}

func (r *reading) readMail(data []byte) error {
	content := bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\uFEFF")), "\r\n")
	if bytes.HasPrefix(content, []byte("From ")) {
		// Some programs keep the line that starts a mail in a mailbox file.
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	whole, err := message.Read(bytes.NewReader(content))
	if !canGoOn(err) {
		return r.readText(data)
	}
	r.MIMEType = "message/rfc822"
	mail := &mailText{reading: r}
	for _, name := range []string{"From", "To", "Cc", "Bcc", "Date", "Subject"} {
		mail.addHeader(name, mail.headerText(whole.Header.Get(name)))
	}
	mail.body, err = mail.readPart(whole, 0)
	if errors.Is(err, errTooLarge) {
		return err
	}
	if err != nil {
		r.note("The mail breaks off or is damaged, so its end may be missing (%.100s).", err.Error())
	}
	mail.finish()
	return nil
}

func (m *mailText) headerText(raw string) string {
	if !utf8.ValidString(raw) || strings.Contains(raw, "\x1b$B") {
		raw = m.decode([]byte(raw), "")
	}
	words := mime.WordDecoder{CharsetReader: charsetReader}
	decoded, err := words.DecodeHeader(raw)
	if err != nil {
		return raw
	}
	return decoded
}

// nameEncoding finds the encoding that starts the value of filename* or filename*0*.
var nameEncoding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(name\*(?:0\*)?="?)([\w-]+)'`) })

// nameIn returns the file name in a header. The library drops one in
// any encoding but UTF-8, so it is told that, and the bytes are decoded here.
func (m *mailText) nameIn(header, parameter string) string {
	_, parameters, _ := mime.ParseMediaType(nameEncoding().ReplaceAllString(header, "${1}utf-8'"))
	if declared := nameEncoding().FindStringSubmatch(header); declared != nil {
		return m.decode([]byte(parameters[parameter]), declared[2])
	}
	return m.headerText(parameters[parameter])
}

// readPart returns the text of a part, and attaches the files in it.
func (m *mailText) readPart(part *message.Entity, depth int) ([]string, error) {
	kind, parameters, _ := part.Header.ContentType()
	if inner := part.MultipartReader(); inner != nil {
		return m.readParts(inner, kind == "multipart/alternative", depth+1)
	}
	data, err := io.ReadAll(part.Body)
	disposition, _, _ := part.Header.ContentDisposition()
	name := m.nameIn(part.Header.Get("Content-Disposition"), "filename")
	if name == "" {
		name = m.nameIn(part.Header.Get("Content-Type"), "name")
	}
	isBody := disposition != "attachment" && name == ""
	switch {
	case isBody && strings.HasPrefix(kind, "text/plain"):
		return appendFilled(nil, strings.TrimRight(m.decode(data, parameters["charset"]), "\n")), err
	case isBody && strings.HasPrefix(kind, "text/html"):
		return htmlLines(m.decode(data, parameters["charset"])), err
	case kind == "message/rfc822":
		m.attach(cmp.Or(name, "message.eml"), data)
	default:
		m.attach(name, data)
	}
	return nil, err
}

func (m *mailText) readParts(parts message.MultipartReader, areAlternatives bool, depth int) ([]string, error) {
	if depth > maxMailDepth {
		return nil, tooLarge("%d parts inside one another", maxMailDepth)
	}
	var lines []string
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a mail that breaks off gives an error that wraps io.EOF
			return lines, nil
		}
		if !canGoOn(err) {
			return lines, err
		}
		text, err := m.readPart(part, depth)
		// Of the same text in several forms, the first is the plainest. Only HTML can show a strike-out.
		if !areAlternatives || len(lines) == 0 {
			lines = append(lines, text...)
		} else if slices.ContainsFunc(text, hasStrikeOut) {
			lines = text
		}
		if err != nil {
			return lines, err
		}
	}
}

func hasStrikeOut(line string) bool { return strings.Contains(line, "~~") }
