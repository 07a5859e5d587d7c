package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

func simpleTool(name string) string {
	return `exports.aiTool = { name: '` + name + `', execute: () => '` + name + `' };`
}

func (r *rig) add(content files) (Package, error) {
	r.t.Helper()
	return r.library.Add(r.t.Context(), writeFiles(r.t, r.t.TempDir(), content))
}

func (r *rig) offers(packages []string, want ...string) {
	r.t.Helper()
	var got []string
	for _, offered := range r.library.Tools(r.t.Context(), packages) {
		got = append(got, offered.Name)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("%v offers %v, want %v", packages, got, want)
	}
}

func TestToolsAreNamedByPrefixOrPackage(t *testing.T) {
	r := start(t, settings.Read)
	for _, manifest := range []string{`{"name": "my-tools", "aiToolPrefix": "test"}`, `{"name": "plain"}`} {
		_, err := r.add(files{"manifest.json": manifest, "a.js": simpleTool("a"), "library.js": "exports.x = 1"})
		must(t, err)
	}
	r.offers([]string{"My-Tools", "plain"}, "test_a", "plain_a")
	r.offers([]string{"test"})
}

func TestAddRefusesWhatClientsWouldReject(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"a.js": simpleTool("a")})
	withSchema := func(schema string) files {
		return files{"a.js": `exports.aiTool = { name: 'a', execute() {}, inputSchema: ` + schema + ` }`}
	}
	for wanted, content := range map[string]files{
		"collides with the tool in t/a.js":               {"manifest.json": `{"name": "p", "aiToolPrefix": "t"}`, "a.js": simpleTool("a")},
		"collides with a built-in tool":                  {"manifest.json": `{"name": "get"}`, "a.js": simpleTool("issue")},
		"clients reject the name":                        {"a.js": simpleTool("課題 一覧")},
		"cannot be a package's name":                     {"manifest.json": `{"name": "../p"}`, "a.js": simpleTool("a")},
		`MCP needs type: "object"`:                       withSchema(`{ type: 'array' }`),
		"not valid JSON Schema":                          withSchema(`{ properties: { a: { type: 'text' } } }`),
		"array without items":                            withSchema(`{ properties: { a: { type: 'array' } } }`),
		"only references within":                         withSchema(`{ properties: { a: { $ref: 'other.json' } } }`),
		"a.js:2: SyntaxError":                            {"a.js": "// One\nconst = 1;"},
		"a.js:1: Backlog and the network cannot be used": {"a.js": "require('backlog').get_myself()"},
		"Use require()":                                  {"a.js": "export const aiTool = {}"},
		"sets exports.aiTool":                            {"a.js": "exports.rule = 1"},
		"Name it aiTool":                                 {"a.js": "exports.aitool = { name: 'a', execute() {} }"},
		"Set exports.aiTool":                             {"a.js": "module.exports = { name: 'a', execute() {} }"},
		"Put it in annotations":                          withSchema(`{}, readOnlyHint: true`),
		"Name it readOnlyHint":                           withSchema(`{}, annotations: { readOnly: true }`),
		"Name it annotations":                            withSchema(`{}, annotation: { readOnlyHint: true }`),
		"goes in properties: { issue":                    withSchema(`{ issue: { type: 'string' } }`),
		"aiTool.parameters is ignored":                   withSchema(`undefined, parameters: {}`),
		"a.js:2: SyntaxError: The character （ (U+FF08)":  {"a.js": "// 一\nconsole.log（'a');"},
		"added: a.js: its encoding":                      {"a.js": "// \x82\xa0"},
	} {
		if content["manifest.json"] == "" {
			content["manifest.json"] = `{"name": "p"}`
		}
		if _, err := r.add(content); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("want %q, got %v", wanted, err)
		}
	}
	r.offers([]string{pipeline.AllPackages}, "t_a")
}

