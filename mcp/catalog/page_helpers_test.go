package catalog_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

type pageArgs = catalogtest.Args

// pagePart is one part of a wiki page or a document.
type pagePart struct {
	Name, Title, Emoji, Content, Version, Next string
	Tags, Attachments, Warnings                []string
}

// pageCase is a call, and what its result or error has and lacks.
type pageCase struct {
	args       string
	has, lacks []string
	fails      bool
}

func runPageCases(t *testing.T, rig *catalogtest.Rig, name string, cases []pageCase) {
	t.Helper()
	for _, c := range cases {
		rig.ResetRequests()
		result := rig.Call(name, strings.ReplaceAll(c.args, "$URL", rig.URL))
		if result.IsError != c.fails {
			t.Errorf("%s %s: error is %v: %.600s", name, c.args, result.IsError, result.Text)
			continue
		}
		catalogtest.Contains(t, result.Text, c.has...)
		for _, part := range c.lacks {
			if strings.Contains(result.Text, part) {
				t.Errorf("%s %s has %q: %.600s", name, c.args, part, result.Text)
			}
		}
		if c.fails && pageWrites(rig) != 0 {
			t.Errorf("%s %s was refused, yet wrote", name, c.args)
		}
	}
}

func pageWrites(rig *catalogtest.Rig) (count int) {
	for _, request := range rig.Requests() {
		if request.Method != http.MethodGet {
			count++
		}
	}
	return count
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
		other := pipeline.New(pipeline.Config{Store: rig.Store, Log: rig.Pipeline.Log(), Spaces: space.NewRegistry(rig.Store, false), Undo: catalog.PlanUndo})
		undone, err := other.Undo(t.Context(), rig.Caller, result.ID)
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

func wikiPath(id int64) string { return fmt.Sprint("/wikis/", id) }

func storedWiki(t *testing.T, rig *catalogtest.Rig, id int64) string {
	t.Helper()
	return decodeAs[struct{ Content string }](t, actAs(t, rig, demo.APIKey, "GET", wikiPath(id))).Content
}

// attachToHandbook puts a file on the handbook document, as a colleague.
func attachToHandbook(t *testing.T, rig *catalogtest.Rig, name string, data []byte) {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name)
	_, _ = part.Write(data)
	_ = form.Close()
	request := httptest.NewRequest(http.MethodPost, "/api/v2/documents/"+demo.HandbookDocumentID+"/attachments", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Backlog-API-Key", demo.ColleagueAPIKey)
	reply := httptest.NewRecorder()
	if rig.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		t.Fatalf("attaching %s: %d %s", name, reply.Code, reply.Body)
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
