package inbox_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

type dailyReport struct {
	From, To, By, Warning, Next string
	Items                       []struct {
		Issue, Title string
		Events       []struct{ At, By, Did, Comment string }
	}
}

func reportOf(rig *catalogtest.Rig, arguments any) dailyReport {
	return catalogtest.Get[dailyReport](rig, "get_space_activities", arguments)
}

func (r dailyReport) comments() (comments []string) {
	for _, item := range r.Items {
		for _, event := range item.Events {
			comments = append(comments, event.Comment)
		}
	}
	return comments
}

func TestReportsGroupByIssue(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, want := range map[string]string{
		`{"user":"me"}`:      "APP 11 SHOP 1 SECRET 1",
		`{"project":"shop"}`: "SHOP 1 2",
		`{"user":"Emma Clarke","project":"APP","period":"yesterday..today","kind":"issue"}`: "APP 3 5 13",
		`{"user":["山田 花子","鈴木一郎"],"period":"昨日〜今日"}`:                                        "SHOP 1 2 6",
		`{"user":"Ken Sato","project":["APP","SHOP"],"period":"yesterday"}`:                 "APP 14 18",
		`{"period":"` + catalogtest.TokyoDay(-420) + `"}`:                                   "OLD 1",
		`{"period":"tomorrow"}`: "",
	} {
		var keys []string
		report := reportOf(rig, arguments)
		for _, item := range report.Items {
			keys = append(keys, item.Issue)
		}
		if slices.Sort(keys); !slices.Equal(keys, catalogtest.SpelledKeys(want)) || report.Next != "" {
			t.Errorf("%s gave %v, next %q; want %s", arguments, keys, report.Next, want)
		}
	}
	rig.Fails("get_space_activities", `{"user":"佐藤 健"}`, "(id 410011)", "(id 410012)")
	rig.Fails("get_space_activities", `{"period":"1/2"}`, "year, month and day")
}

func TestReportsSayWhatHappenedInWords(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for kind, wanted := range map[string][]string{
		"issue": {
			`{"field":"status","from":"In Progress","to":"In Review"}`, `"to":"顧客確認待ち"`,
			`{"field":"actual_hours","to":"10.5"}`, `{"field":"description"}`, `"comment":"Merged and checked on both platforms."`,
		},
		"pull_request": {`"pull_request":"APP/mobile-app#2"`, `"linked_issue":"APP-3"`, `{"field":"status","from":"Open","to":"Merged"}`},
		"wiki":         {fmt.Sprintf(`"wiki":"%d"`, demo.ReleaseWikiID), `"title":"Development/Release checklist"`},
		"document":     {`"document":"` + demo.DesignDocumentID, `"did":"commented"`},
		"file":         {`"file":"/specs/error-codes.csv"`},
		"git":          {`"repository":"mobile-app"`, "APP-3 Keep the session when offline"},
		"project":      {`"did":"created milestone","what":"Sprint 12"`, `"did":"added members"`},
	} {
		parts := catalogtest.FollowNext[json.RawMessage](t, rig, "get_space_activities", catalogtest.Args{"period": "..today", "kind": kind})
		catalogtest.Contains(t, fmt.Sprintf("%s", parts), wanted...)
	}
}

func TestReportsWordIdsAndUnknownEvents(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	const event = `{"id":%d,"type":%d,"project":{"id":101,"projectKey":"APP"},"created":"2026-04-01T00:00:00Z","content":%s}`
	rig.Inject(demo.Fault{Path: "/space/activities", Status: 200, Body: "[" + fmt.Sprintf(event, 2, 99, `{"name":"Something new"}`) + "," +
		fmt.Sprintf(event, 1, 2, `{"key_id":3,"changes":[{"field":"priority","old_value":"3","new_value":"2"},{"field":"resolution","new_value":"0"},{"field":"status","old_value":"777","new_value":"4"}]}`) + "]"})
	catalogtest.Contains(t, rig.OK("get_space_activities", `{"period":"2026-04"}`),
		`"did":"event of type 99","what":"Something new"`, `"from":"Normal","to":"High"`, `"to":"Fixed"`, `"from":"(id 777)","to":"Closed"`)
}

