package catalog_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// walk runs check on each sample of every registered tool. It fails for a tool
// without one, so that no new tool can skip the checks.
func walk(t *testing.T, check func(w writer, registered tool.Tool, call sample)) {
	t.Helper()
	for _, registered := range catalog.Tools() {
		t.Run(registered.Name, func(t *testing.T) {
			t.Parallel()
			samples := samplesByTool[registered.Name]
			if !slices.ContainsFunc(samples, func(call sample) bool { return !call.Secret }) {
				t.Fatal("this tool needs a sample call: see addSamples")
			}
			if takesReference(registered) && !slices.ContainsFunc(samples, func(call sample) bool { return call.Secret }) {
				t.Fatal("this tool needs a sample call that aims at the secret project")
			}
			for _, call := range samples {
				w := startWriter(t, demo.Options{})
				if registered.NeedsIndex || registered.Name == "search" {
					if err := w.Spaces.TurnIndexOn(w.URL, settings.Index{}); err != nil {
						t.Fatal(err)
					}
				}
				if call.Admin {
					w.UseKey(demo.AdminAPIKey)
				}
				file := filepath.ToSlash(w.file(w.uploadFolder(), "sample.txt", "sample"))
				call.Args = strings.NewReplacer("$URL", w.URL, "$FILE", file).Replace(call.Args)
				if strings.Contains(call.Args, "$VERSION") {
					refusal := w.Fails(registered.Name, call.Args)
					call.Args = strings.ReplaceAll(call.Args, "$VERSION", versionIn(t, refusal))
				}
				check(w, registered, call)
			}
		})
	}
}

// takesReference reports whether a tool has an argument that can name something in a project.
func takesReference(registered tool.Tool) bool {
	return slices.ContainsFunc([]string{"project", "issue", "issues", "backlog_url", "wiki", "document", "pull_request", "source"}, func(name string) bool {
		return strings.Contains(string(registered.InputSchema()), `"`+name+`":{`)
	})
}

func TestNoToolWritesAtLevelReadOrUnapproved(t *testing.T) {
	walk(t, func(w writer, registered tool.Tool, call sample) {
		w.Allow(settings.Read)
		// With one writable project the write tools are listed, and must still refuse the others.
		for _, elsewhere := range []settings.Level{settings.Read, settings.Write} {
			w.Allow(elsewhere, demo.ArchivedProjectID)
			if result := w.Call(registered.Name, call.Args); result.IsError != registered.Writes || len(w.writes()) > 0 {
				w.t.Errorf("%s sent %v and gave %.300s", call.Args, w.writes(), result.Text)
			}
		}
		w.Allow(settings.Ask)
		if result := w.Call(registered.Name, call.Args); result.IsError != registered.Writes || len(w.writes()) > 0 {
			w.t.Errorf("with nobody to ask, %s sent %v and gave %.300s", call.Args, w.writes(), result.Text)
		}
		for _, waiting := range w.Proposals.Unfinished() {
			w.allowLater(waiting.ID)
		}
		if registered.Writes != (len(w.writes()) > 0) {
			w.t.Errorf("once approved, %s sent %v", call.Args, w.writes())
		}
	})
}

func TestNoToolRevealsOrTouchesAHiddenProject(t *testing.T) {
	walk(t, func(w writer, registered tool.Tool, call sample) {
		// What the caches learn while the project is shown must not outlast that.
		if w.OK("get_issue_context", `{"backlog_url":"`+demo.SecretIssue+`"}`); !registered.Writes {
			w.OK(registered.Name, call.Args)
		}
		w.answer(allowChange)
		before := w.secretState()
		w.Allow(settings.Hidden, demo.SecretProjectID)
		result := w.Call(registered.Name, call.Args)
		for _, secret := range []string{demo.SecretMarker, demo.SecretProject} {
			if strings.Contains(result.Text, secret) && !strings.Contains(strings.ToUpper(call.Args), secret) {
				w.t.Errorf("%s shows %s: %.1000s", call.Args, secret, result.Text)
			}
		}
		if result.IsError != call.Secret || call.Secret && len(w.writes()) > 0 {
			w.t.Errorf("%s sent %v and gave %.300s", call.Args, w.writes(), result.Text)
		}
		if w.secretState() != before {
			w.t.Errorf("%s changed the hidden project", call.Args)
		}
	})
}

func (w writer) secretState() (state string) {
	project, issue := "/projects/"+demo.SecretProject, "/issues/"+demo.SecretIssue
	for _, path := range []string{project, project + "/activities", project + "/categories", issue, issue + "/comments", fmt.Sprint("/watchings/", demo.SecretWatchingID)} {
		state += w.as(demo.APIKey, http.MethodGet, path, nil)
	}
	return state + fmt.Sprint(strings.Count(w.as(demo.APIKey, http.MethodGet, issue+"/relatedIssues", nil), "issueKey"))
}

func TestEverySampleIsOfARegisteredTool(t *testing.T) {
	for name := range samplesByTool {
		if !slices.ContainsFunc(catalog.Tools(), func(registered tool.Tool) bool { return registered.Name == name }) {
			t.Errorf("no tool is called %s", name)
		}
	}
}

func TestEachToolIsInTheFileWithItsName(t *testing.T) {
	for _, registered := range catalog.Tools() {
		inResource, _ := filepath.Glob("*/" + registered.Name + ".go")
		source, err := os.ReadFile(append(inResource, registered.Name+".go")[0])
		if err != nil || !regexp.MustCompile(`Name: +"`+registered.Name+`"`).Match(source) {
			t.Errorf("%s is not declared in %[1]s.go: %v", registered.Name, err)
		}
	}
}
