package e2e

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/internal/shareddata"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog/catalogtest"
)

const offerTeamTools = "--custom-tool-packages=team"

func saveScripts(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// addTeamTools installs the package "team", with one tool for each aiTool's members, and returns its folder.
func addTeamTools(t testing.TB, home *harness.Home, tools map[string]string) string {
	t.Helper()
	files := map[string]string{"manifest.json": `{"name": "team"}`}
	for name, members := range tools {
		files[name+".js"] = teamTool(name, members)
	}
	home.MustRun("tools", "add", saveScripts(t, t.TempDir(), files))
	return filepath.Join(home.Dir, "tools", "team")
}

func teamTool(name, members string) string {
	return "const { Issue } = require('@jetbrains/youtrack-scripting-api/entities');\nexports.aiTool = { name: '" + name + "', " + members + " };"
}

func listedTool(t *testing.T, client *harness.Client, name string) mcp.Tool {
	t.Helper()
	tools := client.Tools()
	index := slices.IndexFunc(tools, func(listed mcp.Tool) bool { return listed.Name == name })
	if index < 0 {
		t.Fatalf("%s is not among %v", name, client.ToolNames())
	}
	return tools[index]
}

func scriptFails(t *testing.T, result harness.Result, wanted ...string) {
	t.Helper()
	if !result.IsError {
		t.Errorf("did not fail: %s", result.Text)
	}
	catalogtest.Contains(t, result.Text, wanted...)
}

// youTrackSample cuts the manifest and the script out of YouTrack's documentation.
func youTrackSample(t *testing.T) map[string]string {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "seeds"), "001_*"))
	if len(pages) == 0 {
		t.Fatal("YouTrack's documentation is not among the samples")
	}
	page, err := os.ReadFile(pages[0])
	if err != nil {
		t.Fatal(err)
	}
	text := string(page)
	name := strings.Index(text, `"name": "my-tools"`)
	return map[string]string{
		"manifest.json": text[strings.LastIndex(text[:name], "{") : name+strings.Index(text[name:], "}")+1],
		"tool.js":       text[strings.Index(text, "const entities") : strings.LastIndex(text, "}")+1],
	}
}

func TestScriptYouTracksSampleRunsUnchanged(t *testing.T) {
	home := harness.NewHome(t)
	home.MustRun("tools", "add", saveScripts(t, t.TempDir(), youTrackSample(t)))
	server := home.Serve("--demo")
	for name, client := range map[string]*harness.Client{
		"stdio":              home.Stdio("--demo", "--custom-tool-packages", "my-tools"),
		"stdio with schemas": home.Stdio("--demo", "--custom-tool-packages", "my-tools", "--enable-tool-output-schema"),
		"http":               server.Connect(harness.Identity{}, "?customToolPackages=my-tools"),
		"http with schemas":  server.Connect(harness.Identity{Protocol: harness.Modern}, "?customToolPackages=other,my-tools&enableToolOutputSchema=true"),
	} {
		listed := listedTool(t, client, "test_get_issue_content")
		result := client.MustCall(listed.Name, harness.Args{"issueId": demo.ReviewIssue})
		catalogtest.Contains(t, result.Text, `{"id":"APP-3","description":"`, `"state":"In Review","assignee":"mika.tanaka","project":{"name":"Mobile App","key":"APP"}}`)
		withSchemas := strings.HasSuffix(name, "schemas")
		if hasSchema := len(listed.OutputSchema.Properties) > 0; hasSchema != withSchemas || (result.Raw.StructuredContent != nil) != withSchemas {
			t.Errorf("%s: output schema %v, structured content %v", name, listed.OutputSchema, result.Raw.StructuredContent)
		}
		if listed.Annotations.Title != "Get issue content" || !*listed.Annotations.ReadOnlyHint {
			t.Errorf("%s: annotations %+v", name, listed.Annotations)
		}
	}
}

func TestScriptRunawaysLeaveTheServerAnswering(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	runaways := []struct{ name, body, wanted string }{
		{"loop", `let n = 0; while (true) try { n++ } catch {}`, "time limit of 10 s"},
		{"regexp", `/^(a+)+(?=b)$/.test('a'.repeat(60))`, "time limit of 10 s"},
		{"hoard", `const all = []; while (true) all.push('x'.repeat(1e6) + all.length)`, "memory limit of 256 MB"},
		{"huge", `return 'x'.repeat(2 ** 29).length`, "memory limit of 256 MB"},
		{"recursion", `const down = () => down() + 1; down()`, "stack overflow"},
		{"nesting", `const all = []; all[0] = all; all.flat(Infinity)`, "stack overflow"},
	}
	tools := map[string]string{"quiet": `execute() {}`}
	for _, runaway := range runaways {
		tools[runaway.name] = "execute() { " + runaway.body + " }"
	}
	addTeamTools(t, home, tools)
	client := home.Stdio("--demo", offerTeamTools)
	check := func(index int, result harness.Result) {
		scriptFails(t, result, runaways[index].wanted)
		if next := client.MustCall("team_quiet", nil); len(next.Raw.Content) > 0 {
			t.Errorf("nothing was returned as %v", next.Raw.Content)
		}
	}
	for i := 2; i < len(runaways); i++ {
		check(i, client.Call("team_"+runaways[i].name, nil))
	}
	// The two that take the whole time limit share it.
	loop, regexp := client.Begin("team_loop", nil), client.Begin("team_regexp", nil)
	client.MustCall("get_issue", harness.Args{"issue": demo.ReviewIssue})
	check(0, loop())
	check(1, regexp())
}

