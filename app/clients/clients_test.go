package clients

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestUsualPaths(t *testing.T) {
	everywhere := func(path string) [3]string { return [3]string{path, path, path} }
	inAppData := func(path string) [3]string {
		return [3]string{".config/" + path, "Library/Application Support/" + path, "AppData/Roaming/" + path}
	}
	want := map[string][3]string{
		"claude-desktop": inAppData("Claude/claude_desktop_config.json"),
		"claude-code":    everywhere(".claude.json"),
		"codex":          everywhere(".codex/config.toml"),
		"cursor":         everywhere(".cursor/mcp.json"),
		"vscode":         inAppData("Code/User/mcp.json"),
		"gemini":         everywhere(".gemini/settings.json"),
		"windsurf":       everywhere(".codeium/windsurf/mcp_config.json"),
		"cline":          everywhere(".cline/data/settings/cline_mcp_settings.json"),
		"zed":            {".config/zed/settings.json", ".config/zed/settings.json", "AppData/Roaming/Zed/settings.json"},
		"kiro":           everywhere(".kiro/settings/mcp.json"),
		"junie":          everywhere(".junie/mcp/mcp.json"),
		"opencode":       everywhere(".config/opencode/opencode.json"),
	}
	home := t.TempDir()
	for i, goos := range []string{"linux", "darwin", "windows"} {
		all := allOn(fakeSystem(goos, home, nil))
		if len(all) != len(want) {
			t.Fatalf("%d clients, want %d", len(all), len(want))
		}
		for _, c := range all {
			if got := c.Path(); got != filepath.Join(home, want[c.ID][i]) {
				t.Errorf("%s on %s: %s, want %s", c.ID, goos, got, want[c.ID][i])
			}
			if status := c.Inspect(stdio); !reflect.DeepEqual(status, Status{}) {
				t.Errorf("%s in an empty home: %+v", c.ID, status)
			}
		}
	}
}

func TestPathsFollowVariablesAndWhatIsInstalled(t *testing.T) {
	const (
		msix     = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/"
		msixFile = msix + "LocalCache/Roaming/Claude/claude_desktop_config.json"
		roaming  = "AppData/Roaming/Claude/claude_desktop_config.json"
		oldCline = ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"
		newCline = ".cline/data/settings/cline_mcp_settings.json"
	)
	for _, tc := range []struct{ goos, id, variable, files, want string }{
		{"linux", "claude-code", "CLAUDE_CONFIG_DIR", "", "x/.claude.json"},
		{"linux", "codex", "CODEX_HOME", "", "x/config.toml"},
		{"linux", "gemini", "GEMINI_CLI_HOME", "", "x/.gemini/settings.json"},
		{"linux", "cline", "CLINE_MCP_SETTINGS_PATH", "", "x"},
		{"linux", "cline", "CLINE_DATA_DIR", oldCline, "x/settings/cline_mcp_settings.json"},
		{"linux", "cline", "CLINE_DIR", "", "x/data/settings/cline_mcp_settings.json"},
		{"linux", "opencode", "OPENCODE_CONFIG", "", "x"},
		{"linux", "opencode", "OPENCODE_CONFIG_DIR", "", "x/opencode.json"},
		{"linux", "zed", "XDG_CONFIG_HOME", "", "x/zed/settings.json"},
		{"darwin", "zed", "XDG_CONFIG_HOME", "", ".config/zed/settings.json"},
		{"windows", "vscode", "APPDATA", "", "x/Code/User/mcp.json"},
		{"windows", "claude-desktop", "", msix + "other", msixFile},
		{"windows", "claude-desktop", "", msixFile + "," + roaming, msixFile},
		{"windows", "claude-desktop", "", msix + "other," + roaming, roaming}, // a new private copy would hide its servers
		{"linux", "vscode", "", ".config/Code - Insiders/User/other", ".config/Code - Insiders/User/mcp.json"},
		{"linux", "vscode", "", ".config/Code - Insiders/User/mcp.json,.config/Code/User/other", ".config/Code/User/mcp.json"},
		{"linux", "cline", "", oldCline, oldCline},
		{"linux", "cline", "", oldCline + "," + newCline, newCline},
		{"windows", "windsurf", "", "AppData/Roaming/devin/other", "AppData/Roaming/devin/mcp_config.json"},
		{"linux", "opencode", "", ".config/opencode/opencode.jsonc", ".config/opencode/opencode.jsonc"},
	} {
		home := t.TempDir()
		for file := range strings.FieldsFuncSeq(tc.files, func(r rune) bool { return r == ',' }) {
			write(t, filepath.Join(home, file), "{}")
		}
		c := clientOn(t, fakeSystem(tc.goos, home, map[string]string{tc.variable: filepath.Join(home, "x")}), tc.id)
		if got := c.Path(); got != filepath.Join(home, tc.want) {
			t.Errorf("%+v: got %s", tc, got)
		}
		if tc.variable == "" && !c.Inspect(stdio).Found {
			t.Errorf("%+v: not found", tc)
		}
	}
}

