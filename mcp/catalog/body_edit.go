package catalog

import (
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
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
func (e bodyEdit) apply(typed, reader string, gap func(text, added string) string) (string, error) {
	switch version := text.Fold(e.Version); {
	case e.Content != "" && (len(e.Edits) > 0 || e.Append != ""):
		return "", tool.BadInput("content replaces the whole text, so it cannot go with edits or append. Pass one or the other.")
	case e.Content != "" && version == "":
		return "", tool.BadInput("Nothing was changed: content replaces the whole text, so it needs the version that the last part of %s gives. Read to the end first, or use edits or append, which leave the rest alone.", reader)
	case version != "" && version != backlog.PageVersion(typed):
		return "", backlog.Errorf(backlog.Conflict, "Nothing was changed: the text has changed since that version was read, or the version is not from %s. Read it again to the end, and redo the change on the new text.", reader)
	}
	// Backlog's editor saves CRLF, and models write LF.
	lineEnd := lineEndOf(typed)
	if e.Content != "" {
		if withLineEnd(e.Content, "\n") == withLineEnd(typed, "\n") {
			return typed, nil
		}
		return withLineEnd(e.Content, lineEnd), nil
	}
	for i, edit := range e.Edits {
		start, end, matches := locate(typed, edit.Find)
		switch matches {
		case 0:
			return "", tool.BadInput("Nothing was changed: edits[%d].find, %q, is not in the text. Copy it exactly from %s; edits apply in order.", i, text.Shorten(edit.Find, 60), reader)
		case 1:
			typed = typed[:start] + withLineEnd(edit.Replace, lineEnd) + typed[end:]
		default:
			return "", tool.BadInput("Nothing was changed: edits[%d].find, %q, matches %d places. Add some of the text around the one you mean.", i, text.Shorten(edit.Find, 60), matches)
		}
		if len(typed) > maxBodyBytes {
			break
		}
	}
	if e.Append != "" {
		added := withLineEnd(e.Append, "\n")
		if typed != "" {
			added = gap(withLineEnd(typed, "\n"), added) + added
		}
		typed += withLineEnd(added, lineEnd)
	}
	if len(typed) > maxBodyBytes {
		return "", tool.BadInput("Nothing was changed: the text would pass the limit of %d MB. Split it into several pages.", maxBodyBytes>>20)
	}
	return typed, nil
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
