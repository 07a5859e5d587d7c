package find_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestAnEditedCommentIsFoundByAFullSyncOrIfItIsOurs(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	theirs, mine := r.comment(demo.AdminID, "APP-2", "walrus"), r.comment(demo.MyID, "APP-4", "narwhal")
	r.first(args{"query": "walrus"}, "APP-2")
	r.first(args{"query": "narwhal"}, "APP-4")
	r.must(r.admin().EditComment("APP-2", theirs, "penguin"))
	r.none(args{"query": "penguin"})

	r.Allow(settings.Write)
	r.OK("update_issue_comment", args{"issue": "app-4", "comment_id": mine, "content": "albatross", "text_version": text.Version("narwhal")})
	r.first(args{"query": "albatross"}, "APP-4")
	r.none(args{"query": "narwhal"})

	r.sync(index.Full)
	r.first(args{"query": "penguin"}, "APP-2")
	r.none(args{"query": "walrus"})
}

func TestAFeedThatDroppedEntriesIsMadeUpForInTheSameCall(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	key := r.addIssue("Zebra crossing is drawn twice")
	r.must(r.admin().DeleteIssue("APP-8"))
	r.DropActivities(0)
	r.first(args{"query": "zebra"}, key)
	r.wantRows("SELECT count(*) FROM issues WHERE key = 'APP-8'", `[[0]]`)
	r.ResetRequests()
	r.first(args{"query": "zebra"}, key)
	if requests := r.Stats().Requests; requests != 1 {
		t.Errorf("the next call made %d requests", requests)
	}
}

func TestBacklogThatRefusesOrCannotBeReached(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	r.Inject(demo.Fault{Kind: demo.DropAfter})
	catalogtest.Contains(t, r.query("SELECT count(*) FROM issues").Index, "could not be reached", "minutes ago")
	catalogtest.Contains(t, r.OK("search", args{"query": "token refresh"}), "could not be reached", "APP-")
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		r.ClearFaults()
		r.Inject(demo.Fault{Status: status, Body: `{"errors":[{"message":"No.","code":11}]}`})
		r.Fails("query", args{"sql": "SELECT count(*) FROM issues"})
		r.Fails("search", args{"query": "token refresh"})
	}
}

func TestAChangeThatBacklogFailedToServeIsFetchedByTheNextCall(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	r.comment(demo.AdminID, "APP-2", "walrus")
	r.Inject(demo.Fault{Path: "/issues/*/comments", Status: http.StatusOK, Body: "not JSON", Times: 1})
	catalogtest.Contains(t, r.search(args{"query": "walrus"}).Index, "not read again yet")
	r.first(args{"query": "walrus"}, "APP-2")
}

func TestAFieldOfAnUnexpectedTypeIsOwnedUpTo(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{Bulk: 20})
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{Projects: []int64{demo.BulkProjectID}}))
	r.SetQuirks(demo.Quirks{HoursAsText: true, NoDocuments: true, NoWikis: true})
	r.sync(index.Sweep)
	catalogtest.Contains(t, r.query("SELECT sum(estimated_hours) FROM issues").Index, "estimatedHours")
	r.SetQuirks(demo.Quirks{})
	r.sync(index.Sweep)
	if note := r.query("SELECT 1").Index; strings.Contains(note, "estimatedHours") {
		t.Errorf("the warning outlasts a clean sweep: %s", note)
	}
}

func TestAnIncompleteIndexSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{})
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{Projects: []int64{demo.AppProjectID}}))
	r.Inject(demo.Fault{Path: fmt.Sprintf("/issues/%d/comments", demo.ReviewIssueID), Body: "not JSON", Status: http.StatusOK})
	r.must(r.trySync(index.Sweep))
	if status := r.status(); status.Left != 1 || status.Problem == "" {
		t.Errorf("%d items are left, because of %q", status.Left, status.Problem)
	}
	catalogtest.Contains(t, r.query("SELECT count(*) FROM hours").Index, "of 1 items are not read yet", "Left out", demo.JapaneseProject)
	// A project that is asked for by name is searched in Backlog.
	outside := r.search(args{"query": "注文", "project": demo.JapaneseProject})
	if len(outside.Results) == 0 || !strings.Contains(outside.Index, "may be incomplete") {
		t.Errorf("a project outside the index gave %+v", outside)
	}
	r.ClearFaults()
	r.sync(index.Sweep)
	if note := r.search(args{"query": "token", "project": demo.AppProject}).Index; note != "" {
		t.Errorf("a complete answer has the note %q", note)
	}
}

