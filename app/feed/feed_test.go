package feed

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"backlog-mcp/app/sentence"
	"backlog-mcp/mcp/activity"
)

var noon = time.Date(2027, 3, 2, 12, 0, 0, 0, time.Local)

func callOf(entry activity.Entry) *Call { return NewCall(entry, sentence.Record{}) }

func ids(f *Feed) (ids []string) {
	for i := range f.Len() {
		ids = append(ids, f.At(i).ID)
	}
	return ids
}

func TestFiltersAndGlance(t *testing.T) {
	f := New(10)
	for i, entry := range []activity.Entry{
		{ID: "a1", Client: "cursor", Tool: "get_issues", Returned: []string{"APP-31", "SHOP-2"}, Outcome: activity.OK},
		{ID: "a2", Client: "zed", Tool: "update_issue", Target: "APP-3", Outcome: activity.OK, Writes: 1},
		{ID: "a3", Client: "zed", Tool: "get_wiki", Page: "議事ログ", Outcome: activity.Refused, Reason: "off"},
		{ID: "a4", Client: "zed", Tool: "undo", Outcome: activity.OK, Writes: 1, Undoes: "a2"},
		{ID: "a5", Client: "zed", Tool: "delete_issue", Target: "MYAPP-3", Outcome: activity.Waiting},
	} {
		entry.Time = noon.Add(time.Duration(i-3) * 5 * time.Hour)
		f.Add(callOf(entry))
	}
	for filter, want := range map[Filter]string{
		{}: "a5 a4 a3 a2 a1", {Kind: Changed}: "a4 a2", {Kind: Refused}: "a3", {Kind: Waiting}: "a5", {Client: "Cursor"}: "a1",
		{Project: "APP"}: "a2 a1", {Day: DayOf(noon).AddDate(0, 0, -1)}: "a1",
		{Search: "ａｐｐ－３　ZED"}: "a2", {Search: "appー3"}: "a2", {Search: "shop-2"}: "a1", {Search: "https://x.backlog.jp/view/APP-31"}: "a1",
		{Search: "ﾛｸﾞ"}: "a3", {Search: "switched off"}: "a3", {Search: "nothing"}: "", {Search: "a4"}: "a4",
	} {
		f.SetFilter(filter)
		if got := strings.Join(ids(f), " "); got != want {
			t.Errorf("%+v shows %q, want %q", filter, got, want)
		}
	}
	if !f.IsUndone("a2") || f.IsUndone("a1") {
		t.Error("only call a2 was undone")
	}
	f.SetFilter(Filter{})
	if today := f.Glance(noon); today.Counts != (Counts{Changed: 2, Waiting: 1, Refused: 1}) || today.Hours[7][Refused] != 1 {
		t.Errorf("today is %v", today)
	}
}

func TestAWriteThatBacklogRefusedIsNoChange(t *testing.T) {
	entry := activity.Entry{Tool: "update_issue", Outcome: activity.Error, Writes: 1}
	if kind := callOf(entry).Facts().Kind; kind != Failed {
		t.Errorf("its kind is %d", kind)
	}
	if kind := NewCall(entry, sentence.Record{Made: true}).Facts().Kind; kind != Changed {
		t.Errorf("with a part made, its kind is %d", kind)
	}
}

func TestFollowingEqualsFilteringAfresh(t *testing.T) {
	const limit = 40
	random := rand.New(rand.NewPCG(1, 2))
	outcomes := []activity.Outcome{activity.Running, activity.OK, activity.Error}
	f := New(limit)
	f.SetFilter(Filter{Kind: Failed})
	for step := range 3000 {
		number := step/2 + random.IntN(8) // so that known calls get new outcomes
		id := strconv.Itoa(number)
		call := callOf(activity.Entry{ID: id, Time: noon.Add(time.Duration(number)), Outcome: outcomes[random.IntN(len(outcomes))]})
		if step%50 == 0 {
			f.AddHistory([]*Call{call})
		} else {
			f.Add(call)
		}
		followed := ids(f)
		f.SetFilter(f.Filter())
		if afresh := ids(f); !slices.Equal(followed, afresh) || f.Total() > limit || f.Index(id) != slices.Index(afresh, id) {
			t.Fatalf("step %d: followed %v, afresh %v, %d kept, %s at %d", step, followed, afresh, f.Total(), id, f.Index(id))
		}
	}
}

func TestTightestRate(t *testing.T) {
	f := New(10)
	for _, rate := range []activity.Rate{
		{Bucket: "read", Remaining: 200, Limit: 600, Reset: noon.Add(time.Minute)},
		{Bucket: "search", Remaining: 100, Limit: 150, Reset: noon.Add(time.Minute)},
		{Bucket: "update", Remaining: 0, Limit: 150, Reset: noon.Add(-time.Second)},
	} {
		f.NoteRate(activity.Entry{Rate: &rate})
	}
	if rate := f.TightestRate(noon); rate.Bucket != "read" {
		t.Errorf("the tightest is %+v", rate)
	}
}
