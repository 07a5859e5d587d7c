package demo_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
)

// replay follows an issue's change logs, checks that each starts where the last ended, and returns where they end.
func replay(t *testing.T, issue demo.IssueRecord) map[string]string {
	t.Helper()
	values := map[string]string{}
	last := issue.Created
	for _, comment := range issue.Comments {
		if comment.At.Before(last) || comment.At.After(fixedNow) {
			t.Errorf("%s: a comment at %v follows one at %v", issue.Key, comment.At, last)
		}
		last = comment.At
		for _, change := range comment.Changes {
			if before, seen := values[change.Field]; seen && before != change.Old {
				t.Errorf("%s: %s changes from %q, but was %q", issue.Key, change.Field, change.Old, before)
			}
			values[change.Field] = change.New
		}
	}
	if !last.Equal(issue.Updated) {
		t.Errorf("%s was updated at %v, but its history ends at %v", issue.Key, issue.Updated, last)
	}
	return values
}

func TestGeneratedHistoryLeadsToTheIssue(t *testing.T) {
	c := start(t, demo.Options{Bulk: 600})
	issues := c.Issues(demo.BulkProject)
	seen := map[string]int{}
	for _, issue := range issues {
		current := map[string]string{
			"status": issue.Status, "resolution": issue.Resolution, "limitDate": issue.DueDate, "assigner": issue.Assignee,
			"priority": issue.Priority, "description": issue.Description,
		}
		if issue.ActualHours != nil {
			current["actualHours"] = strconv.FormatFloat(*issue.ActualHours, 'f', -1, 64)
		}
		for field, value := range replay(t, issue) {
			if current[field] != value {
				t.Errorf("%s has %s %q, but its history ends at %q", issue.Key, field, current[field], value)
			}
		}
		countEvents(issue, seen)
	}
	for _, kind := range []string{"reopened", "postponed", "hours by a helper", "answered", "unanswered", "duplicate", "closed lately"} {
		if seen[kind] < 5 {
			t.Errorf("%s: only %d in 600 issues", kind, seen[kind])
		}
	}
	if again := start(t, demo.Options{Bulk: 600}).Issues(demo.BulkProject); !reflect.DeepEqual(issues, again) {
		t.Error("a second space has another history")
	}
}

