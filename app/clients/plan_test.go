package clients

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAddFollowsTheFilesLayout(t *testing.T) {
	for name, tc := range map[string]struct{ id, before, after string }{
		"comments, tabs and trailing commas": {"zed",
			"// Zed settings\n{\n\t\"size\": 1.50, // big\n\t\"context_servers\": {\n\t\t\"a\": {},\n\t\t// \"b\": {},\n\t},\n}\n",
			"// Zed settings\n{\n\t\"size\": 1.50, // big\n\t\"context_servers\": {\n\t\t\"a\": {},\n\t\t// \"b\": {},\n" +
				"\t\t\"backlog\": {\n\t\t\t\"command\": \"/opt/backlog/backlog-mcp\",\n\t\t\t\"args\": [\"stdio\"]\n\t\t},\n\t},\n}\n"},
		"BOM, CRLF, no parent key": {"cursor",
			"\ufeff{\r\n    \"id\": 12345678901234567890 // mine\r\n}",
			"\ufeff{\r\n    \"id\": 12345678901234567890, // mine\r\n    \"mcpServers\": {\r\n        \"backlog\": {\r\n" +
				"            \"command\": \"/opt/backlog/backlog-mcp\",\r\n            \"args\": [\"stdio\"]\r\n        }\r\n    }\r\n}"},
		"one line": {"cursor", `{"mcpServers":{"a":{}}}`, `{"mcpServers":{"a":{}, "backlog": {"command": "/opt/backlog/backlog-mcp","args": ["stdio"]}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := clientWith(t, tc.id, tc.before)
			applied(t)(c.PlanAdd(stdio))
			wantFile(t, c.Path(), tc.after)
		})
	}
}

var jsonSamples = []string{
	"", "\n", "\ufeff", "{}", "{ }", "{\n}\n", "// only a comment", "{} // last line", `{"mcpServers": {}}`, `{"mcpServers": null}`,
	"{\n  \"mcpServers\": {}\n}\n", "{\n  \"mcpServers\": {\n  }\n}\n", "{\n  \"mcpServers\": { /* none */ }\n}\n",
	"{\r\n  \"mcpServers\": {\r\n    // none  \r\n  }\r\n}\r\n", "{\n  \"a\": 1e400,\n  \"b\": \"\\u65e5 // }\"\n\n}",
	`{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}`, `{"projects": {"/x": {"mcpServers": {"backlog": {"command": "x"}}}}}`,
}

var tomlSamples = []string{
	"", "# only a comment", "\ufeffmodel = 'x'\r\n", "n = nan\nhex = 0xFF # kept\nat = 2026-01-02T03:04:05+09:00\n\n\n", "[mcp_servers]\n",
	"[mcp_servers.a]\ncommand = 'C:\\a'\n\n[profiles.b]\ntext = '''\n[mcp_servers.backlog]\n'''", "mcp_servers.a.command = 'a'\n",
	"mcp_servers = {}\n", "mcp_servers = { a = { command = 'a' } } # inline\n", "[mcp_servers]\na = { command = 'a' }\n[[list]]\nx = 1\n",
}

// checkRoundTrip adds, adds again, switches transport both ways, and removes.
func checkRoundTrip(t testing.TB, c Client, before string) {
	t.Helper()
	applied(t)(c.PlanAdd(stdio))
	if status := c.Inspect(stdio); status.State != Added {
		t.Fatalf("after adding to %q: %+v", before, status)
	}
	if !applied(t)(c.PlanAdd(stdio)).Unchanged {
		t.Errorf("adding twice changed %q", before)
	}
	applied(t)(c.PlanRemove())
	wantFile(t, c.Path(), before)
	if !applied(t)(c.PlanRemove()).Unchanged {
		t.Errorf("removing twice changed %q", before)
	}
	for _, e := range []Entry{stdio, http, stdio} {
		applied(t)(c.PlanAdd(e))
		if status := c.Inspect(e); status.State != Added || status.HTTP != e.HTTP {
			t.Fatalf("after switching transport in %q: %+v", before, status)
		}
	}
}

func TestAddThenRemoveRestoresTheFile(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\r\n  \"名前\": 1\r\n}\r\n")
	must(t, err)
	for id, samples := range map[string][]string{"cursor": append(jsonSamples, utf16), "codex": tomlSamples} {
		for _, before := range samples {
			checkRoundTrip(t, clientWith(t, id, before), before)
		}
	}
}

func FuzzPlans(f *testing.F) {
	for _, text := range append(jsonSamples, tomlSamples...) {
		f.Add(text)
	}
	f.Add(`{"mcpServers":{"backlog":{"command":"/old/backlog-mcp","args":["stdio"],"env":{"BACKLOG_MCP_HOME":"/x"}}}}`)
	f.Add("[mcp_servers.backlog]\ncommand='/old/backlog-mcp'\nargs=['stdio']\n[mcp_servers.backlog.env]\nA='b'\n")
	all := []Client{clientWith(f, "cursor", ""), clientWith(f, "codex", "")}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range all {
			write(t, c.Path(), text)
			state := c.Inspect(http).State
			edit, err := c.PlanAdd(http)
			if refused := state == Unreadable || state == Taken; refused != (err != nil) {
				t.Fatalf("state %d, but the plan gave %v", state, err)
			}
			if err != nil || edit.Unchanged {
				continue
			}
			write(t, c.Path(), string(edit.after))
			if again, err := c.PlanAdd(http); err != nil || !again.Unchanged || c.Inspect(http).State != Added {
				t.Fatalf("not settled: %q, %v", edit.after, err)
			}
			if _, err := c.PlanRemove(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestRepairKeepsTheUsersAdditions(t *testing.T) {
	for name, tc := range map[string]struct{ id, text string }{
		"json": {"cline", `{"mcpServers": {"backlog": {
  "autoApprove": ["get_issue"], // safe
  "command": "OLD", /* moved */
  "args": [ "stdio", "--ignore-tools", "x" ],
  "env": {"HTTPS_PROXY": "p"}, "timeout": 1.20e2
}}}`},
		"nested":       {"cline", `{"mcpServers": {"backlog": {"transport": {"type": "stdio", "command": "OLD", "args": ["stdio"]}, "timeout": 9}}}`},
		"command list": {"opencode", `{"mcp": {"backlog": {"type": "local", "command": ["OLD", "stdio", "--tools=a"], "timeout": 9}}}`},
		"table":        {"codex", "[mcp_servers.\"backlog\"] # ours\n  command = \"OLD\" # moved\n  args = [\n 'stdio', # c\n]\nenv_vars = []\ntool_timeout_sec = 9\n[mcp_servers.backlog.env]\nA = 'b'\n"},
		"inline":       {"codex", "[mcp_servers]\nbacklog = { required = true, command = \"OLD\", args = ['stdio'], env_vars = [] }\n"},
		"dotted":       {"codex", "mcp_servers.backlog.command = \"OLD\"\nmcp_servers.backlog.args = ['stdio']\nmcp_servers.backlog.env_vars = []\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := clientWith(t, tc.id, strings.Replace(tc.text, "OLD", "/gone/backlog-mcp", 1))
			if status := c.Inspect(stdio); status.State != Moved || status.Reason != ProgramMissing {
				t.Errorf("got %+v", status)
			}
			repaired := strings.Replace(tc.text, "OLD", stdio.Command, 1)
			applied(t)(c.PlanAdd(stdio))
			wantFile(t, c.Path(), repaired)

			withHome := stdio
			withHome.Home = "/other/home"
			applied(t)(c.PlanAdd(withHome))
			if c.Inspect(withHome).State != Added || c.Inspect(stdio).Reason != OtherHome {
				t.Errorf("no home in %s", read(t, c.Path()))
			}
			applied(t)(c.PlanAdd(stdio))
			wantFile(t, c.Path(), repaired)

			applied(t)(c.PlanRemove())
			wantParts(t, read(t, c.Path()), false, "backlog")
		})
	}
}

func TestSwitchingTransportKeepsFiltersAndDropsTheRest(t *testing.T) {
	c := clientWith(t, "codex", "[mcp_servers.backlog]\ncommand = '/x/backlog-mcp'\nargs = ['stdio', '--ignore-tools', 'a,b']\nrequired = true\n\n[mcp_servers.backlog.env]\nA = 'b'\n")
	applied(t)(c.PlanAdd(http))
	wantFile(t, c.Path(), "[mcp_servers.backlog]\nrequired = true\nurl = \"http://127.0.0.1:8765/mcp?ignoreTools=a,b\"\nhttp_headers = { Authorization = \"Bearer "+testToken+"\" }\n")
	applied(t)(c.PlanAdd(stdio))
	wantParts(t, read(t, c.Path()), true, `["stdio", "--ignore-tools=a,b"]`, "required")
	wantParts(t, read(t, c.Path()), false, "url", testToken)
}

func TestStaleEntries(t *testing.T) {
	other := t.TempDir() + "/backlog-mcp"
	write(t, other, "")
	for _, tc := range []struct {
		written, now Entry
		want         Reason
	}{
		{http, stdio, ""},
		{http, Entry{HTTP: true, Port: 9, Token: testToken}, OtherPort},
		{http, Entry{HTTP: true, Port: 8765, Token: "new"}, OtherToken},
		{Entry{Command: other}, stdio, OtherProgram},
		{Entry{Command: stdio.Command, Demo: true}, stdio, OtherDemo},
		{Entry{Command: stdio.Command, Packages: []string{"a"}}, Entry{Command: stdio.Command, KeepPackages: true}, ""},
	} {
		c := clientWith(t, "vscode", "{}")
		applied(t)(c.PlanAdd(tc.written))
		if got := c.Inspect(tc.now); got.Reason != tc.want || (got.State == Added) != (tc.want == "") {
			t.Errorf("%+v: got %+v", tc, got)
		}
		applied(t)(c.PlanAdd(tc.now))
		if got := c.Inspect(tc.now); got.State != Added {
			t.Errorf("%+v: after repair %+v", tc, got)
		}
	}
}

func TestATokenKeptInAVariableStaysThere(t *testing.T) {
	const text = `{"mcpServers": {"backlog": {"url": "http://127.0.0.1:8765/mcp", "headers": {"authorization": "Bearer ${env:T}"}, "disabled": true}}}`
	c := clientWith(t, "cursor", text)
	if status := c.Inspect(http); status.State != Added || !status.Disabled || !applied(t)(c.PlanAdd(http)).Unchanged {
		t.Errorf("%+v in %s", status, read(t, c.Path()))
	}
}

func TestAnotherServerWithOurNameIsKept(t *testing.T) {
	for _, entry := range []string{
		`{"command": "npx", "args": ["backlog-mcp", "stdio"]}`, `{"command": "/bin/backlog", "args": ["mcp", "start"]}`,
		`{"command": "backlog-mcp-server", "args": ["stdio"]}`, `{"url": "https://example.com/mcp"}`, `{"url": "http://127.0.0.1:8765/mcp"}`, `"text"`,
	} {
		c := clientWith(t, "cursor", `{"mcpServers": {"backlog": `+entry+`}}`)
		_, addErr := c.PlanAdd(stdio)
		_, removeErr := c.PlanRemove()
		if c.Inspect(stdio).State != Taken || !errors.Is(addErr, ErrNameTaken) || !errors.Is(removeErr, ErrNameTaken) {
			t.Errorf("%s: %v, %v", entry, addErr, removeErr)
		}
		applied(t)(c.PlanOverwrite(stdio))
		wantFile(t, c.Path(), `{"mcpServers": {"backlog": {"command": "/opt/backlog/backlog-mcp","args": ["stdio"]}}}`)
	}
	c := clientWith(t, "cursor", `{"mcpServers": {"backlog": {"url": "http://127.0.0.1:3333/mcp", "headers": {"Authorization": "Bearer theirs"}}}}`)
	if _, err := c.PlanAdd(stdio); !errors.Is(err, ErrNameTaken) || c.Inspect(http).State != Taken {
		t.Errorf("another local server: %v", err)
	}
}

func TestFilesThatDoNotParseAreLeftAlone(t *testing.T) {
	for _, tc := range []struct{ id, text, cause string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", `{"env": {"BACKLOG_API_KEY": ` + testKey + `}}`, "double quotes"},
		{"cursor", `{"command": "C:\Users\me"}`, "backslash"},
		{"cursor", "[]", "JSON object"},
		{"cursor", "null", "JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers"},
		{"cursor", "{\n// \x93\xfa\x96\x7b\n}", "line 2 is not UTF-8"},
		{"cursor", strings.Repeat("[", 5_000_000), "levels deep"},
		{"cursor", `{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}", "levels deep"},
		{"codex", "a = 1\nb = \"C:\\Users\"", "line 2"},
		{"codex", "[mcp_servers.a]\n[mcp_servers.a]", "TOML"},
		{"codex", "[[mcp_servers]]", "mcp_servers"},
	} {
		c := clientWith(t, tc.id, tc.text)
		_, err := c.PlanAdd(stdio)
		if _, ok := errors.AsType[*FileError](err); !ok || c.Inspect(stdio).State != Unreadable {
			t.Errorf("%.40q: got %v", tc.text, err)
			continue
		}
		wantParts(t, err.Error(), true, tc.cause, c.Path())
		wantParts(t, err.Error(), false, testKey)
	}
}

func TestWarnsOfFilesThatTheClientRefuses(t *testing.T) {
	for _, tc := range []struct {
		id, text string
		want     error
	}{
		{"claude-code", "{} // comment", ErrNotStrict},
		{"claude-code", `{"a": [/* comment */]}`, ErrNotStrict},
		{"claude-code", "\xff\xfe{\x00}\x00", ErrUTF16},
		{"claude-code", "\ufeff{}", nil},
		{"claude-code", "\n", nil},
		{"claude-desktop", `{"a": 1,}`, ErrNotStrict},
		{"gemini", `{"a": [1,]}`, ErrNotStrict},
		{"gemini", "{\"a\": [1 /* , */ ] // comment,\n}", nil},
		{"gemini", "\ufeff{}", ErrBOM},
		{"zed", `{"a": 1, /* comment */}`, nil},
	} {
		if got := clientWith(t, tc.id, tc.text).Inspect(stdio).Warning; !errors.Is(got, tc.want) {
			t.Errorf("%s, %q: got %v", tc.id, tc.text, got)
		}
	}
}

func TestWindsurfsTwoFilesSpellTheAddressDifferently(t *testing.T) {
	for file, key := range map[string]string{".codeium/windsurf/mcp_config.json": `"serverUrl"`, ".config/devin/mcp_config.json": `"url"`} {
		c := clientOn(t, fakeSystem("linux", t.TempDir(), nil), "windsurf")
		write(t, filepath.Join(c.system.home, file), "{}")
		wantParts(t, read(t, applied(t)(c.PlanAdd(http)).Path), true, key)
	}
}
