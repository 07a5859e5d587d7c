package script

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/worker"
	"backlog-mcp/settings"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	m.Run()
}

type files = map[string]string

var contains = catalogtest.Contains

// rig is a pipeline with a library, over a demo space.
type rig struct {
	*catalogtest.Rig
	library *Library
	t       testing.TB
}

func start(t testing.TB, level settings.Level) *rig {
	t.Helper()
	return startWith(t, level, demo.Options{})
}

func startWith(t testing.TB, level settings.Level, options demo.Options) *rig {
	t.Helper()
	r := &rig{Rig: catalogtest.Start(t, options), t: t}
	r.Caller.Filter.Packages = []string{pipeline.AllPackages}
	r.Allow(level)
	r.reopen()
	return r
}

// reopen stands for a new process on the same home folder.
func (r *rig) reopen() {
	r.library = Open(r.Store, r.Spaces, catalog.Tools())
	r.t.Cleanup(r.library.jobs.Release)
	r.Custom = r.library
	r.Restart()
}

func writeFiles(t testing.TB, dir string, content files) string {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

// put writes files into the installed package "t".
func (r *rig) put(content files) {
	r.t.Helper()
	dir := filepath.Join(r.library.Dir(), "t")
	writeFiles(r.t, dir, files{"manifest.json": `{"name":"t"}`})
	writeFiles(r.t, dir, content)
}

// prelude is one line, so that a body's lines keep their numbers.
const prelude = `const Y = '@jetbrains/youtrack-scripting-api/', entities = require(Y + 'entities'), dateTime = require(Y + 'date-time'), workflow = require(Y + 'workflow'), ` +
	`backlog = require('backlog'), { Issue, Project, User, Article } = entities, get = (key) => Issue.findById(key); `

// run calls a tool whose execute has this body.
func (r *rig) run(body string) result.Result {
	r.t.Helper()
	r.put(files{"run.js": prelude + "exports.aiTool = { name: 'run', execute(ctx) { " + body + "\n} };"})
	return r.Call("t_run", "{}")
}

// gives checks a body's result against JSON.
func (r *rig) gives(body, want string) {
	r.t.Helper()
	result := r.run(body)
	if result.IsError {
		r.t.Fatalf("%s\nfailed: %s", body, result.Text)
	}
	sameJSON(r.t, result.Text, want)
}

func (r *rig) throws(body string, wanted ...string) string {
	r.t.Helper()
	result := r.run(body)
	if !result.IsError {
		r.t.Errorf("%s\ndid not fail: %.300s", body, result.Text)
	}
	contains(r.t, result.Text, wanted...)
	return result.Text
}

// wrote checks the writes since the last check, each as "METHOD /path" with * for an id.
func (r *rig) wrote(want ...string) {
	r.t.Helper()
	got := slices.DeleteFunc(r.Requests(), func(request demo.Request) bool { return request.Method == http.MethodGet })
	r.ResetRequests()
	if !slices.EqualFunc(got, want, func(request demo.Request, pattern string) bool {
		matched, _ := filepath.Match(pattern, request.Method+" "+request.Path)
		return matched
	}) {
		r.t.Errorf("wrote %v, want %v", got, want)
	}
}

func (r *rig) answerDialogs(answer approvaltest.Answer) *approvaltest.App {
	r.t.Helper()
	return approvaltest.Start(r.t, r.Home, approvaltest.Always(answer))
}

func sameJSON(t testing.TB, got, want string) {
	t.Helper()
	var gotValue, wantValue any
	must(t, json.Unmarshal([]byte(want), &wantValue))
	if err := json.Unmarshal([]byte(got), &gotValue); err != nil {
		t.Fatalf("%q is not JSON", got)
	}
	if diff := cmp.Diff(wantValue, gotValue); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustJSON(t testing.TB, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}
