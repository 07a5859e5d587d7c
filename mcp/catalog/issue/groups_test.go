package issue_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestIssueGroups(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, wanted := range map[string][]string{
		`{"milestone":"Sprint 12","group_by":"status"}`: {
			`"total":12,"estimated_hours":120,"actual_hours":31.5`,
			`[["In Progress",4,78,7],["Open",3,9,0],["Closed",2,8,7.5],["In Review",2,22,15.5],["Resolved",1,3,1.5]]`,
		},
		`{"project":"SHOP","group_by":"assignee"}`:                                   {`["Mika Tanaka",2,14,4.5]`, `["佐藤 健 (id 410011)",1,4,0]`, `["佐藤 健 (id 410012)",1,6,0]`},
		`{"milestone":"Sprint 13","group_by":"assignee"}`:                            {`[null,2,13,0]`},
		`{"issues":"APP-3","group_by":"category"}`:                                   {`"total":1,"estimated_hours":12,`, `["Android",1,12,10.5],["iOS",1,12,10.5]`, "counts in each"},
		`{"project":"APP","group_by":["type","Severity"]}`:                           {`["Bug","Minor",3,13,6.5]`},
		`{"project":"APP","group_by":"parent"}`:                                      {`["APP-3",3,12,5.5]`, `["APP-1",2,28,29]`},
		`{"project":["APP","SHOP"],"group_by":["project","status"]}`:                 {`["APP","Resolved",`, `["APP","Open",`, `["SHOP","未対応",`},
		`{"milestone":"Sprint 12","group_by":"type"}`:                                {`"without_parents":{"actual_hours":`, `"estimated_hours":48}`, "twice"},
		`{"issues":["APP-3","APP-15"],"group_by":"project","fields":"story points"}`: {`"sums":{"Story points":10}`, `["APP",2,10]`},
		`{"issues":"APP-3","group_by":"created"}`:                                    {`[["` + catalogtest.TokyoDay(-12) + `",1,`},
		`{"issues":"APP-3","group_by":["created by month","year(Found on)"]}`: {
			`["created:month","Found on:year"`, `[["` + catalogtest.TokyoDay(-12)[:7] + `","20`,
		},
		`{"group_by":"project"}`:                               {`["APP",18,`, `["SHOP",6,`},
		`{"keyword":"no such words at all","group_by":"type"}`: {`"total":0`, `"groups":[]`},
	} {
		catalogtest.Contains(t, rig.OK("get_issues", arguments), wanted...)
	}
}

func TestGroupsSumEveryPage(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 750})
	want, got := map[any][3]float64{}, map[any][3]float64{}
	for offset := 0; offset < 750; offset += 100 {
		for _, issue := range catalogtest.DecodeAs[[]struct {
			Assignee                    struct{ Name string }
			EstimatedHours, ActualHours float64
		}](t, catalogtest.ActAs(t, rig, demo.APIKey, "GET", "/issues", "projectId[]", demo.BulkProjectID, "offset", offset, "count", 100)) {
			sum := want[issue.Assignee.Name]
			want[issue.Assignee.Name] = [3]float64{sum[0] + 1, sum[1] + issue.EstimatedHours, sum[2] + issue.ActualHours}
		}
	}
	for _, row := range catalogtest.SearchIssues(rig, `{"project":"BULK","group_by":"assignee"}`).Groups {
		got[row[0]] = [3]float64{row[1].(float64), row[2].(float64), row[3].(float64)}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGroupsSayWhenTheRateLimitStopsThem(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 600})
	rig.Inject(demo.Fault{Path: "/issues", Skip: 3, Kind: demo.RateLimited, Wait: 5 * time.Minute})
	table := catalogtest.SearchIssues(rig, `{"project":"BULK","group_by":"status"}`)
	if !table.Partial || *table.Total != 600 || table.EstimatedHours != nil || !slices.Contains(table.Columns, "count_at_least") {
		t.Errorf("a low count passes for the whole: %+v", table)
	}
	catalogtest.Contains(t, table.Warning, " of 600", "rate limit")
}

func TestGroupsSpendNoSpareSearchOfAFreePlan(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{RateLimits: demo.RateLimits{Search: 15}})
	rig.OK("get_issues", `{"project":"APP"}`)
	rig.ResetRequests()
	rig.OK("get_issues", `{"project":"APP","group_by":"status"}`)
	if paths := catalogtest.AskedPaths(rig); paths != "/issues /issues/count" {
		t.Errorf("requested %s", paths)
	}
}

func TestDatesAreGroupedInTheirOrder(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 300})
	var mondays []string
	var total float64
	for _, row := range catalogtest.SearchIssues(rig, `{"project":"BULK","group_by":"created:week"}`).Groups {
		if day, _ := time.Parse(time.DateOnly, row[0].(string)); day.Weekday() != time.Monday {
			t.Errorf("a week starts on %v", row[0])
		}
		mondays, total = append(mondays, row[0].(string)), total+row[1].(float64)
	}
	if !slices.IsSorted(mondays) || total != 300 || len(mondays) > 60 {
		t.Errorf("%v issues in %v", total, mondays)
	}
	rig.Fails("get_issues", `{"group_by":"status:month"}`, "not a date")
}

func TestGroupsOfMoreIssuesThanCanBeReadAreCounted(t *testing.T) {
	t.Parallel()
	unlimited := catalogtest.Start(t, demo.Options{Bulk: 3000})
	for _, by := range []string{`"status"`, `["priority"]`, `["type","project"]`} {
		arguments := `{"project":"BULK","group_by":` + by + `}`
		want := slice.Map(catalogtest.SearchIssues(unlimited, arguments).Groups, func(row []any) []any { return row[:len(row)-2] })
		limited := catalogtest.Start(t, demo.Options{Bulk: 3000, RateLimits: demo.RateLimits{Search: 24}})
		got := catalogtest.SearchIssues(limited, arguments)
		if diff := cmp.Diff(want, got.Groups); diff != "" || got.Partial || *got.Total != 3000 || !strings.Contains(got.Note, "exact") {
			t.Errorf("%s: %+v\n%s", by, got, diff)
		}
	}
	unlimited.ResetRequests()
	byAssignee := catalogtest.SearchIssues(unlimited, `{"project":"BULK","group_by":"assignee","fields":"count"}`)
	if requests := unlimited.Stats().Requests; requests > 25 || *byAssignee.Total != 3000 {
		t.Errorf("counts alone took %d requests: %+v", requests, byAssignee)
	}
}
