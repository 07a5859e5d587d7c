package issue_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestIssueFiltersFindExactlyTheirMatches(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	custom := func(name, value string) string {
		return fmt.Sprintf(`{"project":"APP","custom_fields":[{"name":%q,"value":%s}]}`, name, value)
	}
	for arguments, want := range map[string]string{
		`{"assignee":"me","status":"not closed"}`:                                            "APP 3 7 11 12 18 SHOP 1 5 SECRET 1 2",
		`{"assignee":"自分","status":"未完了","project":"通販サイト刷新"}`:                               "SHOP 1 5",
		`{"assignee":"me","due_date":"overdue"}`:                                             "APP 7 11 SHOP 1 SECRET 1",
		`{"project":"SHOP","status":"Not Closed"}`:                                           "SHOP 1 2 3 4 5",
		`{"project":"APP","status":"ＩＮ　ＲＥＶＩＥＷ"}`:                                             "APP 3 15",
		`{"status":"顧客確認待ち"}`:                                                                "SHOP 4",
		`{"project":"APP","status":"完了"}`:                                                    "APP 2 4 16",
		`{"project":"SHOP","status":"in progress","type":"bug"}`:                             "SHOP 1",
		`{"type":"バグ","priority":"高"}`:                                                       "APP 3 SHOP 1",
		`{"project":"APP","assignee":"emma clarke"}`:                                         "APP 2 5 13",
		`{"assignee":"山田花子さん"}`:                                                              "SHOP 6",
		`{"assignee":"佐藤 健 (id 410012)"}`:                                                    "SHOP 4",
		`{"project":"APP","assignee":["none","Priya Nair"]}`:                                 "APP 8 14 17",
		`{"project":"APP","created_by":"Diego Alvarez"}`:                                     "APP 8",
		`{"milestone":"sprint13"}`:                                                           "APP 8 10 14 18",
		`{"project":"APP","milestone":"current","type":"Bug"}`:                               "APP 3 7 11 13 16",
		`{"project":"APP","milestone":"none"}`:                                               "APP 9",
		`{"version":"2.3.0"}`:                                                                "APP 3",
		`{"category":["配送","Android"],"status":"Open"}`:                                      "APP 18 SHOP 5",
		`{"resolution":"Fixed"}`:                                                             "APP 2 4 OLD 1",
		`{"keyword":"消費税"}`:                                                                  "SHOP 1",
		`{"keyword":"no such words anywhere"}`:                                               "",
		`{"parent":"app-3"}`:                                                                 "APP 4 5 6",
		`{"issues":["APP-7","shop-2"]}`:                                                      "APP 7 SHOP 2",
		`{"project":"APP","hierarchy":"has_children"}`:                                       "APP 1 3",
		`{"project":"APP","has_attachment":true}`:                                            "APP 3",
		`{"project":"APP","has_shared_file":"true"}`:                                         "APP 3",
		`{"project":"APP","due_date":"none"}`:                                                "APP 8 9 10",
		`{"due_date":"today"}`:                                                               "APP 12",
		`{"project":"APP","start_date":"..today"}`:                                           "APP 1 3",
		`{"project":"SHOP","updated":"today"}`:                                               "SHOP 1 2",
		`{"created":"` + strings.ReplaceAll(catalogtest.TokyoDay(-12), "-", "/") + `"}`:      "APP 3",
		`{"due_date":"` + catalogtest.TokyoDay(12) + `〜` + catalogtest.TokyoDay(15) + `"}`:   "APP 14 18",
		`{"custom_fields":[{"name":"影響範囲","value":"全顧客"}]}`:                                  "SHOP 1 2 5",
		`{"project":"OLD","status":[],"keyword":"","assignee":null}`:                         "OLD 1",
		`{"project":"` + rig.URL + `/board/SHOP","category":"画面"}`:                           "SHOP 4 6",
		custom("customer", `"aozora"`):                                                       "APP 3",
		custom("Steps to reproduce", `"slow network"`):                                       "APP 3",
		custom("Story points", `5`):                                                          "APP 3 15",
		custom("Story points", `"7.."`):                                                      "APP 2 14",
		custom("Story points", `[1,8]`):                                                      "APP 2 12",
		custom("Found on", `"`+catalogtest.TokyoDay(-13)+`..`+catalogtest.TokyoDay(-12)+`"`): "APP 3 16",
		custom("Severity", `["critical","Major"]`):                                           "APP 3 7",
		custom("Platforms", `"Android"`):                                                     "APP 3 7",
		custom("Release checks", `"Tests"`):                                                  "APP 3",
		custom("Source", `"Monitoring"`):                                                     "APP 8",
		custom("Story points", `"none"`):                                                     "APP 1 7 8 9 10",
	} {
		table := catalogtest.SearchIssues(rig, arguments)
		if got := slices.Sorted(slices.Values(table.Keys())); !slices.Equal(got, catalogtest.SpelledKeys(want)) || table.Total == nil || *table.Total != len(got) {
			t.Errorf("%s\n got %s\nwant %s", arguments, rig.OK("get_issues", arguments), want)
		}
	}
}

