package catalog_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/result"
)

// issueTable is a result of get_issues.
type issueTable struct {
	Total          *int
	TotalAtLeast   *int     `json:"total_at_least"`
	EstimatedHours *float64 `json:"estimated_hours"`
	ActualHours    *float64 `json:"actual_hours"`
	Partial        bool
	Warning, Note  string
	Columns        []string
	Issues, Groups [][]any
	Next           string
}

func (table issueTable) keys() (keys []string) {
	for _, row := range table.Issues {
		keys = append(keys, fmt.Sprint(row[0]))
	}
	return keys
}

func searchIssues(rig *catalogtest.Rig, arguments any) issueTable {
	return catalogtest.Get[issueTable](rig, "get_issues", arguments)
}

// followNext decodes every part of a result, and holds each to the size limits.
func followNext[T any](t *testing.T, rig *catalogtest.Rig, name string, arguments catalogtest.Args) (parts []T) {
	t.Helper()
	arguments = maps.Clone(arguments)
	for {
		text := rig.OK(name, arguments)
		if characters := len(utf16.Encode([]rune(text))); characters > result.MaxCharacters || !result.Fits(text) || strings.HasPrefix(text, `{"truncated"`) {
			t.Fatalf("%s gave %d characters, which do not fit: %.200s", name, characters, text)
		}
		next := decodeAs[struct{ Next string }](t, []byte(text)).Next
		if parts = append(parts, decodeAs[T](t, []byte(text))); next == "" {
			return parts
		}
		if next == arguments["cursor"] {
			t.Fatalf("%s is stuck at %s", name, next)
		}
		arguments["cursor"] = next
	}
}

func decodeAs[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v: %.300s", err, data)
	}
	return value
}

// actAs makes a request behind the tools' back. params are pairs of name and value.
func actAs(t testing.TB, rig *catalogtest.Rig, key, method, path string, params ...any) []byte {
	t.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(params, 2) {
		form.Add(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	status, body := rig.Do(key, method, path, form)
	if status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %d %s", method, path, status, body)
	}
	return body
}

// addAppTask files a task in APP as a colleague, and returns its key.
func addAppTask(t testing.TB, rig *catalogtest.Rig, params ...any) string {
	t.Helper()
	types := decodeAs[[]struct{ ID int64 }](t, actAs(t, rig, demo.APIKey, "GET", "/projects/APP/issueTypes"))
	params = append(params, "projectId", demo.AppProjectID, "issueTypeId", types[0].ID, "priorityId", 3, "summary", "One more task")
	return decodeAs[struct{ IssueKey string }](t, actAs(t, rig, demo.ColleagueAPIKey, "POST", "/issues", params...)).IssueKey
}

var tokyoZone = time.FixedZone(demo.TimeZone, 9*60*60)

// tokyoDay is the date that many days from today in the demo space.
func tokyoDay(days int) string {
	return time.Now().In(tokyoZone).AddDate(0, 0, days).Format(time.DateOnly)
}

// askedPaths returns the paths that were requested since the last time, sorted.
func askedPaths(rig *catalogtest.Rig) string {
	var paths []string
	for _, request := range rig.Requests() {
		paths = append(paths, request.Path)
	}
	rig.ResetRequests()
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func wantEachOnce[T comparable](t *testing.T, items []T, count int) {
	t.Helper()
	seen := map[T]bool{}
	for _, item := range items {
		seen[item] = true
	}
	if len(items) != count || len(seen) != count {
		t.Errorf("got %d items, %d of them distinct; want %d", len(items), len(seen), count)
	}
}