func TestScriptEditsNeedNoReconnect(t *testing.T) {
	home := harness.NewHome(t)
	dir := addTeamTools(t, home, map[string]string{"say": `execute: () => 'one'`})
	client := home.Stdio("--demo", offerTeamTools)
	catalogtest.Contains(t, client.MustCall("team_say", nil).Text, "one")
	saveScripts(t, dir, map[string]string{"say.js": teamTool("say", `execute: () => 'two'`)})
	catalogtest.Contains(t, client.MustCall("team_say", nil).Text, "two")

	announced := len(client.Notifications())
	saveScripts(t, dir, map[string]string{"more.js": teamTool("more", `execute: () => 'three'`)})
	harness.Eventually(t, "the new tool is announced", func() bool { return len(client.Notifications()) > announced })
	catalogtest.Contains(t, client.MustCall(listedTool(t, client, "team_more").Name, nil).Text, "three")

	saveScripts(t, dir, map[string]string{"say.js": "// A slip\nconst = 1;"})
	scriptFails(t, client.Call("team_say", nil), "say.js:2")
	catalogtest.Contains(t, home.MustRun("tools", "list"), "team_more", "say.js:2: SyntaxError")
	client.MustCall("team_more", nil)
}

func TestScriptPackagesAreOptIn(t *testing.T) {
	home := harness.NewHome(t)
	addTeamTools(t, home, map[string]string{"a": `execute() {}`, "b": `execute() {}`})
	server := home.Serve("--demo")
	server.Connect(harness.Identity{}, "?customToolPackages=team").MustCall("team_b", nil)
	for query, want := range map[string][]string{
		"": nil,
		"?customToolPackages=team&ignoreTools=team_b":     {"team_a"},
		"?customToolPackages=team&tools=team_a,get_issue": {"team_a"},
	} {
		client := server.Connect(harness.Identity{}, query)
		if got := slices.DeleteFunc(client.ToolNames(), func(name string) bool { return !strings.HasPrefix(name, "team_") }); !slices.Equal(got, want) {
			t.Errorf("%q lists %v", query, got)
		}
		if result, err := client.Try(t.Context(), "team_b", nil); err == nil && !result.IsError {
			t.Errorf("%q let team_b be called", query)
		} else if query == "" {
			scriptFails(t, result, "customToolPackages=team")
		}
	}
}

func TestScriptAMistypedPackageIsReported(t *testing.T) {
	home := harness.NewHome(t)
	addTeamTools(t, home, map[string]string{"a": `execute() {}`})
	const installed = "The packages are: team"
	if out := home.Run("config", "cursor", "--custom-tool-packages=nope"); out.Stdout != "" || !strings.Contains(out.Stderr, installed) {
		t.Errorf("config said %q", out.Text())
	}
	home.MustRun("config", "cursor", offerTeamTools)
	client := home.Stdio("--demo", "--custom-tool-packages=nope")
	client.MustCall("get_myself", nil)
	scriptFails(t, client.Call("team_a", nil), "--custom-tool-packages team")
	client.Process.Kill()
	if stderr := client.Process.Wait().Stderr; !strings.Contains(stderr, installed) {
		t.Errorf("stdio said %q", stderr)
	}
}

func TestScriptWritesStayWithinTheirLimits(t *testing.T) {
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, stand.Env()...)
	const comment = `inputSchema: { properties: { key: { type: 'string' } } }, execute(ctx) { Issue.findById(ctx.arguments.key).addComment('From a script') }`
	addTeamTools(t, home, map[string]string{"write": comment, "look": `annotations: { readOnlyHint: true }, ` + comment})
	app := harness.Args{"key": "APP-7"}

	scriptFails(t, home.Stdio(offerTeamTools).Call("team_write", app), "read-only", "write.js:2")
	scriptFails(t, home.With("BACKLOG_MCP_ACCESS=ask").Stdio(offerTeamTools).Call("team_write", app), "waiting for the user's approval")
	writer := home.With("BACKLOG_MCP_ACCESS=write", "BACKLOG_MCP_PROJECTS=APP").Stdio(offerTeamTools)
	scriptFails(t, writer.Call("team_look", app), "declares readOnlyHint")
	scriptFails(t, writer.Call("team_write", harness.Args{"key": demo.SecretIssue}), "TypeError")
	writer.MustCall("team_write", app)
	if got := writesReceived(stand); got != 1 {
		t.Errorf("%d writes reached Backlog", got)
	}
}

