package catalog_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

// writer is a rig whose space may be written to.
type writer struct {
	*catalogtest.Rig
	t *testing.T
}

func startWriter(t *testing.T, options demo.Options) writer {
	t.Helper()
	w := writer{catalogtest.Start(t, options), t}
	w.Allow(settings.Write)
	return w
}

// writes returns the requests so far that were not reads.
func (w writer) writes() []demo.Request {
	return slices.DeleteFunc(w.Requests(), func(request demo.Request) bool { return request.Method == http.MethodGet })
}

func (w writer) wantWrites(count int) {
	w.t.Helper()
	if sent := w.writes(); len(sent) != count {
		w.t.Fatalf("%d writes were sent, want %d: %v", len(sent), count, sent)
	}
}

// issue returns get_issue's answer, with custom fields among the rest and without who changed it when.
func (w writer) issue(key string) map[string]any {
	w.t.Helper()
	fields := catalogtest.Get[map[string]any](w.Rig, "get_issue", catalogtest.Args{"issue": key})
	custom, _ := fields["custom_fields"].(map[string]any)
	for name, value := range custom {
		fields[name] = value
	}
	for _, name := range []string{"custom_fields", "updated", "updated_by", "text_version"} {
		delete(fields, name)
	}
	return fields
}

// wantIssue fails unless the issue is base with the members of a JSON object put in. A null takes one out.
func (w writer) wantIssue(key string, base map[string]any, changed string) {
	w.t.Helper()
	var changes map[string]any
	if err := json.Unmarshal([]byte(changed), &changes); err != nil {
		w.t.Fatal(err)
	}
	got := w.issue(key)
	for name, value := range changes {
		if !cmp.Equal(got[name], value) {
			w.t.Errorf("%s of %s is %v, want %v", name, key, got[name], value)
		}
	}
	unnamed := cmp.FilterPath(func(path cmp.Path) bool {
		index, isMember := path.Last().(cmp.MapIndex)
		if !isMember {
			return false
		}
		_, named := changes[index.Key().String()]
		return named
	}, cmp.Ignore())
	if diff := cmp.Diff(base, got, unnamed); base != nil && diff != "" {
		w.t.Errorf("other fields of %s changed:\n%s", key, diff)
	}
}

// as makes a request as someone else, or as the user in a browser.
func (w writer) as(key, method, path string, form url.Values) string {
	status, body := w.Do(key, method, path, form)
	if status >= http.StatusMultipleChoices {
		w.t.Errorf("%s %s: %d %s", method, path, status, body)
	}
	return string(body)
}

func (w writer) colleagueEdits(key, param, value string) {
	w.as(demo.ColleagueAPIKey, http.MethodPatch, "/issues/"+key, url.Values{param: {value}})
}

// change makes a call that must succeed, and returns its id in the log.
func (w writer) change(name string, arguments any) string {
	w.t.Helper()
	result := w.Call(name, arguments)
	if result.IsError {
		w.t.Fatalf("%s %.300v failed: %s", name, arguments, result.Text)
	}
	return result.ID
}

func (w writer) undo(id string) string {
	w.t.Helper()
	undone, err := w.Pipeline.Undo(w.t.Context(), w.Caller, id)
	if err != nil {
		w.t.Fatalf("undo: %v", err)
	}
	return undone.Summary
}

func (w writer) undoFails(id string, wanted ...string) {
	w.t.Helper()
	undone, err := w.Pipeline.Undo(w.t.Context(), w.Caller, id)
	if err == nil {
		w.t.Fatalf("undo did not fail: %s", undone.Summary)
	}
	catalogtest.Contains(w.t, err.Error(), wanted...)
}

// answer stands in for the app and its user.
func (w writer) answer(decide func() approvaltest.Answer) *approvaltest.App {
	w.t.Helper()
	return approvaltest.Start(w.t, w.Home, decide)
}

// allowLater allows a proposal that waits, but for the items in skip, and has it made.
func (w writer) allowLater(id string, skip ...int) change.Report {
	w.t.Helper()
	waiting, err := w.Proposals.Get(id)
	if err == nil {
		err = w.Proposals.Allow(waiting, skip)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	report, err := w.Commits.Finish(w.t.Context(), id, func(int, int) {})
	if err != nil {
		w.t.Errorf("making %s: %v", id, err)
	}
	return report
}

var allowChange, denyChange = approvaltest.Always(approvaltest.Allow), approvaltest.Always(approvaltest.Deny)

// uploadFolder returns a new folder that files may be uploaded from.
func (w writer) uploadFolder() string {
	folder := w.t.TempDir()
	w.Configure(func(stored *settings.Settings) { stored.UploadFolders = append(stored.UploadFolders, folder) })
	return folder
}

func (w writer) file(folder, name, content string) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.t.Error(err)
	}
	return path
}

func (w writer) report(result result.Result) (report change.Batch) {
	w.t.Helper()
	if err := json.Unmarshal([]byte(result.Text), &report); err != nil {
		w.t.Fatalf("%v: %s", err, result.Text)
	}
	return report
}

func writablePages(t *testing.T) *catalogtest.Rig {
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Write)
	return rig
}

// changePage makes a call that must succeed, and returns the function that undoes it.
func changePage(t *testing.T, rig *catalogtest.Rig, name string, arguments any) (undo func() (string, error)) {
	t.Helper()
	result := rig.Call(name, arguments)
	if result.IsError {
		t.Fatalf("%s failed: %s", name, result.Text)
	}
	return func() (string, error) {
		rig.Restart()
		undone, err := rig.Pipeline.Undo(t.Context(), rig.Caller, result.ID)
		return undone.Summary, err
	}
}

func mustUndoPage(t *testing.T, undo func() (string, error), says ...string) {
	t.Helper()
	summary, err := undo()
	if err != nil {
		t.Fatal(err)
	}
	catalogtest.Contains(t, summary, says...)
}

func mustRefuseUndo(t *testing.T, undo func() (string, error), says string) {
	t.Helper()
	if _, err := undo(); err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("undo gave %v, want a refusal with %q", err, says)
	}
}

// uploadablePageFile makes a file in a folder that uploads are allowed from.
func uploadablePageFile(t *testing.T, rig *catalogtest.Rig, name, text string) string {
	t.Helper()
	folder := t.TempDir()
	rig.Configure(func(stored *settings.Settings) { stored.UploadFolders = append(stored.UploadFolders, folder) })
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
