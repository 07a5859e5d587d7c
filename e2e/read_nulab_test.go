package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

// nulabID looks a name up as a model has to with Nulab's server.
func nulabID(t *testing.T, nulab *harness.Client, tool, project, name string) []int64 {
	t.Helper()
	var items []struct {
		ID   int64
		Name string
	}
	nulab.MustCall(tool, harness.Args{"projectKey": project}).Decode(t, &items)
	for _, item := range items {
		if item.Name == name {
			return []int64{item.ID}
		}
	}
	t.Fatalf("%s has no %s", tool, name)
	return nil
}

func nulabIssues(t *testing.T, nulab *harness.Client, filter harness.Args) (keys []string) {
	t.Helper()
	for offset := 0; offset == len(keys); offset += 100 {
		args := harness.Args{"sort": "created", "order": "desc", "count": 100, "offset": offset, "fields": []string{"issueKey"}}
		maps.Copy(args, filter)
		var page []struct{ IssueKey string }
		nulab.MustCall("get_issues", args).Decode(t, &page)
		for _, issue := range page {
			keys = append(keys, issue.IssueKey)
		}
	}
	return keys
}

// This holds the demo space and our requests to a client that others wrote.
func TestNulabsServerFindsTheSameIssues(t *testing.T) {
	type args = harness.Args
	stand := demotest.Start(t, demo.Options{Bulk: 600, RateLimits: demo.NoRateLimits()})
	nulab := harness.NewHome(t, stand.NulabEnv()...).Nulab("--optimize-response")
	ours := harness.NewHome(t, stand.Env()...).Stdio()
	id := func(tool, project, name string) []int64 { return nulabID(t, nulab, tool, project, name) }
	day := func(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }
	app, bulk := []int{demo.AppProjectID}, []int{demo.BulkProjectID}
	pairs := [][2]args{
		{{"project": "BULK", "assignee": "me", "status": "not closed"}, {"projectId": bulk, "assigneeId": []int{demo.MyID}, "statusId": []int{1, 2, 3}}},
		{{"project": "BULK", "milestone": demo.BulkMilestone}, {"milestoneId": id("get_version_milestone_list", "BULK", demo.BulkMilestone)}},
		{{"project": "BULK", "type": "Bug", "priority": "高", "category": "インフラ"},
			{"issueTypeId": id("get_issue_types", "BULK", "バグ"), "priorityId": []int{2}, "categoryId": id("get_categories", "BULK", "インフラ")}},
		{{"created_by": "山田 花子", "resolution": "Fixed"}, {"createdUserId": id("get_project_users", "BULK", "山田 花子"), "resolutionId": []int{0}}},
		{{"version": "2.3.0"}, {"versionId": id("get_version_milestone_list", "APP", "2.3.0")}},
		{{"keyword": "在庫照会 エラー"}, {"keyword": "在庫照会 エラー"}},
		{{"parent": demo.ReviewIssue}, {"parentIssueId": []int{demo.ReviewIssueID}}},
		{{"due_date": day(-3) + ".." + day(3), "sort": "due_date asc"}, {"dueDateSince": day(-3), "dueDateUntil": day(3), "sort": "dueDate", "order": "asc"}},
		{{"created": day(-20) + "..", "updated": ".." + day(-5)}, {"createdSince": day(-20), "updatedUntil": day(-5)}},
		{{"start_date": day(-15) + ".."}, {"startDateSince": day(-15)}},
	}
	for _, custom := range []struct {
		name   string
		value  any
		theirs args
	}{
		{"Customer", "Aozora", args{"type": "text", "value": "Aozora"}},
		{"Steps to reproduce", "cart", args{"type": "text", "value": "cart"}},
		{"Story points", "3..5", args{"type": "numeric", "min": 3, "max": 5}},
		{"Found on", ".." + day(-10), args{"type": "date", "max": day(-10)}},
		{"Severity", []string{"Critical", "Minor"}, args{"type": "list", "value": []int{1, 3}}},
		{"Platforms", "Android", args{"type": "list", "value": []int{2}}},
		{"Release checks", "Tests", args{"type": "list", "value": []int{1}}},
		{"Source", "QA", args{"type": "list", "value": []int{2}}},
	} {
		custom.theirs["id"] = id("get_custom_fields", "APP", custom.name)[0]
		pairs = append(pairs, [2]args{
			{"project": "APP", "custom_fields": []args{{"name": custom.name, "value": custom.value}}},
			{"projectId": app, "customFields": []args{custom.theirs}},
		})
	}
	for _, pair := range pairs {
		var table struct {
			Total  int
			Issues [][]string
		}
		maps.Copy(pair[0], args{"limit": 1000, "fields": "key"})
		ours.MustCall("get_issues", pair[0]).Decode(t, &table)
		got, want := slices.Concat(table.Issues...), nulabIssues(t, nulab, pair[1])
		if len(want) == 0 || !slices.Equal(got, want) || table.Total != len(want) {
			t.Errorf("%v\n  ours (%d): %v\nNulab's: %v", pair[0], table.Total, got, want)
		}
	}

	reference, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "tools.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, mapping, _ := strings.Cut(string(reference), "## Coming from Nulab's server")
	for _, name := range nulab.ToolNames() {
		if !strings.Contains(mapping, "\n| `"+name+"` |") {
			t.Errorf("docs/tools.md does not map Nulab's %s", name)
		}
	}
}
