package feed

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"backlog-mcp/mcp/activity"
)

func ids(f *Feed) (ids []string) {
	for i := range f.Len() {
		ids = append(ids, f.At(i).ID)
	}
	return ids
}

func shownReason(entry activity.Entry) string {
	return map[string]string{"off": "スイッチがオフ"}[entry.Reason]
}

func TestFilters(t *testing.T) {
	f := New(10, shownReason)
	f.Add([]activity.Entry{
		{ID: "1", Client: "cursor", Tool: "get_issue", Target: "APP-3", Outcome: activity.OK},
		{ID: "2", Client: "zed", Tool: "update_issue", Target: "APP-3", Outcome: activity.OK, Writes: 1},
		{ID: "3", Client: "zed", Tool: "get_wiki", Outcome: activity.Refused, Reason: "off"},
		{ID: "4", Client: "zed", Tool: "undo", Outcome: activity.OK, Writes: 1, Undoes: "2"},
	})
	for filter, want := range map[Filter]string{
		{}: "4 3 2 1", {Kind: Changes}: "4 2", {Kind: Problems}: "3", {Client: "cursor"}: "1",
		{Search: "ａｐｐ－３　ZED"}: "2", {Search: "ｵﾌ"}: "3", {Search: "nothing"}: "", {Search: "4"}: "4",
	} {
		f.SetFilter(filter)
		if got := strings.Join(ids(f), " "); got != want {
			t.Errorf("%+v shows %q, want %q", filter, got, want)
		}
	}
	if !f.Find("2").Undone || f.Find("1").Undone {
		t.Error("only call 2 was undone")
	}
}

func TestFollowingEqualsFilteringAfresh(t *testing.T) {
	const limit = 40
	random := rand.New(rand.NewPCG(1, 2))
	outcomes := []activity.Outcome{activity.Running, activity.OK, activity.Error}
	f := New(limit, shownReason)
	f.SetFilter(Filter{Kind: Problems})
	for step := range 3000 {
		id := strconv.Itoa(step/2 + random.IntN(8)) // so that known calls get new outcomes
		f.Add([]activity.Entry{{ID: id, Outcome: outcomes[random.IntN(len(outcomes))]}})
		followed := ids(f)
		f.SetFilter(f.Filter())
		if afresh := ids(f); !slices.Equal(followed, afresh) || f.Total() > limit || f.Index(id) != slices.Index(afresh, id) {
			t.Fatalf("step %d: followed %v, afresh %v, %d kept, %s at %d", step, followed, afresh, f.Total(), id, f.Index(id))
		}
	}
}

func TestTightestRate(t *testing.T) {
	now := time.Now()
	f := New(10, shownReason)
	f.Add([]activity.Entry{
		{ID: "1", Rate: &activity.Rate{Bucket: "read", Remaining: 200, Limit: 600, Reset: now.Add(time.Minute)}},
		{ID: "2", Rate: &activity.Rate{Bucket: "search", Remaining: 100, Limit: 150, Reset: now.Add(time.Minute)}},
		{ID: "3", Rate: &activity.Rate{Bucket: "update", Remaining: 0, Limit: 150, Reset: now.Add(-time.Second)}},
	})
	if rate, _ := f.TightestRate(now); rate.Bucket != "read" {
		t.Errorf("the tightest is %+v", rate)
	}
}

func BenchmarkSearch100000(b *testing.B) {
	f := New(100_000, shownReason)
	for i := range 100_000 {
		f.Add([]activity.Entry{{ID: strconv.Itoa(i), Client: "cursor", Tool: "get_issue", Target: "APP-" + strconv.Itoa(i%500), Outcome: activity.OK}})
	}
	for b.Loop() {
		f.SetFilter(Filter{Search: "app-42"})
	}
}
