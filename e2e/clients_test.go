package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/app/clients"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// cursorFile is one client's config file, standing for all.
type cursorFile struct {
	t    *testing.T
	path string
}

func newCursorFile(t *testing.T, home *harness.Home, text string) cursorFile {
	t.Helper()
	f := cursorFile{t, filepath.Join(home.UserDir, ".cursor", "mcp.json")}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(f.path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f cursorFile) text() string {
	f.t.Helper()
	data, err := os.ReadFile(f.path)
	if err != nil {
		f.t.Fatal(err)
	}
	return string(data)
}

type cursorEntry struct {
	Command, URL string
	Args         []string
	Env, Headers map[string]string
}

func parseCursorEntry(t *testing.T, text string) cursorEntry {
	t.Helper()
	var config struct{ MCPServers map[string]cursorEntry }
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return config.MCPServers["backlog"]
}

func TestConfigServesEveryClientWithoutTheKey(t *testing.T) {
	home := harness.NewHome(t, settings.URLVariable+"=acme.backlog.example", settings.KeyVariable+"="+demo.APIKey)
	help := strings.Join(strings.Fields(home.MustRun("config", "--help")), " ")
	for _, client := range clients.All() {
		snippet := home.MustRun("config", client.ID)
		home.Run("config", client.ID, "--install").Want(t, 0, `Added "backlog"`, "backlog-mcp login")
		home.Run("config", client.ID, "--install").Want(t, 0, "already has")
		if !strings.Contains(help, client.ID) || len(home.FilesContaining(snippet)) == 0 || len(home.FilesContaining(demo.APIKey)) > 0 {
			t.Errorf("%s: not in the help, not installed as printed, or given the key:\n%s", client.ID, snippet)
		}
		home.Run("config", client.ID, "--remove").Want(t, 0, `Removed "backlog"`)
		home.Run("config", client.ID, "--remove").Want(t, 0, "has no entry")
	}
}

func TestConfigEntriesConnect(t *testing.T) {
	home := harness.NewHome(t, settings.TokenVariable+"="+harness.Token)
	file := newCursorFile(t, home, "{}")
	home.MustRun("config", "cursor", "--install", "--demo")
	entry := parseCursorEntry(t, file.text())
	asClient := home.Using(entry.Command).With(settings.HomeVariable + "=" + entry.Env[settings.HomeVariable])
	asClient.Stdio(entry.Args[1:]...).MustCall("get_issue", harness.Args{"issue": "APP-3"})
	if entry.Args[0] != "stdio" || entry.Env[settings.HomeVariable] != home.Dir {
		t.Errorf("got %+v", entry)
	}

	server := home.Serve("--demo")
	home.Update(func(s *settings.Settings) { s.Port = server.Port })
	if output := home.MustRun("config", "cursor", "--install", "--http"); strings.Contains(output, harness.Token) {
		t.Errorf("the token is shown:\n%s", output)
	}
	entry = parseCursorEntry(t, file.text())
	token := strings.TrimPrefix(entry.Headers["Authorization"], "Bearer ")
	harness.HTTP(t, entry.URL, token, harness.Identity{}).MustCall("get_issue", harness.Args{"issue": "APP-3"})
}

func TestConfigLeavesAlone(t *testing.T) {
	const foreign = `{"mcpServers": {"backlog": {"command": "other"}}}`
	for _, tc := range []struct {
		text, args string
		exitCode   int
		says       string
	}{
		{"{\n\"a\" 1}", "cursor --install", 1, "line 2"},
		{"{\n\"a\" 1}", "cursor --install", 1, `"args": ["stdio"]`},
		{foreign, "cursor --install", 1, "--force"},
		{foreign, "cursor --remove", 1, "left alone"},
		{foreign, "cursor --install --replace-nulab", 1, "no entry for Nulab's server"},
		{foreign, "cursor --install --force --dry-run", 0, "Nothing was written"},
		{"{}", "cursor --install --http", 1, settings.TokenVariable},
		{"{}", "cursor --install --remove", 2, "--remove"},
		{"{}", "claude-desktop --install --http", 1, "use stdio"},
		{"{}", "cursour --install", 1, "cursor, vscode"},
	} {
		home := harness.NewHome(t)
		file := newCursorFile(t, home, tc.text)
		home.Run(strings.Fields("config "+tc.args)...).Want(t, tc.exitCode, tc.says)
		if file.text() != tc.text {
			t.Errorf("%s wrote %s", tc.args, file.text())
		}
	}
}

func TestConfigMovesFromNulabsServer(t *testing.T) {
	stand := demotest.Start(t, demo.Options{})
	nulab := func(key string) string {
		return `{"mcpServers": {"backlog": {"command": "npx", "args": ["backlog-mcp-server"],
			"env": {"BACKLOG_DOMAIN": "` + stand.Host + `", "BACKLOG_API_KEY": "` + key + `"}}}}`
	}
	noKeychain := doctorHome(t, "SSL_CERT_FILE="+stand.CertFile)
	home := noKeychain.With(harness.NewSession(t).Env()...)
	move := strings.Fields("config cursor --install --replace-nulab")

	newCursorFile(t, home, nulab("revoked-key"))
	home.Run(move...).Want(t, 1, "left alone", "no longer works", "backlog-mcp login")
	file := newCursorFile(t, home, nulab(demo.APIKey))
	noKeychain.Run(move...).Want(t, 1, "left alone", "keychain")
	home.Run("config", "cursor", "--install").Want(t, 1, "--replace-nulab")
	home.Run("doctor").Want(t, 1, "plain text", "--replace-nulab")
	if file.text() != nulab(demo.APIKey) {
		t.Fatalf("the key was lost: %s", file.text())
	}

	moved := home.Run(move...)
	moved.Want(t, 0, "in the OS keychain")
	if files := home.FilesContaining(demo.APIKey); len(files) > 0 || strings.Contains(moved.Text(), demo.APIKey) {
		t.Errorf("the key is still in %v or in:\n%s", files, moved.Text())
	}
	home.Stdio().MustCall("get_issue", harness.Args{"issue": "APP-3"})
	home.Run(move...).Want(t, 0, "already has")

	for key, said := range map[string]string{demo.ColleagueAPIKey: "is not stored", "revoked-key": "no longer works"} {
		file = newCursorFile(t, home, nulab(key))
		home.Run(move...).Want(t, 0, said, "stays connected as "+demo.MyName)
		home.Run("call", "get_myself").Want(t, 0, demo.MyName)
		if strings.Contains(file.text(), key) {
			t.Errorf("the entry was not replaced: %s", file.text())
		}
	}
}
