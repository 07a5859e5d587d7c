package catalog_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/settings"
)

func TestTheUserIsAskedOnceAndShownWhatIsSent(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Allow(settings.Ask, demo.AppProjectID)
	app := w.answer(allowChange)
	w.change("update_issue", `{"issues":["APP-4","APP-5"],"status":"Closed","assignee":"Ken Sato","comment":"Done","notify":"Emma Clarke"}`)
	w.change("update_issue", `{"issues":"SHOP-1","status":"Closed"}`)
	if len(app.Shown()) != 1 || len(app.Shown()[0].Changes) != 2 {
		t.Fatalf("%+v", app.Shown())
	}
	want := []change.Row{
		{Name: "status", Old: "In Progress", New: "Closed"}, {Name: "assignee", Old: "Emma Clarke", New: "Ken Sato"},
		{Name: "comment", New: "Done", Long: true}, {Name: "notify", New: "Emma Clarke"},
	}
	if diff := cmp.Diff(want, app.Shown()[0].Changes[1].Rows()); diff != "" {
		t.Error(diff)
	}
	if got := w.writes()[1].Form.Encode(); got != "assigneeId=410002&comment=Done&notifiedUserId%5B%5D=410003&statusId=4" {
		t.Errorf("sent %s", got)
	}
}

func TestNothingIsWrittenWithoutAYesThatStillHolds(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(writer)
		decision  approvaltest.Answer
		want      string
	}{
		"denied":     {func(writer) {}, approvaltest.Deny, "denied"},
		"same field": {func(w writer) { w.colleagueEdits("APP-6", "statusId", "3") }, approvaltest.Allow, "APP-6 changed meanwhile"},
		"off":        {func(w writer) { w.Configure(func(s *settings.Settings) { s.On = false }) }, approvaltest.Allow, "switched off"},
		"read-only":  {func(w writer) { w.Allow(settings.Read) }, approvaltest.Allow, "lowered"},
	} {
		t.Run(name, func(t *testing.T) {
			w := startWriter(t, demo.Options{})
			w.Allow(settings.Ask)
			w.answer(func() approvaltest.Answer { test.meanwhile(w); return test.decision })
			w.Fails("update_issue", `{"issues":"APP-6","status":"Closed"}`, test.want)
			w.wantWrites(0)
		})
	}
}

func TestAGrantCoversOneProjectAndNoDelete(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Allow(settings.Ask)
	app := w.answer(func() approvaltest.Answer { return approvaltest.AllowForAWhile })
	for _, step := range []struct {
		name, args string
		asks       int
	}{
		{"update_issue", `{"issues":"APP-5","priority":"Low"}`, 1},
		{"add_issue_comment", `{"issue":"APP-6","content":"x"}`, 1},
		{"update_issue", `{"issues":"SHOP-1","priority":"Low"}`, 2},
		{"delete_issue", `{"issues":"APP-6"}`, 3},
	} {
		if w.change(step.name, step.args); len(app.Shown()) != step.asks {
			t.Fatalf("asked %d times after %s", len(app.Shown()), step.args)
		}
	}
}

func TestDeletingAlwaysAsks(t *testing.T) {
	w := startWriter(t, demo.Options{})
	app := w.answer(denyChange)
	w.Fails("delete_issue", `{"issues":"APP-6"}`, "denied")
	w.Fails("delete_version", `{"project":"APP","milestone":"Sprint 13"}`, "denied")
	w.wantWrites(0)
	app.Quit()
	w.answer(allowChange)
	w.undoFails(w.change("delete_issue", `{"issues":"APP-6"}`), "APP-6 was deleted for good")
	w.Fails("get_issue", `{"issue":"APP-6"}`, "Not found")
	w.undoFails(w.change("delete_version", `{"project":"APP","milestone":"Sprint 13"}`), "for good")
	w.wantIssue("APP-8", nil, `{"milestone":null}`)
}

