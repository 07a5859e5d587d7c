package issue_test

import (
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func wantIssues(t *testing.T, rig *catalogtest.Rig, arguments any, want []string) {
	t.Helper()
	table := catalogtest.SearchIssues(rig, arguments)
	got := slices.Sorted(slices.Values(table.Keys()))
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) || table.Total == nil || *table.Total != len(got) || table.Next != "" {
		t.Errorf("%v\n got %s\nwant %v", arguments, rig.OK("get_issues", arguments), want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNotGivesTheRestOfEveryFilter(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for _, project := range []string{"APP", ""} {
		keys := func(filter string, value any) []string {
			return catalogtest.SearchIssues(rig, catalogtest.Args{"project": project, filter: value}).Keys()
		}
		for filter, values := range map[string][]string{
			"status": {"Resolved", "In Review"}, "assignee": {"me", "none", "Emma"}, "created_by": {"me"}, "type": {"Bug"},
			"priority": {"High", "Low"}, "resolution": {"Fixed", "none"}, "milestone": {"Sprint 12", "current", "none"}, "category": {"iOS"},
		} {
			rest := func(names ...string) []string {
				excluded := keys(filter, names)
				return slices.DeleteFunc(keys(filter, nil), func(key string) bool { return slices.Contains(excluded, key) })
			}
			for _, value := range values {
				wantIssues(t, rig, catalogtest.Args{"project": project, filter: "not " + value}, rest(value))
			}
			both := []string{"Not " + values[0], values[len(values)-1] + "以外"}
			wantIssues(t, rig, catalogtest.Args{"project": project, filter: both}, rest(values[0], values[len(values)-1]))
		}
	}
	wantIssues(t, rig, `{"project":"APP","type":"not Task","assignee":"not me","custom_fields":{"Platforms":"not none"},"issues":["APP-3"]}`, nil)
	wantIssues(t, rig, `{"issues":["APP-3","APP-7"],"custom_fields":{"Severity":"not Critical"}}`, []string{"APP-7"})
	rig.Fails("get_issues", `{"project":"APP","status":"not Done"}`, "In Review")
}

func TestNotCountsWithoutReadingEveryIssue(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Bulk: 1000})
	mine := *catalogtest.SearchIssues(rig, `{"project":"BULK","assignee":"me","limit":0}`).Total
	rig.ResetRequests()
	others := *catalogtest.SearchIssues(rig, `{"project":"BULK","assignee":"not me"}`).Total
	// Only searches count. A call that only counts does not wait for its look-up of the zone, which may arrive this late.
	searches := strings.Count(catalogtest.AskedPaths(rig), "/issues")
	if others != 1000-mine || searches > 3 {
		t.Errorf("%d of 1000 are mine, and %d are not, in %d searches", mine, others, searches)
	}
}

func TestARealNameWinsOverNot(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.ActAs(t, rig, demo.AdminAPIKey, "POST", "/projects/APP/categories", "name", "Not iOS")
	wantIssues(t, rig, `{"project":"APP","category":"not ios"}`, nil)
}

func TestNotClosedHasAStatusAddedAMomentAgo(t *testing.T) {
	t.Parallel()
	for _, arguments := range []string{`{"project":"APP","status":"not closed"}`, `{"status":"not closed"}`, `{"status":"not Resolved","sort":"due_date"}`} {
		rig := catalogtest.Start(t, demo.Options{})
		before := catalogtest.SearchIssues(rig, arguments).Keys()
		added := catalogtest.ActAs(t, rig, demo.AdminAPIKey, "POST", "/projects/APP/statuses", "name", "Blocked", "color", "#ea2c00")
		catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", "/issues/APP-7", "statusId", catalogtest.DecodeAs[struct{ ID int64 }](t, added).ID)
		wantIssues(t, rig, arguments, before)
	}
}

func TestSomeoneWhoLeftTheProjectKeepsTheirIssues(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	name := catalogtest.DecodeAs[struct{ Name string }](t, catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "GET", "/users/myself")).Name
	catalogtest.AddAppTask(t, rig, "assigneeId", demo.ColleagueID)
	want := map[string][]string{}
	for _, role := range []string{"assignee", "created_by"} {
		want[role] = catalogtest.SearchIssues(rig, catalogtest.Args{"project": "APP", role: name}).Keys()
	}
	must(t, rig.As(demo.AdminID).RemoveMember("APP", demo.ColleagueID))
	for _, feedKeeps := range []int{100, 0} {
		rig.DropActivities(feedKeeps)
		rig.Restart()
		for role, keys := range want {
			wantIssues(t, rig, catalogtest.Args{"project": "APP", role: name}, keys)
		}
	}
}

