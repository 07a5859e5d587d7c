package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

type replacement struct {
	Find    string `json:"find" arg:"required"`
	Replace string `json:"replace"`
}

// bodyEdit is the ways to change the text of a wiki page or a document.
type bodyEdit struct {
	Edits   []replacement `json:"edits" doc:"Each find must match exactly once"`
	Append  string        `json:"append"`
	Content string        `json:"content" doc:"Whole new text; needs version"`
	Version string        `json:"version" doc:"From the last part of a read"`
}

func (e bodyEdit) isEmpty() bool { return len(e.Edits) == 0 && e.Append == "" && e.Content == "" }

// apply returns text as edited. gap gives what goes between it and appended
// text, and reader is the tool that reads it.
func (e bodyEdit) apply(text, reader string, gap func(text, added string) string) (string, error) {
	switch version := backlog.Fold(e.Version); {
	case e.Content != "" && (len(e.Edits) > 0 || e.Append != ""):
		return "", tool.BadInput("content replaces the whole text, so it cannot go with edits or append. Pass one or the other.")
	case e.Content != "" && version == "":
		return "", tool.BadInput("Nothing was changed: content replaces the whole text, so it needs the version that the last part of %s gives. Read to the end first, or use edits or append, which leave the rest alone.", reader)
	case version != "" && version != pageVersion(text):
		return "", backlog.Errorf(backlog.Conflict, "Nothing was changed: the text has changed since that version was read, or the version is not from %s. Read it again to the end, and redo the change on the new text.", reader)
	}
	// Backlog's editor saves CRLF, and models write LF.
	lineEnd := lineEndOf(text)
	if e.Content != "" {
		if withLineEnd(e.Content, "\n") == withLineEnd(text, "\n") {
			return text, nil
		}
		return withLineEnd(e.Content, lineEnd), nil
	}
	for i, edit := range e.Edits {
		start, end, matches := locate(text, edit.Find)
		switch matches {
		case 0:
			return "", tool.BadInput("Nothing was changed: edits[%d].find, %q, is not in the text. Copy it exactly from %s; edits apply in order.", i, backlog.Shorten(edit.Find, 60), reader)
		case 1:
			text = text[:start] + withLineEnd(edit.Replace, lineEnd) + text[end:]
		default:
			return "", tool.BadInput("Nothing was changed: edits[%d].find, %q, matches %d places. Add some of the text around the one you mean.", i, backlog.Shorten(edit.Find, 60), matches)
		}
		if len(text) > maxBodyBytes {
			break
		}
	}
	if e.Append != "" {
		added := withLineEnd(e.Append, "\n")
		if text != "" {
			added = gap(withLineEnd(text, "\n"), added) + added
		}
		text += withLineEnd(added, lineEnd)
	}
	if len(text) > maxBodyBytes {
		return "", tool.BadInput("Nothing was changed: the text would pass the limit of %d MB. Split it into several pages.", maxBodyBytes>>20)
	}
	return text, nil
}

const maxBodyBytes = tool.MaxArgumentBytes

func lineEndOf(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

func withLineEnd(text, lineEnd string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd)
}

// locate counts the places where find is, whatever the line ends of either,
// and returns the bounds of the first.
func locate(text, find string) (start, end, matches int) {
	plain, find := withLineEnd(text, "\n"), withLineEnd(find, "\n")
	first := strings.Index(plain, find)
	if first < 0 {
		return 0, 0, 0
	}
	// Count misses matches that overlap.
	if matches = strings.Count(plain, find); matches == 1 && strings.Contains(plain[first+1:], find) {
		matches = 2
	}
	start = skipPlain(text, 0, first)
	return start, skipPlain(text, start, len(find)), matches
}

// skipPlain moves on in text by so many bytes, of which a CRLF is one.
func skipPlain(text string, at, count int) int {
	for range count {
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

// lineGap starts appended text on a line of its own.
func lineGap(text, added string) string {
	if strings.HasSuffix(text, "\n") || strings.HasPrefix(added, "\n") {
		return ""
	}
	return "\n"
}

// paragraphGap is for Markdown that Backlog reflows, where a mere line end
// would join two paragraphs. A table or a list goes on without a blank line.
func paragraphGap(text, added string) string {
	body := strings.TrimRight(text, "\n")
	lastLine, wanted := body[strings.LastIndex(body, "\n")+1:], 2
	for _, marker := range []string{"|", "- ", "* "} {
		if strings.HasPrefix(lastLine, marker) && strings.HasPrefix(added, marker) {
			wanted = 1
		}
	}
	present := len(text) - len(body) + len(added) - len(strings.TrimLeft(added, "\n"))
	return strings.Repeat("\n", max(wanted-present, 0))
}

// pageVersion names one state of a page's text. Only the last part of a read
// gives it, so whoever has it has seen the whole of that state.
func pageVersion(text string) string {
	sum := sha256.Sum256([]byte(text))
	// The letter keeps a model from sending it as a number.
	return "v" + hex.EncodeToString(sum[:5])
}
