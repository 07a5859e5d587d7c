package activity

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"backlog-mcp/backlog"
)

// maxReturnedBytes is more than the keys that fit into one result.
const maxReturnedBytes = 40_000

// outline is the little that the log takes from a result, by the names that all tools use.
type outline struct {
	page
	URL   string `json:"url"`
	Total *int   `json:"total"`

	Pages     []page     `json:"pages"`
	Documents []page     `json:"documents"`
	Results   []page     `json:"results"`
	Items     []struct{} `json:"items"`
	Rows      []ignored  `json:"rows"`
}

type page struct {
	Kind    string `json:"kind"`
	Project string `json:"project"`
	Name    string `json:"name"`
	Title   string `json:"title"`
}

// path names a page as the tools take it, as in "APP/Home".
func (p page) path() string {
	return clip(strings.TrimPrefix(p.Project+"/"+cmp.Or(p.Name, p.Title), "/"))
}

type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

// NoteRead keeps the count, the keys and the page names in a built-in tool's result, and none of its text.
func (e *Entry) NoteRead(result string) {
	answer := e.notePage(result)
	e.Found = answer.Total
	if e.Found == nil && (answer.Results != nil || answer.Items != nil || answer.Rows != nil) {
		e.Found = new(len(answer.Results) + len(answer.Items) + len(answer.Rows))
	}
	returned := keyValues(result)
	for _, listed := range append(answer.Pages, answer.Documents...) {
		returned = append(returned, listed.path())
	}
	for _, found := range answer.Results {
		if found.Kind == "wiki" || found.Kind == "document" {
			returned = append(returned, found.path())
		}
	}
	e.setReturned(returned)
}

var keyInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z][A-Z0-9_]{0,24}-[1-9][0-9]{0,8}\b`) })

// NoteCustom keeps the issue keys in a custom tool's result, which may have any shape.
func (e *Entry) NoteCustom(result string) { e.setReturned(keyInText().FindAllString(result, -1)) }

func (e *Entry) notePage(result string) (answer outline) {
	_ = json.Unmarshal([]byte(result), &answer) // a part of another type is skipped, and the rest is read
	link, err := backlog.ParseLink(e.Space, answer.URL)
	if err == nil && (link.Kind == backlog.WikiLink || link.Kind == backlog.DocumentLink) {
		e.Page, e.URL = cmp.Or(answer.Name, answer.Title), answer.URL
		e.Target = cmp.Or(e.Target, link.String())
	}
	return answer
}

func (e *Entry) setReturned(names []string) {
	e.Returned = nil
	seen, size := map[string]bool{"": true}, 0
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		size += len(name)
		if size > maxReturnedBytes {
			return
		}
		e.Returned = append(e.Returned, name)
	}
}

// keyValues returns each string of a JSON text that is wholly the key of an issue or a pull request.
// A key that a text only mentions is not among them: the quotes around it would be escaped.
func keyValues(encoded string) (keys []string) {
	for part := range strings.SplitSeq(encoded, `"`) {
		if ProjectOfKey(part) != "" {
			keys = append(keys, part)
		}
	}
	return keys
}

// ProjectOfKey returns the project of "APP-3" or "APP/repository#2", or "" for any other text.
func ProjectOfKey(key string) string {
	if len(key) > maxFieldLength {
		return ""
	}
	project, number, _ := strings.Cut(key, "-")
	if repository, pull, isPull := strings.Cut(key, "#"); isPull && strings.Contains(repository, "/") {
		project, _, _ = strings.Cut(repository, "/")
		number = pull
	}
	if !isProjectKey(project) || !backlog.IsID(number) || strings.Contains(key, " ") {
		return ""
	}
	return project
}

// isProjectKey wants a letter, which tells "APP-3" from the month "2026-12".
func isProjectKey(word string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.Trim(word, letters+"0123456789_") == "" && strings.ContainsAny(word, letters)
}
