package find_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/settings"
)

func TestThousandsOfChangesEndAsAnIndexFromScratch(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{Bulk: 250})
	r.must(r.admin().RenameStatus(demo.AppProject, demo.CustomStatus, "Checking"))
	random := rand.New(rand.NewPCG(12, 2027))
	events := map[int]func(){
		3:  func() { r.DropActivities(5) },
		5:  func() { r.must(r.admin().RenameProjectKey(demo.BulkProject, "CORE")) },
		9:  func() { r.Allow(settings.Hidden, demo.AppProjectID) },
		11: func() { r.Allow(settings.Read, demo.AppProjectID) },
		13: func() { r.must(r.admin().RemoveMember(demo.JapaneseProject, demo.MyID)) },
		15: func() { r.Allow(settings.Hidden, demo.SecretProjectID) },
		16: func() { r.must(r.admin().RenameProjectKey(demo.AppProject, demo.BulkProject)) },
		17: func() { r.DropActivities(0) },
		18: func() { r.interruptedSync() },
	}
	for round := range 20 {
		for range 100 {
			r.RandomChange(random, []int64{demo.BulkProjectID, demo.BulkProjectID, demo.AppProjectID, demo.JapaneseProjectID}[random.IntN(4)])
		}
		if event := events[round]; event != nil {
			event()
		}
		if round%2 == 1 {
			r.query("SELECT count(*) FROM issues")
		}
	}
	r.sync(index.Full)
	kept := r.everything()
	r.wantTheDemosRecords("CORE", demo.BulkProject, demo.ArchivedProject)

	r.must(r.Spaces.TurnIndexOff(r.URL))
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{}))
	r.sync(index.Sweep)
	if diff := cmp.Diff(r.everything(), kept); diff != "" {
		t.Errorf("the index differs from a new one (-new +kept):\n%.4000s", diff)
	}
}

// Without any sweep, the feed alone must bring every change that it shows.
func TestACallSeesWhatTheFeedShows(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{Bulk: 60})
	random := rand.New(rand.NewPCG(4, 4))
	for range 4 {
		for range 40 {
			r.RandomChange(random, demo.BulkProjectID)
		}
		var want []string
		for _, issue := range r.Issues(demo.BulkProject) {
			want = append(want, line(issue.Key, issue.Summary, issue.Assignee, issue.DueDate, hoursOf(issue.ActualHours)))
		}
		r.wantLines("SELECT key, summary, assignee, due_date, actual_hours FROM issues WHERE project = 'BULK'", want)
		r.wantThePages(demo.BulkProject)
	}
}

// interruptedSync loses the connection in the middle of a sweep.
func (r rig) interruptedSync() {
	r.t.Helper()
	r.Inject(demo.Fault{Skip: 25, Kind: demo.DropAfter})
	defer r.ClearFaults()
	if err := r.trySync(index.Full); backlog.KindOf(err) != backlog.Network {
		r.t.Fatalf("a sync with no network ended with %v", err)
	}
}

// everything returns all rows of all views, and what a few searches find.
func (r rig) everything() map[string][]string {
	r.t.Helper()
	all := map[string][]string{}
	for _, view := range index.Views() {
		all[view.Name] = slices.Sorted(slices.Values(r.allRows("SELECT * FROM " + view.Name)))
		if len(all[view.Name]) == 0 {
			r.t.Errorf("%s is empty, so comparing it proves nothing", view.Name)
		}
	}
	for _, query := range []string{`"クーポン管理"`, "token refresh", "login-error.png"} {
		all[query] = slices.Sorted(slices.Values(r.search(args{"query": query, "limit": 100}).refs()))
	}
	return all
}

func (r rig) wantLines(sql string, want []string) {
	r.t.Helper()
	got := r.allRows(sql)
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, append([]string(nil), got...)); diff != "" {
		r.t.Errorf("%s (-demo +index):\n%.3000s", sql, diff)
	}
}

func hoursOf(hours *float64) any {
	if hours == nil {
		return nil
	}
	return *hours
}

func minute(moment time.Time) string { return moment.Format("2006-01-02 15:04") }

func flag(isSet bool) int {
	if isSet {
		return 1
	}
	return 0
}

func (r rig) wantThePages(projects ...string) {
	r.t.Helper()
	var pages []string
	for _, page := range r.Pages(projects...) {
		pages = append(pages, line(page.ID, page.Kind, page.Project, page.Title, page.Text, minute(page.Updated)))
	}
	r.wantLines("SELECT ref, kind, project, title, content, updated FROM pages WHERE project IN ('"+strings.Join(projects, "','")+"')", pages)
}