func TestABrokenFileOrPackageLeavesTheRestWorking(t *testing.T) {
	r := start(t, settings.Read)
	r.library.runner.TimeLimit = 3 * time.Second
	r.put(files{
		"a.js": "let n = 0;\nwhile (true) n++", "b.js": "const a = []; a[0] = a; a.flat(Infinity)", "c.js": simpleTool("c"),
		"rule.js": prelude + "exports.rule = Issue.onChange({ requirements: { Assignee: { type: User.fieldType }, T: { type: entities.Tag } } })",
	})
	writeFiles(t, filepath.Join(r.library.Dir(), "broken"), files{"manifest.json": "{"})
	r.offers([]string{pipeline.AllPackages}, "t_c")
	packages := r.library.Packages()
	contains(t, strings.Join(packages[0].Problems, "\n"), "manifest.json is not valid JSON")
	contains(t, strings.Join(packages[1].Problems, "\n"), "a.js:2: The script was stopped at the time limit", "b.js: The script was stopped by a stack overflow")
	if len(packages[1].Problems) != 2 {
		t.Errorf("problems: %q", packages[1].Problems)
	}
}

func TestAnEditToALibraryReloadsItsTools(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"a.js": `exports.aiTool = { name: require('./lib/name'), execute() {} }`, "lib/name.js": `module.exports = 'one'`})
	r.offers([]string{"t"}, "t_one")

	ctx, cancel := context.WithCancel(t.Context())
	changed, ended := make(chan struct{}, 100), make(chan error)
	go func() { ended <- r.library.Watch(ctx, func() { changed <- struct{}{} }) }()
	<-changed
	r.put(files{"lib/name.js": `module.exports = 'two'`})
	<-changed
	r.offers([]string{"t"}, "t_two")
	cancel()
	must(t, <-ended)
}

func TestReplacedAndRemovedPackagesAreKept(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"a.js": simpleTool("old"), "settings.json": `{"properties": {"team": {}}}`})
	must(t, r.library.SetValues("t", map[string]string{"team": "A"}))
	added, err := r.add(files{"manifest.json": `{"name": "t"}`, "b.js": `exports.aiTool = { name: 'new', execute: (ctx) => ctx.settings.team }`, "settings.json": `{"properties": {"team": {}}}`})
	must(t, err)
	_, err = os.Stat(filepath.Join(added.Replaced, "a.js"))
	must(t, err)
	if got := r.OK("t_new", "{}"); got != "A" {
		t.Errorf("the setting is %q after an upgrade", got)
	}
	if _, err := r.library.New(t.Context(), "t", nil); err == nil {
		t.Error("a new package replaced an installed one")
	}
	must(t, r.library.Remove("T"))
	if kept, _ := filepath.Glob(filepath.Join(r.library.RemovedDir(), "*", "b.js")); len(kept) != 1 {
		t.Errorf("kept %v", kept)
	}
	if err := r.library.Remove("t"); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
}

func TestEveryBuiltInToolCanBeCopied(t *testing.T) {
	r := start(t, settings.Write)
	for _, builtin := range catalog.Tools() {
		name := strings.ReplaceAll(builtin.Name, "_", "")
		created, err := r.library.New(t.Context(), name, &builtin)
		if err != nil || len(created.Problems) > 0 || created.Tools[0].Writes != builtin.Writes {
			t.Fatalf("%s: %v %v", builtin.Name, err, created.Problems)
		}
		if strings.Contains(string(builtin.InputSchema()), `"properties"`) {
			sameJSON(t, string(created.Tools[0].InputSchema()), string(builtin.InputSchema()))
		}
	}
	const search = `{"project":"app","status":"not closed","limit":"3"}`
	sameJSON(t, r.OK("getissues_get_issues", search), r.OK("get_issues", search))
	contains(t, r.OK("updateissue_update_issue", `{"issues":"APP-7","status":"Closed"}`), `"to":"Closed"`)
	picture := r.Call("getattachment_get_attachment", map[string]string{"source": demo.ReviewIssue, "name": demo.ScreenshotFile})
	if picture.Image == nil {
		t.Errorf("no picture: %s", picture.Text)
	}
}

func TestANewPackageWorksAtOnce(t *testing.T) {
	r := start(t, settings.Read)
	created, err := r.library.New(t.Context(), "my-tools", nil)
	must(t, err)
	contains(t, r.OK("my_tools_issue_summary", `{"issue":"APP-3"}`), `"status":"In Review"`)
	declarations, err := os.ReadFile(filepath.Join(created.Dir, "backlog-mcp.d.ts"))
	must(t, err)
	contains(t, string(declarations), "export function get_issue(args: {", "export function get_issues(args?: {")
}
