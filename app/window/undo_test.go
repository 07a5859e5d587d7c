//go:build !headless

package window

import (
	"fmt"
	"regexp"
	"testing"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

func TestUndoShowsWhatItRestores(t *testing.T) {
	r := demoRig(t, settings.Write)
	r.press("Activity")
	r.host.Pipeline.Call(r.ctx, state.WindowCaller(), "update_issue", []byte(`{"issues":["APP-4","APP-7"],"estimated_hours":77}`))
	r.fillIn("", "app-7")
	r.see("APP-4 +1")
	find(r, "", func(*ui.List) bool { return true }).TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	r.see("APP-4, APP-7")
	r.see("Undo restores APP-4")
	r.press("Undo…")
	r.see("Update issue: APP-7")
	r.see("Estimated hours: 77  →")
	r.press("Undo")
	r.see("The change was undone")
	r.see("APP-7")
	r.press("Close")
	r.see("Calls: 2") // the search finds the undo too
}

func TestTheLogNamesTargetsAndFaultsWithoutTexts(t *testing.T) {
	r := demoRig(t, settings.Write)
	logged := func(name, arguments string) activity.Entry {
		entry, err := r.host.Log.Find(r.call("zed", name, arguments)().ID)
		r.must(err)
		return entry
	}
	page := logged("add_wiki", `{"project":"APP","name":"Salaries","content":"x"}`).Target
	if !regexp.MustCompile(`^APP wiki page \d+$`).MatchString(page) {
		t.Fatalf("a new page was logged as %q", page)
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