func TestIssueSearchRefusesWhatItCannotApply(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, wanted := range map[string][]string{
		`{"projectKey":"APP"}`:                                    {"projectKey", "project,"},
		`{"project":"APQ"}`:                                       {"APP", "SHOP"},
		`{"project":"APP","status":"Done"}`:                       {"In Review", "not closed"},
		`{"project":"SHOP","assignee":"佐藤健"}`:                     {"(id 410011)", "(id 410012)"},
		`{"project":"APP","assignee":"Emm"}`:                      {"Emma Clarke"},
		`{"project":"APP","milestone":"Sprint"}`:                  {"Sprint 12"},
		`{"project":"OLD","milestone":"current"}`:                 {"include today"},
		`{"due_date":"03/04/2026"}`:                               {"year, month and day"},
		`{"created":"2026-05-02..2026-05-01"}`:                    {"ends before"},
		`{"project":"APP","fields":"colour"}`:                     {"due_date", "Severity"},
		`{"project":"APP","sort":"size"}`:                         {"due_date"},
		`{"group_by":"status","fields":"summary"}`:                {"Leave one"},
		`{"parent":"APP-999"}`:                                    {"APP-999"},
		`{"cursor":"1.2.3.4.c5"}`:                                 {"cursor"},
		`{"custom_fields":[{"name":"Severity","value":"Huge"}]}`:  {"Critical"},
		`{"custom_fields":[{"name":"Story points","value":"x"}]}`: {"numbers"},
	} {
		rig.Fails("get_issues", arguments, wanted...)
	}
}

func TestLooseTypesGiveTheSameIssues(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	want := rig.OK("get_issues", `{"project":["APP"],"limit":5}`)
	for _, arguments := range []string{`{"project":"APP","limit":"5"}`, `{"project":"[\"APP\"]","limit":5.0}`, `{"project":" ａｐｐ ","limit":"５","wait_for_previous":true}`} {
		if got := rig.OK("get_issues", arguments); got != want {
			t.Errorf("%s gave %s", arguments, got)
		}
	}
}