func countEvents(issue demo.IssueRecord, seen map[string]int) {
	if issue.DuplicateOf != "" {
		seen["duplicate"]++
	}
	for n, comment := range issue.Comments {
		for _, person := range comment.Notified {
			if slices.ContainsFunc(issue.Comments[n:], func(later demo.CommentRecord) bool { return later.Author == person }) {
				seen["answered"]++
			} else {
				seen["unanswered"]++
			}
		}
		for _, change := range comment.Changes {
			switch {
			case change.Field == "status" && change.NewID < change.OldID:
				seen["reopened"]++
			case change.Field == "status" && change.NewID == "4" && fixedNow.Sub(comment.At) < 7*24*time.Hour:
				seen["closed lately"]++
			case change.Field == "limitDate" && change.New > change.Old:
				seen["postponed"]++
			case change.Field == "actualHours" && comment.Author != issue.Assignee:
				seen["hours by a helper"]++
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheFeedKeepsBacklogsSilences(t *testing.T) {
	now := fixedNow
	c := start(t, demo.Options{Now: func() time.Time { return now }})
	emma, admin := c.As(demo.ColleagueID), c.As(demo.AdminID)
	id, err := emma.Comment("APP-7", "first")
	must(t, err)
	must(t, emma.Update("APP-7", "priorityId=4", "comment=second"))
	c.get("/space/activities").want("0.content.changes.0.new_value", 4).want("1.type", 3)
	newest, updated := c.get("/space/activities").at("0.id"), c.get("/issues/APP-7").at("updated")

	now = now.Add(time.Hour)
	must(t, emma.EditComment("APP-7", id, "edited"))
	c.get("/issues/APP-7/comments?order=asc").want("*.content", "edited|second")
	must(t, emma.DeleteComment("APP-7", id))
	must(t, emma.DeleteComment("APP-7", id+1))
	c.get("/issues/APP-7/comments").want("*.content", "null").want("0.changeLog.0.field", "priority")
	must(t, admin.RenameStatus("APP", demo.CustomStatus, "Checking"))
	must(t, admin.RenameProjectKey("APP", "MOBILE"))

	c.get("/issues/MOBILE-3").want("status.name", "Checking")
	c.get("/issues/APP-3").refused(404, 6, "")
	c.get("/issues/MOBILE-7").want("updated", updated)
	c.get("/space/activities").want("0.id", newest)
	if err := emma.RenameProjectKey("MOBILE", "APP"); err == nil {
		t.Error("a member renamed a project")
	}
}

func TestBulkUpdateIsOneActivity(t *testing.T) {
	c := start(t, demo.Options{})
	newest := c.get("/space/activities").at("0.id")
	must(t, c.As(demo.ColleagueID).BulkUpdate([]string{"APP-7", "APP-8"}, "statusId=4"))
	c.get("/space/activities?minId="+newest).want("*.type", 14).want("0.content.link.*.key_id", "7|8").
		want("0.content.changes.*.new_value", 4).want("0.content.changes.*.old_value", "")
	c.get("/issues/APP-8/comments").want("0.changeLog.0.newValue", "Closed")
}

func TestLeavingAProjectAndLosingTheFeed(t *testing.T) {
	c := start(t, demo.Options{})
	c.get("/issues?count=100&keyword="+demo.SecretMarker).want("0.projectId", demo.SecretProjectID)
	must(t, c.As(demo.AdminID).RemoveMember(demo.SecretProject, demo.MyID))
	c.get("/issues?count=100&keyword="+demo.SecretMarker).want("*.id", "")
	c.get("/projects").want("*.projectKey", "APP|SHOP|OLD")
	c.as(demo.AdminAPIKey).get("/space/activities").want("0.type", 16)

	must(t, c.As(demo.ColleagueID).DeleteIssue("APP-7"))
	c.DropActivities(1)
	c.get("/space/activities?order=asc").want("*.type", 4).want("0.content.key_id", 7)
}

func TestRandomChangesRepeatAndAgreeWithTheAPI(t *testing.T) {
	run := func() (client, []string) {
		c := start(t, demo.Options{Bulk: 40})
		random := rand.New(rand.NewPCG(1, 2))
		var made []string
		for n := range 600 {
			made = append(made, c.RandomChange(random, []int64{demo.BulkProjectID, demo.AppProjectID, demo.JapaneseProjectID}[n%3]))
		}
		return c, made
	}
	c, first := run()
	if _, second := run(); !slices.Equal(first, second) || slices.Contains(first, "") {
		t.Error("the same seed gave other changes, or none")
	}
	for _, issue := range c.Issues() {
		c.get("/issues/"+issue.Key).want("status.name", issue.Status).want("summary", issue.Summary)
		c.get("/issues/%d/comments/count", issue.ID).want("count", len(issue.Comments))
	}
}

func TestAProjectWithoutChartsIgnoresHours(t *testing.T) {
	c := start(t, demo.Options{})
	must(t, c.As(demo.AdminID).IgnoreHours("APP"))
	c.send("PATCH", "/issues/APP-7", "actualHours=9", "startDate=2020-01-01").refused(400, 7, "No comment content.")
	c.send("PATCH", "/issues/APP-7", "actualHours=9", "comment=done").want("actualHours", "null")
}

func TestStaleDocuments(t *testing.T) {
	c := start(t, demo.Options{Quirks: demo.Quirks{StaleDocuments: true}})
	page := "/documents/" + demo.DesignDocumentID
	old := c.get(page).at("plain")
	c.send("PATCH", page+"/content", "content=new").want("markdownIsFallback", true)
	c.get(page).want("plain", old).want("markdownIsFallback", "")
	c.SetQuirks(demo.Quirks{})
	c.get(page).want("plain", "new")
}

func TestFreePlan(t *testing.T) {
	c := start(t, demo.Options{RateLimits: demo.FreePlan(time.Hour)})
	for range 15 {
		c.get("/issues?id[]=%d", demo.ReviewIssueID).want("*.issueKey", demo.ReviewIssue)
	}
	c.get("/issues").refused(429, 13, "")
}

func TestLostRepliesStillWrite(t *testing.T) {
	c := start(t, demo.Options{Jitter: time.Millisecond})
	c.Inject(demo.Fault{Method: "POST", Kind: demo.DropAfter, Chance: 0.3})
	lost := 0
	for range 100 {
		if _, err := c.try("POST", "/issues/APP-7/comments?content=x", formType, nil); err != nil {
			lost++
		}
	}
	c.get("/issues/APP-7/comments/count").want("count", 100)
	if lost < 10 || lost > 50 {
		t.Errorf("%d of 100 replies were lost", lost)
	}
}

func BenchmarkGeneratedHistory(b *testing.B) {
	for _, issues := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(issues), func(b *testing.B) {
			var server *demo.Server
			for b.Loop() {
				server = demo.New(demo.Options{Bulk: issues})
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc>>20), "MB-held")
			runtime.KeepAlive(server)
		})
	}
}
