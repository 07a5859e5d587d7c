package catalog_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
)

// releasedUndo is a call, and the files that the first release kept to undo it.
type releasedUndo struct {
	Tool      string                     `json:"tool"`
	Arguments catalogtest.Args           `json:"arguments"`
	Files     map[string]json.RawMessage `json:"files"`
}

// plantUndo stores a released record as that of the call "old". $URL and $COMMENT in it are filled in.
func (w writer) plantUndo(files map[string]json.RawMessage, comment int64) {
	folder := filepath.Join(w.Home, "undo")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		w.t.Fatal(err)
	}
	for name, content := range files {
		w.file(folder, name, strings.NewReplacer("$URL", w.URL, `"$COMMENT"`, fmt.Sprint(comment)).Replace(string(content)))
	}
}

var timesAndEditors = regexp.MustCompile(`,?"(updated|updated_by|last_change|revision)":("[^"]*"|\d+)`)

// undoableState is all that the released records change.
func (w writer) undoableState() (state string) {
	for _, read := range [][2]string{
		{"get_issue", `{"issue":"APP-3"}`}, {"get_issue", `{"issue":"APP-5"}`}, {"get_issues", `{"project":"APP","keyword":"undo-me"}`},
		{"get_wiki", fmt.Sprintf(`{"wiki":%d}`, demo.ReleaseWikiID)}, {"get_project", `{"project":"APP"}`},
	} {
		state += w.OK(read[0], read[1])
	}
	pull := catalogtest.Get[pullPart](w.Rig, "get_pull_request", catalogtest.Args{"pull_request": openPull})
	document := catalogtest.Get[catalogtest.PagePart](w.Rig, "get_document", catalogtest.Args{"document": demo.DesignDocumentID})
	related := strings.Count(w.as(demo.APIKey, "GET", "/issues/APP-3/relatedIssues", nil), `"APP-7"`)
	watched := strings.Count(w.OK("get_watching_list_items", `{}`), `"key"`)
	return timesAndEditors.ReplaceAllString(fmt.Sprint(state, pull.Summary, pull.Assignee, pull.Issue, document, related, watched), "")
}

func TestUndoRecordsOfTheFirstReleaseStillUndo(t *testing.T) {
	stored, err := os.ReadFile("testdata/undo-format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, released := range catalogtest.DecodeAs[[]releasedUndo](t, stored) {
		t.Run(released.Tool, func(t *testing.T) {
			w := startWriter(t, demo.Options{})
			before := w.undoableState()
			made := catalogtest.Get[change.Item](w.Rig, released.Tool, released.Arguments)
			if w.undoableState() == before {
				t.Fatal("the call changed nothing")
			}
			w.plantUndo(released.Files, made.ID)
			catalogtest.Contains(t, w.undo("old"), "Taken back")
			if after := w.undoableState(); after != before {
				t.Errorf("before: %s\nafter:  %s", before, after)
			}
			w.undoFails("old")
		})
	}
}

func TestAnUndoRecordOfAnUnknownKindIsAnError(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.plantUndo(map[string]json.RawMessage{
		"call-old.json":   []byte(`{"format":1,"space":{"url":"$URL"},"slots":1}`),
		"call-old-0.json": []byte(`{"steps":[{"kind":"star"}]}`),
	}, 0)
	w.undoFails("old", "unknown kind")
}
