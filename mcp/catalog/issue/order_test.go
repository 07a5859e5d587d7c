package issue_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

// wantSorted pages through a project, and holds a field to its order with empty values last.
func wantSorted(t *testing.T, rig *catalogtest.Rig, project, field, direction string, sign int) {
	t.Helper()
	var keys, ranks []string
	var total int
	arguments := catalogtest.Args{"project": project, "sort": field + " " + direction, "fields": field, "limit": 170}
	for _, table := range catalogtest.FollowNext[catalogtest.IssueTable](t, rig, "get_issues", arguments) {
		keys, total = append(keys, table.Keys()...), *table.Total
		for _, row := range table.Issues {
			switch value := row[1].(type) {
			case nil:
				ranks = append(ranks, "")
			case float64:
				ranks = append(ranks, fmt.Sprintf("%09.2f", value))
			default:
				text := fmt.Sprint(value)
				ranks = append(ranks, cmp.Or(map[string]string{"Low": "1", "Normal": "2", "High": "3"}[text], text))
			}
		}
	}
	catalogtest.WantEachOnce(t, keys, total)
	empty := slices.Index(append(ranks, ""), "")
	if empty == 0 || slices.Max(append(ranks[empty:], "")) != "" || !slices.IsSortedFunc(ranks[:empty], func(a, b string) int { return sign * cmp.Compare(a, b) }) {
		t.Errorf("%v is out of order: %q", arguments, ranks)
	}
}

func TestEmptyValuesSortLast(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 700})
	for project, fields := range map[string][]string{
		"APP":  {"due_date", "start_date", "assignee", "milestone", "estimated_hours", "Story points", "Found on"},
		"BULK": {"due_date", "actual_hours"},
	} {
		for _, field := range fields {
			wantSorted(t, rig, project, field, "", 1)
			wantSorted(t, rig, project, field, "desc", -1)
		}
	}
	rig.ResetRequests()
	rig.OK("get_issues", `{"project":"APP","sort":"due_date"}`)
	if paths := catalogtest.AskedPaths(rig); paths != "/issues /issues/count" {
		t.Errorf("one page of matches took %s", paths)
	}
}

func TestHighPriorityIsGreatestWhicheverWayBacklogSorts(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 450})
	reversed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Get("sort") == "priority" {
			query.Set("order", map[string]string{"asc": "desc", "desc": "asc"}[query.Get("order")])
			r.URL.RawQuery = query.Encode()
		}
		rig.ServeHTTP(w, r)
	}))
	defer reversed.Close()
	for _, rig.URL = range []string{rig.URL, reversed.URL} {
		rig.Configure(func(stored *settings.Settings) { stored.Spaces[0].URL = rig.URL })
		rig.UseKey(demo.APIKey)
		for _, project := range []string{"APP", "BULK"} {
			for direction, sign := range map[string]int{"": -1, "desc": -1, "asc": 1} {
				wantSorted(t, rig, project, "priority", direction, sign)
			}
		}
	}
}
