package change

import (
	"regexp"
	"strings"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
)

// maxTextBytes caps a text that edits make. It is as much as one call's arguments may hold.
const maxTextBytes = 4 << 20

// Replacement puts new text in the one place where Find is.
type Replacement struct {
	Find    string `json:"find" arg:"required,literal"`
	Replace string `json:"replace" arg:"literal"`
}

func (a *Adjustment) text(body string) (string, error) {
	// Backlog's editor saves CRLF, and models write LF.
	lineEnd := LineEndOf(body)
	for i, edit := range a.Replacements {
		start, end, matches := locate(body, edit.Find)
		find := text.Shorten(edit.Find, 60)
		if matches == 0 {
			return "", backlog.Errorf(backlog.BadInput,
				"edits[%d].find, %q, is not in the text. Read the text and copy it exactly; edits apply in order.", i, find)
		}
		if matches > 1 {
			return "", backlog.Errorf(backlog.BadInput,
				"edits[%d].find, %q, matches %d places. Add some of the text around the one you mean.", i, find, matches)
		}
		body = body[:start] + record.WithLineEnd(edit.Replace, lineEnd) + body[end:]
		if len(body) > maxTextBytes {
			break
		}
	}
	if a.Append != "" {
		added := plain(a.Append)
		body += record.WithLineEnd(a.gap(plain(body), added)+added, lineEnd)
	}
	if len(body) > maxTextBytes {
		return "", backlog.Errorf(backlog.BadInput, "The text would pass the limit of %d MB. Split it into several pages.", maxTextBytes>>20)
	}
	return body, nil
}

// LineEndOf returns the line end that most lines of a text have.
func LineEndOf(body string) string {
	if 2*strings.Count(body, "\r\n") > strings.Count(body, "\n") {
		return "\r\n"
	}
	return "\n"
}

func plain(body string) string { return record.WithLineEnd(body, "\n") }

// locate counts the places where find is, whatever the line ends of either,
// and returns the bounds of the first.
func locate(body, find string) (start, end, matches int) {
	plainBody, find := plain(body), plain(find)
	first := strings.Index(plainBody, find)
	if first < 0 {
		return 0, 0, 0
	}
	matches = strings.Count(plainBody, find)
	if matches == 1 && strings.Contains(plainBody[first+1:], find) {
		matches = 2 // Count misses matches that overlap.
	}
	start = skip(body, 0, first)
	return start, skip(body, start, len(find)), matches
}

// skip moves on in a text by so many bytes, counting a CRLF as one.
func skip(body string, at, count int) int {
	for range count {
		if strings.HasPrefix(body[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

// gap returns the line ends that go between a text and what is appended to it.
func (a *Adjustment) gap(body, added string) string {
	if body == "" {
		return ""
	}
	trimmed := strings.TrimRight(body, "\n")
	wanted := 1
	if a.AsParagraph && !continuesList(trimmed, added) {
		wanted = 2
	}
	present := len(body) - len(trimmed) + len(added) - len(strings.TrimLeft(added, "\n"))
	return strings.Repeat("\n", max(wanted-present, 0))
}

// continuesList reports whether added is one more row of the table or list that body ends in.
func continuesList(body, added string) bool {
	lastLine := body[strings.LastIndex(body, "\n")+1:]
	for _, marker := range []string{"|", "- ", "* "} {
		if strings.HasPrefix(lastLine, marker) && strings.HasPrefix(added, marker) {
			return true
		}
	}
	return false
}

// StillFinds reports whether a text has a place to replace that an earlier run of
// the same replacements did not produce, as when someone has put the old words back.
func (a *Adjustment) StillFinds(body string) bool {
	if len(a.Replacements) == 0 {
		return false
	}
	body = plain(body)
	for _, edit := range a.Replacements {
		if strings.Contains(edit.Replace, edit.Find) {
			body = strings.ReplaceAll(body, plain(edit.Replace), "\x00")
		}
	}
	return strings.Contains(body, plain(a.Replacements[0].Find))
}

// ShowsIn reports whether now has the marks of this adjustment of before, whatever else was changed since.
func (a *Adjustment) ShowsIn(before, now string) bool {
	before, now = plain(before), plain(now)
	if added := strings.TrimSpace(plain(a.Append)); added != "" {
		return strings.Count(now, added) > strings.Count(before, added)
	}
	for _, edit := range a.Replacements {
		put := plain(edit.Replace)
		if put != "" && !strings.Contains(now, put) {
			return false
		}
	}
	return !a.StillFinds(now)
}

// MentionTag matches Backlog's own way to mention a person, a team or a whole project.
var MentionTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<@(?:[UT]\d+|project)>`) })