// wantTheDemosRecords compares the views with what the space itself holds. These must be all the visible projects.
func (r rig) wantTheDemosRecords(projects ...string) {
	r.t.Helper()
	var issues, values, comments, changes, periods, hours []string
	for _, issue := range r.Issues(projects...) {
		past := pastOf(issue)
		issues = append(issues, line(issue.Key, issue.Project, issue.Summary, issue.Description, issue.Type, issue.Status, issue.Priority,
			issue.Resolution, issue.Assignee, issue.Parent, flag(len(issue.Children) > 0), issue.StartDate, issue.DueDate,
			hoursOf(issue.EstimatedHours), hoursOf(issue.ActualHours), minute(issue.Created), issue.CreatedBy, minute(issue.Updated),
			past.closed, past.reopened, past.postponed))
		periods = append(periods, line(issue.Key, past.statusChanges+1, minute(issue.Created), issue.Status))
		if issue.ActualHours != nil && *issue.ActualHours != 0 {
			hours = append(hours, line(issue.Key, *issue.ActualHours))
		}
		for field, names := range map[string][]string{"milestone": issue.Milestones, "version": issue.Versions, "category": issue.Categories} {
			for _, name := range names {
				values = append(values, line(issue.Key, field, name))
			}
		}
		for field := range maps.Keys(issue.CustomFields) {
			values = append(values, line(issue.Key, field, nil))
		}
		for _, comment := range issue.Comments {
			if comment.Text != "" {
				comments = append(comments, line(issue.Key, comment.ID, comment.Author, minute(comment.At), comment.Text))
			}
			for _, change := range comment.Changes {
				if change.Old != "" || change.New != "" {
					changes = append(changes, line(issue.Key, minute(comment.At), comment.Author, backlog.FieldName(change.Field), change.New))
				}
			}
		}
	}
	r.wantLines("SELECT * FROM issues", issues)
	r.wantLines("SELECT DISTINCT issue, field, iif(field IN ('milestone','version','category'), value) FROM issue_values", values)
	r.wantLines("SELECT * FROM comments", comments)
	r.wantLines("SELECT issue, at, author, field, new_value FROM changes", changes)
	r.wantLines("SELECT issue, count(*), min(since), max(iif(until IS NULL, status)) FROM status_periods GROUP BY 1", periods)
	r.wantLines("SELECT issue, sum(hours) FROM hours GROUP BY 1 HAVING abs(sum(hours)) > 0.001", hours)
	r.wantThePages(projects...)
}

type past struct {
	closed                             string
	reopened, postponed, statusChanges int
}

// pastOf goes by the ids of statuses, which the index never sees.
func pastOf(issue demo.IssueRecord) (p past) {
	isDone := func(id string) bool { return id == "3" || id == "4" }
	due := ""
	for _, comment := range issue.Comments {
		for _, change := range comment.Changes {
			switch change.Field {
			case "status":
				p.statusChanges++
				p.reopened += flag(isDone(change.OldID) && !isDone(change.NewID))
				p.closed = minute(comment.At)
			case "limitDate":
				if change.Old != "" {
					due = change.Old
				}
				p.postponed += flag(due != "" && change.New > due)
				due = change.New
			}
		}
	}
	if p.closed == "" {
		p.closed = minute(issue.Created)
	}
	if issue.StatusID != backlog.StatusClosed {
		p.closed = ""
	}
	return p
}

func TestEveryKindOfHostGivesTheSameIndex(t *testing.T) {
	t.Parallel()
	for name, quirks := range map[string]demo.Quirks{
		"old lists": {MaxOffset: 120, InclusiveIDBounds: true, IssueListNeedsProject: true, DaysInUTC: true, UntilExcludesDay: true},
		"old host":  {NoRelatedIssues: true, NoRateLimit: true, LocalMidnightDates: true, PullRequestsOldestFirst: true, WikiListHasBodies: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := emptyRig(t, demo.Options{Bulk: 330})
			r.SetQuirks(quirks)
			r.sync(index.Sweep)
			r.wantTheDemosRecords(demo.AppProject, demo.JapaneseProject, demo.SecretProject, demo.ArchivedProject, demo.BulkProject)
		})
	}
}

func TestDeletionsDuringAListingHideNoIssue(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{Bulk: 230})
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{Projects: []int64{demo.BulkProjectID}}))
	r.Inject(demo.Fault{Path: "/issues", Skip: 1, Times: 1, Before: func() {
		for _, issue := range r.Issues(demo.BulkProject)[200:215] {
			_ = r.admin().DeleteIssue(issue.Key) // A parent is refused, and the others are enough.
		}
	}})
	r.sync(index.Sweep)
	if left := len(r.Issues(demo.BulkProject)); left > 225 {
		t.Fatalf("%d issues are left, so the list did not move", left)
	}
	r.wantTheDemosRecords(demo.BulkProject)
}
