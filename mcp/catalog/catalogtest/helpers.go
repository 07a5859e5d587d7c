package catalogtest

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
	"backlog-mcp/mcp/result"
)

// IssueTable is a result of get_issues.
type IssueTable struct {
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

func (table IssueTable) Keys() (keys []string) {
	for _, row := range table.Issues {
		keys = append(keys, fmt.Sprint(row[0]))
	}
	return keys
}

func SearchIssues(rig *Rig, arguments any) IssueTable {
	return Get[IssueTable](rig, "get_issues", arguments)
}

// FollowNext decodes every part of a result, and holds each to the size limits.
func FollowNext[T any](t *testing.T, rig *Rig, name string, arguments Args) (parts []T) {
	t.Helper()
	arguments = maps.Clone(arguments)
	for {
		text := rig.OK(name, arguments)
		if characters := len(utf16.Encode([]rune(text))); characters > result.MaxCharacters || !result.Fits(text) || strings.HasPrefix(text, `{"truncated"`) {
			t.Fatalf("%s gave %d characters, which do not fit: %.200s", name, characters, text)
		}
		next := DecodeAs[struct{ Next string }](t, []byte(text)).Next
		parts = append(parts, DecodeAs[T](t, []byte(text)))
		if next == "" {
			return parts
		}
		if next == arguments["cursor"] {
			t.Fatalf("%s is stuck at %s", name, next)
		}
		arguments["cursor"] = next
	}
}

func DecodeAs[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v: %.300s", err, data)
	}
	return value
}

// ActAs makes a request behind the tools' back. params are pairs of name and value.
func ActAs(t testing.TB, rig *Rig, key, method, path string, params ...any) []byte {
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

// AddAppTask files a task in APP as a colleague, and returns its key.
func AddAppTask(t testing.TB, rig *Rig, params ...any) string {
	t.Helper()
	types := DecodeAs[[]struct{ ID int64 }](t, ActAs(t, rig, demo.APIKey, "GET", "/projects/APP/issueTypes"))
	params = append(params, "projectId", demo.AppProjectID, "issueTypeId", types[0].ID, "priorityId", 3, "summary", "One more task")
	return DecodeAs[struct{ IssueKey string }](t, ActAs(t, rig, demo.ColleagueAPIKey, "POST", "/issues", params...)).IssueKey
}

var TokyoZone = time.FixedZone(demo.TimeZone, 9*60*60)

// TokyoDay is the date that many days from today in the demo space.
func TokyoDay(days int) string {
	return time.Now().In(TokyoZone).AddDate(0, 0, days).Format(time.DateOnly)
}

// AskedPaths returns the paths that were requested since the last time, sorted.
func AskedPaths(rig *Rig) string {
	var paths []string
	for _, request := range rig.Requests() {
		paths = append(paths, request.Path)
	}
	rig.ResetRequests()
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func WantEachOnce[T comparable](t *testing.T, items []T, count int) {
	t.Helper()
	seen := map[T]bool{}
	for _, item := range items {
		seen[item] = true
	}
	if len(items) != count || len(seen) != count {
		t.Errorf("got %d items, %d of them distinct; want %d", len(items), len(seen), count)
	}
}

func NotifyMe(t *testing.T, rig *Rig, count int) {
	for range count {
		ActAs(t, rig, demo.ColleagueAPIKey, "POST", "/issues/APP-9/comments", "content", "Please look.", "notifiedUserId[]", demo.MyID)
	}
}

// SpelledKeys spells out "APP 3 4 SHOP 1" as sorted issue keys.
func SpelledKeys(short string) (keys []string) {
	var project string
	for word := range strings.FieldsSeq(short) {
		if word[0] > '9' {
			project = word
		} else {
			keys = append(keys, project+"-"+word)
		}
	}
	slices.Sort(keys)
	return keys
}