func TestOpenCodeEntryStaysInItsFile(t *testing.T) {
	c := clientWith(t, "opencode", "{}")
	first := applied(t)(c.PlanAdd(stdio)).Path
	write(t, first+"c", "{}")
	if c.Path() != first {
		t.Errorf("moved on to %s", c.Path())
	}
}

func TestNoHomeWritesNothing(t *testing.T) {
	if _, err := clientOn(t, fakeSystem("linux", "", nil), "cursor").PlanAdd(stdio); err == nil || !strings.Contains(err.Error(), "HOME") {
		t.Errorf("got %v", err)
	}
}

func TestSnippets(t *testing.T) {
	const (
		command = `"args":["stdio"],"command":"/opt/backlog/backlog-mcp"`
		header  = `"headers":{"Authorization":"Bearer ` + testToken + `"}`
		address = `"http://127.0.0.1:8765/mcp"`
	)
	for _, tc := range []struct{ id, parent, stdio, http string }{
		{"claude-desktop", "mcpServers", command, ""},
		{"claude-code", "mcpServers", command + `,"type":"stdio"`, header + `,"type":"http","url":` + address},
		{"codex", "mcp_servers", command + `,"env_vars":["HTTPS_PROXY","NO_PROXY","https_proxy","no_proxy","DBUS_SESSION_BUS_ADDRESS","XDG_RUNTIME_DIR","SSL_CERT_FILE","SSL_CERT_DIR"]`, `"http_` + header[1:] + `,"url":` + address},
		{"cursor", "mcpServers", command, header + `,"url":` + address},
		{"vscode", "servers", command + `,"type":"stdio"`, header + `,"type":"http","url":` + address},
		{"gemini", "mcpServers", command, header + `,"type":"http","url":` + address},
		{"windsurf", "mcpServers", command, header + `,"serverUrl":` + address},
		{"cline", "mcpServers", command, header + `,"type":"streamableHttp","url":` + address},
		{"zed", "context_servers", command, header + `,"url":` + address},
		{"kiro", "mcpServers", command, header + `,"url":` + address},
		{"junie", "mcpServers", command, ""},
		{"opencode", "mcp", `"command":["/opt/backlog/backlog-mcp","stdio"],"type":"local"`, header + `,"oauth":false,"type":"remote","url":` + address},
	} {
		c := clientOn(t, fakeSystem("linux", t.TempDir(), nil), tc.id)
		for want, entry := range map[string]Entry{tc.stdio: stdio, tc.http: http} {
			snippet, err := c.Snippet(entry)
			if want == "" {
				if !errors.Is(err, ErrNoHTTP) || c.HTTP {
					t.Errorf("%s takes HTTP: %v", tc.id, err)
				}
				continue
			}
			must(t, err)
			document, err := c.dialect.format().Decode([]byte(snippet))
			must(t, err)
			if got, _ := json.Marshal(document); string(got) != `{"`+tc.parent+`":{"backlog":{`+want+`}}}` {
				t.Errorf("%s: got %s, want %s", tc.id, got, want)
			}
		}
	}
}