func TestScriptJobsOutliveTheirProcess(t *testing.T) {
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, stand.Env()...).With("BACKLOG_MCP_ACCESS=write")
	addTeamTools(t, home, map[string]string{"later": `inputSchema: { properties: { delay: { type: 'integer' } } },
		execute(ctx) { ctx.store('issue', Issue.findById('APP-7')); ctx.invokeAsync('comment', ctx.arguments.delay); return 'Scheduled' },
		asyncFunctions: { comment(ctx) { ctx.load('issue').addComment('Later, at ' + Date.now()) } }`})
	jobsDone := func(want int) {
		t.Helper()
		harness.Eventually(t, "the job is in the log", func() bool {
			return len(slices.DeleteFunc(home.Entries(), func(entry activity.Entry) bool { return entry.Target != "comment" || entry.Outcome != activity.OK })) >= want
		})
		if got := writesReceived(stand); got != want {
			t.Fatalf("%d comments reached Backlog, want %d", got, want)
		}
	}
	first := home.Stdio(offerTeamTools)
	first.MustCall("team_later", nil)
	jobsDone(1)

	first.MustCall("team_later", harness.Args{"delay": 3000})
	first.Process.Kill()
	home.Stdio("--demo")
	home.Stdio()
	home.Stdio()
	jobsDone(2)

	home.MustRun("call", "team_later")
	jobsDone(3)
}

func TestScriptToolsCommand(t *testing.T) {
	home := harness.NewHome(t)
	catalogtest.Contains(t, home.MustRun("tools", "list"), "No package")
	catalogtest.Contains(t, home.MustRun("tools", "new", "mine", "--from", "get_issue"), "mine_get_issue")
	catalogtest.Contains(t, home.MustRun("call", "--demo", "mine_get_issue", `{"issue":"APP-3"}`), "Login fails")
	catalogtest.Contains(t, home.Run("tools", "new", "other", "--from", "nope").Stderr, "get_issues")

	home.MustRun("tools", "add", filepath.Join(harness.Root(), "examples", "stale-issues"))
	home.MustRun("tools", "set", "stale-issues", "days=365")
	catalogtest.Contains(t, home.Run("tools", "set", "stale-issues", "days=soon").Stderr, "nothing was saved")
	catalogtest.Contains(t, home.MustRun("call", "--demo", "stale_issues_find", `{"project":"APP"}`), `"total":0`)
	home.MustRun("tools", "remove", "mine")
	if list := home.MustRun("tools", "list"); strings.Contains(list, "mine") || !strings.Contains(list, "days = 365") {
		t.Error(list)
	}
}

func TestScriptZips(t *testing.T) {
	home := harness.NewHome(t)
	add := func(name, content string) harness.Output {
		var packed strings.Builder
		archive := zip.NewWriter(&packed)
		for name, content := range map[string]string{"team/manifest.json": `{"name": "team"}`, "team/a.js": teamTool("a", "execute() {}"), name: content} {
			if entry, err := archive.Create(name); err == nil {
				_, _ = entry.Write([]byte(content))
			}
		}
		_ = archive.Close()
		return home.Run("tools", "add", filepath.Join(saveScripts(t, t.TempDir(), map[string]string{"team.zip": packed.String()}), "team.zip"))
	}
	catalogtest.Contains(t, add("../outside.js", "left behind").Stderr, "outside the package's folder")
	catalogtest.Contains(t, add("team/large.txt", strings.Repeat("left behind", 5<<20)).Stderr, "limit of 50 MB")
	if left := home.FilesContaining("left behind"); len(left) > 0 {
		t.Errorf("a refused zip left %v", left)
	}
	catalogtest.Contains(t, add("team/README.md", "").Stdout, "team_a")
}

// childrenOf lists the processes that a process has started.
func childrenOf(process *harness.Process) (pids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", process.PID()))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

func TestScriptProcessesHoldNoKeyAndEndWithTheirServer(t *testing.T) {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("this system does not list a process's children")
	}
	home := harness.NewHome(t, demotest.Start(t, demo.Options{}).Env()...)
	addTeamTools(t, home, map[string]string{"count": `execute: () => (globalThis.calls = (globalThis.calls ?? 0) + 1)`})
	client := home.Stdio(offerTeamTools)
	isAlive := func(pid string) bool {
		arguments, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		return strings.Contains(string(arguments), "--worker")
	}
	callForSpare := func() (pid string) {
		if got := client.MustCall("team_count", nil).Text; got != "1" {
			t.Errorf("a call saw an earlier one's globals: %s", got)
		}
		harness.Eventually(t, "one spare process waits", func() bool {
			pid = strings.Join(childrenOf(client.Process), " ")
			return isAlive(pid)
		})
		return pid
	}
	callForSpare()
	spare := callForSpare()
	if environment, _ := os.ReadFile("/proc/" + spare + "/environ"); len(environment) > 0 {
		t.Errorf("the script's process has an environment of %d bytes", len(environment))
	}
	client.Process.Kill()
	harness.Eventually(t, "the spare ends", func() bool { return !isAlive(spare) })
}