func TestIssueColumnsAndOrder(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for arguments, want := range map[string]string{
		`{"issues":"APP-7"}`: `{"total":1,"columns":["key","summary","type","status","priority","assignee","due_date"],"issues":[["APP-7","The cart is emptied on sign-out","Bug","Open","Normal","Mika Tanaka","` + catalogtest.TokyoDay(-2) + `"]]}`,
		`{"issues":["APP-3","APP-4"],"fields":["parent","story points","Platforms","actualHours"]}`: `{"total":2,"columns":["key","parent","Story points","Platforms","actual_hours"],"issues":[["APP-4","APP-3",2,null,5.5],["APP-3","APP-1",5,["iOS","Android"],10.5]]}`,
		`{"project":"APP","limit":0}`: `{"total":18,"note":"limit 0 only counts. Leave it out to get the issues."}`,
	} {
		if got := rig.OK("get_issues", arguments); got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
	for sort, first := range map[string]string{"": "APP-18", "created asc": "APP-1", "due_date desc": "APP-14", "-Story points": "APP-2", "estimatedHours:DESC": "APP-1"} {
		if got := catalogtest.SearchIssues(rig, catalogtest.Args{"project": "APP", "sort": sort, "limit": 1}).Keys(); !slices.Equal(got, []string{first}) {
			t.Errorf("sort %q starts with %v, want %s", sort, got, first)
		}
	}
}

func TestAListFilterThatBacklogIgnoresStillFilters(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	everything := catalogtest.ActAs(t, rig, demo.APIKey, "GET", "/issues", "projectId[]", demo.AppProjectID, "count", 100)
	rig.Inject(demo.Fault{Path: "/issues", Status: 200, Body: string(everything)})
	rig.Inject(demo.Fault{Path: "/issues/count", Status: 200, Body: `{"count":18}`})
	table := catalogtest.SearchIssues(rig, `{"project":"APP","custom_fields":[{"name":"Severity","value":"Critical"}]}`)
	if !slices.Equal(table.Keys(), []string{"APP-3"}) || *table.Total != 1 {
		t.Errorf("got %v of %d", table.Keys(), *table.Total)
	}
}

func TestANameMadeAMomentAgoIsFound(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.OK("get_issues", `{"project":"APP","category":"iOS"}`)
	catalogtest.ActAs(t, rig, demo.AdminAPIKey, "POST", "/projects/APP/categories", "name", "Watch")
	catalogtest.Contains(t, rig.OK("get_issues", `{"project":"APP","category":"watch"}`), `"total":0`)
}

func TestSearchAcrossManyProjectsDoesNotAskEach(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Scale: 10})
	table := catalogtest.SearchIssues(rig, `{"assignee":"me","status":"not closed"}`)
	if got := slices.Sorted(slices.Values(table.Keys())); !slices.Equal(got, catalogtest.SpelledKeys("APP 3 7 11 12 18 SHOP 1 5 SECRET 1 2")) || rig.Stats().Requests > 8 {
		t.Errorf("got %v in %d requests", got, rig.Stats().Requests)
	}
}

func TestPagingGivesEachOf6000IssuesOnce(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 6000})
	for _, arguments := range []catalogtest.Args{{}, {"limit": 6000, "sort": "priority", "fields": "status"}} {
		arguments["project"] = demo.BulkProject
		var keys []string
		for _, table := range catalogtest.FollowNext[catalogtest.IssueTable](t, rig, "get_issues", arguments) {
			if keys = append(keys, table.Keys()...); *table.Total != 6000 || table.Warning != "" {
				t.Fatalf("total %d, warning %q", *table.Total, table.Warning)
			}
		}
		catalogtest.WantEachOnce(t, keys, 6000)
	}
}

func TestPagingAFilterThatBacklogLacksKeepsItsTotal(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 300})
	var keys []string
	for _, table := range catalogtest.FollowNext[catalogtest.IssueTable](t, rig, "get_issues", catalogtest.Args{"project": "BULK", "start_date": "none", "limit": 70}) {
		if keys = append(keys, table.Keys()...); table.Total == nil || *table.Total != 300 {
			t.Fatalf("total %v", table.Total)
		}
	}
	catalogtest.WantEachOnce(t, keys, 300)
}

func TestPagingLosesNoIssueWhileOthersComeAndGo(t *testing.T) {
	t.Parallel()
	for _, sort := range []string{"", "created asc", "due_date", "updated"} {
		t.Run(sort, func(t *testing.T) {
			rig := catalogtest.Start(t, demo.Options{Bulk: 400})
			arguments := catalogtest.Args{"project": "BULK", "status": "not closed", "sort": sort, "limit": 60}
			var keys []string
			first := catalogtest.SearchIssues(rig, arguments)
			for table := first; ; table = catalogtest.SearchIssues(rig, arguments) {
				// Working through a list takes its rows out of the matches.
				for _, key := range table.Keys() {
					catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", "/issues/"+key, "statusId", 4)
				}
				if keys, arguments["cursor"] = append(keys, table.Keys()...), table.Next; table.Next == "" {
					break
				}
			}
			catalogtest.WantEachOnce(t, keys, *first.Total)
		})
	}
	rig := catalogtest.Start(t, demo.Options{})
	first := catalogtest.SearchIssues(rig, `{"project":"APP","limit":10}`)
	catalogtest.AddAppTask(t, rig)
	second := catalogtest.SearchIssues(rig, catalogtest.Args{"project": "APP", "limit": 10, "cursor": first.Next})
	catalogtest.WantEachOnce(t, append(first.Keys(), second.Keys()...), 18)
	rig.Fails("get_issues", catalogtest.Args{"project": "SHOP", "cursor": first.Next}, "same arguments")
}
