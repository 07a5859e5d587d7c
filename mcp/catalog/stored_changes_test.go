package catalog_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

var storedTime = regexp.MustCompile(`"20\d\d-\d\d-\d\dT[^"]*"`)

// The folder has a batch that was made and a proposal that waits. They must open for ever, so never edit them.
func TestChangesOfFormatOneAreUndoneAndMade(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	began := time.Now().Add(-time.Second).Format(`"` + time.RFC3339 + `"`)
	w.must(w.As(demo.MyID).Update("APP-5", "statusId=4", "comment=Made"))
	w.must(w.As(demo.MyID).Update("APP-6", "statusId=4", "comment=Made"))
	w.must(os.CopyFS(w.Home, os.DirFS("testdata/changes-format-1")))
	files, _ := filepath.Glob(filepath.Join(w.Home, "changes", "*"))
	for _, path := range files {
		stored, err := os.ReadFile(path)
		w.must(err)
		w.file(filepath.Dir(path), filepath.Base(path), storedTime.ReplaceAllString(strings.ReplaceAll(string(stored), "$URL", w.URL), began))
	}
	w.Allow(settings.Ask)

	catalogtest.Contains(t, w.undo("made"), "Taken back: APP-5, APP-6")
	w.wantIssue("APP-5", before, `{}`)
	w.allowLater("waiting")
	w.wantIssue("APP-17", nil, `{"actual_hours":6,"priority":"Low","attachments":["note.txt"]}`)
	if w.commentsSaying("APP-5", "Made") != 0 || w.commentsSaying("APP-17", "Waited") != 1 {
		t.Error("the comments are not as the records say")
	}
}
