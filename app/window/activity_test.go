//go:build !headless

package window

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/settings"
)

// pickRow selects the next row of the first list in sight.
func (r *rig) pickRow() {
	r.t.Helper()
	find(r, "", func(*ui.List) bool { return true }).TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
}

func TestActivityFiltersAndDetails(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Activity")
	r.see("No calls yet")
	r.call("zed", "get_issues", `{"project":"APP","assignee":"me"}`)()
	r.flip("")
	r.see("You switched access off")
	refused := r.call("zed", "get_project_list", `{}`)()
	r.see("Zed tried to list the projects")
	r.see("Today\n1\nRead\n0\nChanged\n0\nWaiting\n1\nRefused")

	r.press("Everything")
	r.choose(int(feed.Refused))
	r.see("Entries: 1 of")
	r.pickRow()
	r.see(refused.ID)
	r.see("Turn on the switch")

	r.fillIn("", "ａｐｐ－３")
	r.see("No call matches")
	r.press("Refused")
	r.choose(0)
	r.see("Zed searched my issues in APP")
	r.pickRow()
	r.see("Assignee: me")
	r.see("APP-3")
}

func TestActivityFollowsTheLanguageAndALongLog(t *testing.T) {
	r := newRig(t)
	r.store(func(s *settings.Settings) { s.UseDemo = true })
	for number := range 450 {
		entry := activity.Entry{ID: activity.NewID(), Client: "zed", Tool: "get_issue", Target: fmt.Sprint("APP-", number+1), Outcome: activity.OK}
		r.must(r.host.Log.Append(entry))
	}
	r.open().see("Entries: 450")
	r.fillIn("", "APP-2")
	r.see("Entries: 1 of 450")
	r.store(func(s *settings.Settings) { s.Language = "ja" })
	r.see("ZedがAPP-2を閲覧しました")
}

func TestUndoTellsBeforehandWhatItRestoresAndWhatStays(t *testing.T) {
	r := demoRig(t, settings.Write)
	r.press("Activity")
	r.call("zed", "update_issue", `{"issues":["APP-4","APP-7"],"estimated_hours":77,"comment":"Re-estimated"}`)()
	r.fillIn("", "app-7")
	r.see("Zed set the estimated hours of 2 issues to 77 and commented on each")
	r.pickRow()
	r.see("Re-estimated")
	r.press("Undo…")
	r.see("Undo the changes to 2 items?")
	r.see(commit.Withdrawn)
	r.see("estimated hours 77 →")
	r.press("Undo")
	r.see("Taken back: APP-4, APP-7")
	r.press("Close")
	r.see("Entries: 2") // the search finds the undo too
	r.see("Undone")
	r.seeNo("Undo…")
}

func TestExportHasOldAndNewValuesAndNoFormula(t *testing.T) {
	r := demoRig(t, settings.Write)
	r.press("Activity")
	r.call("=cmd|x", "update_issue", `{"issues":["APP-4","APP-7"],"estimated_hours":77,"comment":"A private remark"}`)()
	r.call("zed", "get_issues", `{"project":"SHOP"}`)()
	r.call("zed", "get_myself", `{}`)()
	r.see("Zed looked up my account")
	r.fillIn("", "issue")

	var file bytes.Buffer
	count, err := r.state.Calls.Export().WriteCSV(r.ctx, &file, r.host.Log, r.host.Proposals)
	r.must(err)
	written, hasMark := strings.CutPrefix(file.String(), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(written)).ReadAll()
	r.must(err)
	if count != 2 || len(rows) != 4 || !hasMark || strings.Contains(written, "private remark") {
		t.Fatalf("%d calls:\n%s", count, written)
	}
	if !strings.Contains(rows[1][7], "SHOP-5") || !strings.HasPrefix(rows[3][4], "APP-7") || !strings.Contains(rows[3][5], "→ 77") {
		t.Errorf("the rows are %q", rows)
	}
	if cells := slices.Concat(rows...); slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
		t.Errorf("a cell is a formula: %q", rows)
	}
}

func TestTheLogNamesTargetsAndFaultsWithoutTexts(t *testing.T) {
	r := demoRig(t, settings.Write)
	logged := func(name, arguments string) activity.Entry {
		entry, err := r.host.Log.Find(r.call("zed", name, arguments)().ID)
		r.must(err)
		return entry
	}
	added := logged("add_wiki", `{"project":"APP","name":"Salaries","content":"x"}`)
	page := added.Target
	if added.Page != "Salaries" || added.Arguments != nil || !regexp.MustCompile(`^APP wiki page \d+$`).MatchString(page) {
		t.Fatalf("a new page was logged as %+v", added)
	}
	for name, more := range map[string]string{"get_wiki": "", "update_wiki": `,"append":"y"`} {
		if got := logged(name, fmt.Sprintf(`{"wiki":%q%s}`, page[len("APP wiki page "):], more)).Target; got != page {
			t.Errorf("%s was logged as %q", name, got)
		}
	}
	for arguments, want := range map[string]string{
		`{"issues":"APP-3","status":"Dnoe"}`: "unknown_name", `{"issues":"APP-3","state":"Open"}`: "unknown_argument", `{"status":"Open"}`: "missing_argument",
	} {
		if got := logged("update_issue", arguments).Reason; got != want || words.Reason(got) == "" {
			t.Errorf("%s was logged as %q", arguments, got)
		}
	}
}

func TestWhatSearchAndQueryReturnIsFound(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Activity")
	r.call("zed", "search", `{"query":"login fails"}`)()
	r.call("zed", "query", `{"sql":"select key from issues where key = 'APP-' || 3"}`)()
	r.fillIn("", "APP-3")
	r.see("Zed searched Backlog for “login fails”: ")
	r.see("Zed analysed the index: 1 found")
}