func TestAFillLeavesHalfOfEachBudget(t *testing.T) {
	t.Parallel()
	const reads, searches = 60, 10
	r := emptyRig(t, demo.Options{Bulk: 30, RateLimits: demo.RateLimits{Read: reads, Search: searches, Update: 10, Icon: 10, Window: time.Hour}})
	r.Spaces.SearchPause = 0
	kept, err := r.Spaces.IndexAt(r.URL)
	r.must(err)
	// The fill can only wait once its half is spent, and the switch then stops it.
	lastRequests := -1
	err = kept.Fill(t.Context(), index.Sweep, func(index.Status) {
		if requests := r.Stats().Requests; requests == lastRequests {
			r.Configure(func(stored *settings.Settings) { stored.On = false })
		} else {
			lastRequests = requests
		}
	})
	if err == nil || !strings.Contains(err.Error(), "switched off") {
		t.Fatalf("the fill ended with %v", err)
	}
	searched := 0
	for _, request := range r.Requests() {
		if request.Path == "/issues" || request.Path == "/wikis" || request.Path == "/issues/count" {
			searched++
		}
	}
	stats := r.Stats()
	if read := stats.Requests - searched; read > reads/2 || read < reads/3 || searched > searches/2 || stats.MaxParallel > 1 {
		t.Errorf("it made %d reads and %d searches, %d at once", read, searched, stats.MaxParallel)
	}
}

func TestParallelCallsAndAFillAgree(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{Bulk: 80, Jitter: 3 * time.Millisecond})
	var calls sync.WaitGroup
	for i := range 4 {
		calls.Go(func() {
			for round := range 5 {
				summary := fmt.Sprintf("writer %d round %d", i, round)
				key := fmt.Sprintf("BULK-%d", 10+i)
				if err := r.admin().Update(key, "summary="+summary); err != nil {
					t.Error(err)
				}
				if answer := r.Call("query", args{"sql": "SELECT summary FROM issues WHERE key = '" + key + "'"}); answer.IsError {
					t.Error(answer.Text)
				} else if !strings.Contains(answer.Text, summary) && !strings.Contains(answer.Text, "Incomplete") {
					t.Errorf("%s is missing, unsaid, from %s", summary, answer.Text)
				}
			}
		})
	}
	r.must(r.trySync(index.Sweep))
	calls.Wait()
	r.wantTheDemosRecords(demo.AppProject, demo.JapaneseProject, demo.SecretProject, demo.ArchivedProject, demo.BulkProject)
}

func (r rig) databases() []string {
	r.t.Helper()
	paths, err := filepath.Glob(filepath.Join(r.Home, "index", "*.db"))
	r.must(err)
	return paths
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	const everything = "SELECT count(*), sum(length(content)) FROM comments"
	want := r.allRows(everything)
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":    func([]byte) []byte { return nil },
		"cut short":  func(data []byte) []byte { return data[:len(data)/2] },
		"first page": func(data []byte) []byte { data[20]++; return data },
		"later pages": func(data []byte) []byte {
			for i := len(data) / 2; i < len(data); i += 4096 {
				data[i]++
			}
			return data
		},
	} {
		data, err := os.ReadFile(r.databases()[0])
		r.must(err)
		r.must(os.WriteFile(r.databases()[0], damage(data), 0o600))
		r.query(everything)
		r.sync(index.Sweep)
		if got := r.allRows(everything); got[0] != want[0] {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestEachKeyHasItsOwnFileAndLogoutDeletesAll(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	first := r.databases()[0]
	r.UseKey(demo.ColleagueAPIKey)
	r.sync(index.Sweep)
	r.wantRows("SELECT me()", `[["Emma Clarke"]]`)

	for days, want := range []int{29: 2, 31: 1} {
		if want > 0 {
			r.must(os.Chtimes(first, time.Time{}, time.Now().AddDate(0, 0, -days)))
			r.must(index.DeleteUnused(r.Home))
			if got := len(r.databases()); got != want {
				t.Errorf("after %d days there are %d indexes, want %d", days, got, want)
			}
		}
	}
	r.UseKey(demo.APIKey)
	r.query("SELECT 1")
	r.must(r.Spaces.Logout(t.Context(), r.URL))
	if left := r.indexFiles(); len(left) > 0 {
		t.Errorf("logout left %v", left)
	}
}