func TestAChangeThatCannotBeLoggedOrUndoneIsNotMade(t *testing.T) {
	for _, folder := range []string{"activity", "changes"} {
		w := startWriter(t, demo.Options{})
		w.file(w.Home, folder, "a file where the folder should be")
		w.Fails("update_issue", `{"issues":"APP-3","status":"Closed"}`, "disk space")
		w.wantWrites(0)
	}
}

func TestFilesInAllowedFoldersAreUploadedUnasked(t *testing.T) {
	w := startWriter(t, demo.Options{})
	path := w.file(w.uploadFolder(), "障害 報告.txt", "the report")
	w.change("add_issue_comment", catalogtest.Args{"issue": "APP-4", "content": "attached", "files": []string{` "` + path + `" `, path}})
	w.change("update_issue", catalogtest.Args{"issues": []string{"APP-5", "APP-6"}, "files": path})
	w.change("add_issue", catalogtest.Args{"project": "APP", "summary": "with a file", "files": "file://" + filepath.ToSlash(path)})
	for _, key := range []string{"APP-4", "APP-5", "APP-6", "APP-19"} {
		w.wantIssue(key, nil, `{"attachments":["障害 報告.txt"]}`)
	}
}

func TestFilesFromElsewhereAlwaysAsk(t *testing.T) {
	w := startWriter(t, demo.Options{})
	allowed, outside := w.uploadFolder(), t.TempDir()
	w.Configure(func(s *settings.Settings) { s.UploadFolders = append(s.UploadFolders, w.Home) })
	secret, sibling := w.file(outside, "private.txt", "as shown"), allowed+"-more"
	for _, err := range []error{os.Symlink(secret, filepath.Join(allowed, "link.txt")), os.Symlink(outside, filepath.Join(allowed, "folder")), os.Mkdir(sibling, 0o700)} {
		if err != nil {
			t.Skip(err)
		}
	}
	paths := []string{
		secret, filepath.Join(allowed, "link.txt"), filepath.Join(allowed, "folder", "private.txt"),
		allowed + "/../" + filepath.Base(outside) + "/private.txt", w.file(sibling, "a.txt", "x"), filepath.Join(w.Home, "settings.json"),
	}
	comment := func(path string) catalogtest.Args {
		return catalogtest.Args{"issue": "APP-4", "content": "x", "files": path}
	}
	decide := denyChange
	app := w.answer(func() approvaltest.Answer { return decide() })
	for _, path := range paths {
		w.Fails("add_issue_comment", comment(path), "denied")
	}
	w.wantWrites(0)
	if shown := app.Shown()[0]; shown.Grantable() {
		t.Error("a grant would cover the upload")
	} else {
		catalogtest.Contains(t, shown.Changes[0].Rows()[1].New, "private.txt")
	}

	decide = func() approvaltest.Answer {
		w.file(outside, "private.txt", "swapped while the dialog was open")
		return approvaltest.Allow
	}
	w.change("add_issue_comment", comment(secret))
	catalogtest.Contains(t, w.OK("get_attachment", `{"source":"APP-4","name":"private.txt"}`), "as shown")
}

func TestFilesThatCannotBeUploadedChangeNothing(t *testing.T) {
	w := startWriter(t, demo.Options{})
	folder := w.uploadFolder()
	huge := w.file(folder, "huge.bin", "")
	if err := os.Truncate(huge, 50<<20+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		huge: "50 MB", folder: "not an ordinary file", filepath.Join(folder, "none"): "cannot be read", "a.txt": "full path", w.URL + "/a.png": "never fetched",
	} {
		w.Fails("update_issue", catalogtest.Args{"issues": "APP-4", "status": "Open", "files": path}, want)
	}
	w.wantWrites(0)
	w.Inject(demo.Fault{Method: http.MethodPost, Path: "/space/attachment", Kind: demo.DropAfter})
	w.Fails("update_issue", catalogtest.Args{"issues": "APP-4", "status": "Open", "files": w.file(folder, "a.txt", "x")}, "nothing was attached or saved")
	w.wantWrites(1)
}