func TestMilestonesByTheirDates(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	want := catalogtest.SearchIssues(rig, `{"project":"APP","milestone":"Sprint 13"}`).Keys()
	for _, word := range []string{"next", "Next sprint", "次のスプリント"} {
		wantIssues(t, rig, catalogtest.Args{"project": "APP", "milestone": word}, want)
	}
	catalogtest.Contains(t, rig.OK("get_issues", `{"project":"APP","milestone":"previous"}`), "Sprint 11")
	catalogtest.Contains(t, rig.OK("get_issues", `{"updated":"since Monday"}`), `\"since Monday\" is from 2`)
}

func TestKeywordWidthDoesNotCountAndNoHitsPointToSearch(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	narrow, wide := catalogtest.AddAppTask(t, rig, "description", "TSV9 ガイド"), catalogtest.AddAppTask(t, rig, "description", "ＸＭＬ９")
	for keyword, want := range map[string]string{"ＴＳＶ９": narrow, "TSV9 ｶﾞｲﾄﾞ": narrow, "ＸＭＬ９": wide, "XML9": wide} {
		wantIssues(t, rig, catalogtest.Args{"keyword": keyword}, []string{want})
	}
	for _, name := range []string{"get_issues", "get_wiki_pages", "get_documents"} {
		catalogtest.Contains(t, rig.OK(name, `{"keyword":"logged out after switching apps"}`), `"total":0`, "The search tool")
	}
}

func TestHundredsOfProjectsFitTheAddress(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Scale: 130})
	arguments := catalogtest.Args{"status": "not closed", "limit": 500, "fields": "status"}
	read := func() (keys []string, total int) {
		for _, table := range catalogtest.FollowNext[catalogtest.IssueTable](t, rig, "get_issues", arguments) {
			keys, total = append(keys, table.Keys()...), *table.Total
		}
		return keys, total
	}
	if projects := catalogtest.Get[struct{ Total int }](rig, "get_project_list", `{}`).Total; projects < 500 {
		t.Fatalf("only %d projects", projects)
	}
	all, _ := read()
	want := slices.DeleteFunc(all, func(key string) bool { return strings.HasPrefix(key, demo.SecretProject) })
	rig.Allow(settings.Hidden, demo.SecretProjectID)
	for _, sort := range []string{"", "due_date"} {
		arguments["sort"] = sort
		rig.ResetRequests()
		keys, total := read()
		if total != len(want) || !slices.Equal(slices.Sorted(slices.Values(keys)), slices.Sorted(slices.Values(want))) {
			t.Errorf("sort %q: %d issues with a total of %d, want %d", sort, len(keys), total, len(want))
		}
		for _, request := range rig.Requests() {
			if length := len(request.Query.Encode()); length > 8000 {
				t.Fatalf("%s has a query of %d bytes", request.Path, length)
			}
		}
	}
	if text := rig.OK("get_issues", `{"group_by":"project"}`) + rig.OK("get_documents", `{}`); strings.Contains(text, demo.SecretProject) {
		t.Errorf("a hidden project is shown: %s", text)
	}
}

func TestAnOddFieldCostsOnlyThatField(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Quirks: demo.Quirks{HoursAsText: true}})
	catalogtest.Contains(t, rig.OK("get_issues", `{"project":"APP"}`), `"total":18`, "APP-18", `"data_warning"`, "estimatedHours")
	catalogtest.Contains(t, rig.OK("get_issue", `{"issue":"APP-3"}`), "Login fails", `"data_warning"`)
	// A write must not take the lost value for an empty one.
	rig.Allow(settings.Write)
	rig.Fails("update_issue", `{"issues":"APP-3","estimated_hours":"+2"}`, "estimatedHours")
}