func TestPathsAndOptionsReachTheClientUnchanged(t *testing.T) {
	e := Entry{Command: `C:\Users\山田 "T" & Co's\backlog-mcp.exe`, Home: "D:\\new\tfolder\x7f", Demo: true, Packages: []string{"a", "b"}, KeepPackages: true}
	for _, c := range allOn(fakeSystem("windows", t.TempDir(), nil)) {
		applied(t)(c.PlanAdd(e))
		f, err := readFile(c.Path(), c.dialect)
		must(t, err)
		got, _ := f.entry()
		if got.command != e.Command || got.env["BACKLOG_MCP_HOME"] != e.Home || strings.Join(got.args, " ") != "stdio --demo --custom-tool-packages=a,b" {
			t.Errorf("%s reads %+v", c.ID, got)
		}
	}
}

func TestEntriesThatCannotWorkAreRefused(t *testing.T) {
	c := clientWith(t, "cursor", "{}")
	for _, e := range []Entry{{}, {Command: "/${HOME}/backlog-mcp"}, {Command: "/\xff/backlog-mcp"}, {HTTP: true, Port: 1}, {HTTP: true, Token: "t"}} {
		if _, err := c.PlanAdd(e); err == nil {
			t.Errorf("took %+v", e)
		}
	}
}

func TestFindTakesNamesAsTyped(t *testing.T) {
	for typed, want := range map[string]string{"claude-code": "claude-code", "Claude  Desktop": "claude-desktop", "ＶＳ　Ｃｏｄｅ": "vscode", "gemini_cli": "gemini"} {
		if c, err := Find(typed); err != nil || c.ID != want {
			t.Errorf("%q: got %q, %v", typed, c.ID, err)
		}
	}
	if _, err := Find("claude"); err == nil || !strings.Contains(err.Error(), "claude-desktop, claude-code") {
		t.Errorf("got %v", err)
	}
}

func TestLastSeenCreditsOneClient(t *testing.T) {
	at := time.Unix(1_800_000_000, 0)
	for name, want := range map[string]string{
		"claude-ai": "claude-desktop", "claude-code": "claude-code", "codex-mcp-client": "codex", "cursor-vscode": "cursor",
		"Visual Studio Code - Insiders": "vscode", "gemini-cli-mcp-client": "gemini", "@cline/core": "cline", "Zed": "zed",
		"opencode": "opencode", "customized-inspector": "",
	} {
		for _, c := range All() {
			got, seen := c.LastSeen(map[string]time.Time{name: at, name + " (old)": at.Add(-time.Hour)})
			if seen != (c.ID == want) || seen && !got.Equal(at) {
				t.Errorf("%q as %s: %v, %v", name, c.ID, got, seen)
			}
		}
	}
}

func TestExecutableKeepsTheLinkItWasStartedBy(t *testing.T) {
	binary, err := os.Executable()
	must(t, err)
	link := filepath.Join(t.TempDir(), "backlog-mcp.exe")
	if err := os.Symlink(binary, link); err != nil {
		t.Skip(err)
	}
	t.Setenv("PATH", filepath.Dir(link))
	defer func(name string) { os.Args[0] = name }(os.Args[0])
	for started, want := range map[string]string{link: link, "backlog-mcp.exe": link, "/bin/sh": binary} {
		os.Args[0] = started
		if got, err := Executable(); got != want {
			t.Errorf("started as %s: %s, %v", started, got, err)
		}
	}
}

func TestTemporaryCopiesOfTheProgramAreRefused(t *testing.T) {
	for path, lasts := range map[string]bool{
		`C:\Users\a\AppData\Local\Temp\Temp1_backlog-mcp.zip\backlog-mcp.exe`:            false,
		`C:\Users\a\AppData\Local\Temp\0f3c_backlog-mcp.zip.9a1\backlog-mcp.exe`:         false,
		"/private/var/folders/x/T/AppTranslocation/1/d/a.app/Contents/MacOS/backlog-mcp": false,
		`C:\Users\a\Downloads\backlog-mcp.zip.d\backlog-mcp.exe`:                         true,
		"/Applications/backlog-mcp.app/Contents/MacOS/backlog-mcp":                       true,
	} {
		if err := checkLasting(path); (err == nil) != lasts {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