// busySpace has a comment on APP-9, which says its number, for each step after the start of 1 April 2026 in Tokyo.
func busySpace(t *testing.T, step time.Duration, count int) *catalogtest.Rig {
	var now atomic.Int64
	start := time.Date(2026, 4, 1, 0, 0, 0, 0, catalogtest.TokyoZone)
	now.Store(start.Add(-time.Hour).Unix())
	rig := catalogtest.Start(t, demo.Options{Now: func() time.Time { return time.Unix(now.Load(), 0) }})
	for n := range count {
		now.Store(start.Add(time.Duration(n) * step).Unix())
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/issues/APP-9/comments", "content", n)
	}
	return rig
}

func TestAReportKeepsToTheDaysOfTheSpaceHoweverFarBack(t *testing.T) {
	t.Parallel()
	rig := busySpace(t, time.Hour, 24*250)
	for day := 0; day < 250; day += 19 {
		date := time.Date(2026, 4, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		rig.ResetRequests()
		report := reportOf(rig, catalogtest.Args{"period": date})
		var want []string
		for hour := range 24 {
			want = append(want, fmt.Sprint(24*day+hour))
		}
		if got := report.comments(); !slices.Equal(got, want) || report.Next != "" || report.Items[0].Events[0].At != date+" 00:00" {
			t.Errorf("%s: %v, next %q", date, got, report.Next)
		}
		if requests := rig.Stats().Requests; requests > 18 {
			t.Errorf("%s took %d requests", date, requests)
		}
	}
}

func TestALongReportGivesEachEventOnce(t *testing.T) {
	t.Parallel()
	rig := busySpace(t, time.Minute, 1600)
	var comments []string
	for _, part := range catalogtest.FollowNext[dailyReport](t, rig, "get_space_activities", catalogtest.Args{"period": "2026-04-01"}) {
		comments = append(comments, part.comments()...)
	}
	catalogtest.WantEachOnce(t, comments, 24*60)

	rig = busySpace(t, time.Minute, 300)
	rig.Inject(demo.Fault{Path: "/space/activities", Skip: 1, Kind: demo.RateLimited, Wait: 5 * time.Minute})
	if report := reportOf(rig, `{"period":"2026-04-01"}`); report.Next == "" || len(report.comments()) != 100 || !strings.Contains(report.Warning, "rate limit") {
		t.Errorf("a stopped report has %d events, next %q and warning %q", len(report.comments()), report.Next, report.Warning)
	}
}

func TestOtherToolsTakeWhatAReportNames(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	report := catalogtest.Get[struct{ Items []catalogtest.Args }](rig, "get_space_activities", `{"project":"APP","period":"last 30 days"}`)
	for _, subject := range []string{"issue", "pull_request", "wiki", "document"} {
		index := slices.IndexFunc(report.Items, func(item catalogtest.Args) bool { return item[subject] != nil })
		if index < 0 {
			t.Fatalf("the report has no %s", subject)
		}
		item := report.Items[index]
		catalogtest.Contains(t, rig.OK("get_"+subject, catalogtest.Args{subject: item[subject]}), fmt.Sprint(item["title"]))
	}
}

func TestAPeriodOlderThanTheFeedSaysWhereItEnds(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	warning := func(arguments string) string {
		return catalogtest.Get[struct{ Warning string }](rig, "get_space_activities", arguments).Warning
	}
	if quiet := warning(`{"user":"me","kind":"file"}`); quiet != "" {
		t.Errorf("a quiet day: %s", quiet)
	}
	rig.DropActivities(20)
	for _, arguments := range []string{`{"period":"2020"}`, `{"period":"2020","user":"me"}`, `{"period":"since 2020","project":"SHOP"}`} {
		catalogtest.Contains(t, warning(arguments), "goes back only to 20")
	}
}

func TestActivitiesOfEveryoneElse(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	others := rig.OK("get_space_activities", `{"period":"last 7 days","user":"not me"}`)
	if strings.Contains(others, `"by":"`+demo.MyName) || !strings.Contains(others, `"by":"`) {
		t.Errorf("got %s", others)
	}
}
