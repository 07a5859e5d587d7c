//go:build wine

package windows

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

func TestLoginKeepsTheKeyInTheCredentialManager(t *testing.T) {
	_, user := userAtLevel(t, settings.Read, demo.Options{Quirks: demo.Quirks{KeyInQueryOnly: true}})
	user.Run("call", "get_issue", `{"issue":"APP-3"}`).Want(t, 0, reviewSummary)
	user.Run("doctor", "--full").Want(t, 0, "keychain answers", "get_attachment works")
	if files := user.FilesContaining(demo.APIKey); len(files) > 0 {
		t.Errorf("the key is in %s", files)
	}
	user.MustRun("logout", user.Settings().Spaces[0].URL)
	user.Run("call", "get_myself").Want(t, 1, "No Backlog space")
}

func TestStdio(t *testing.T) {
	_, user := userAtLevel(t, settings.Read, demo.Options{})
	for _, protocol := range []string{harness.Legacy, harness.Modern} {
		client := user.StdioAs(harness.Identity{Protocol: protocol})
		harness.WantText(t, client.MustCall("get_issue", reviewIssue).Text, reviewSummary)
		harness.WantText(t, client.MustCall("get_issues", harness.Args{"project": "SHOP", "status": "処理中"}).Text, "SHOP-1")
	}
	piped := "\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_issue","arguments":{"issue":"APP-3"}}}` + "\r\n"
	user.RunInput(piped, "stdio").Want(t, 0, reviewSummary)
}

func TestTheSwitchWhileClientsCall(t *testing.T) {
	_, user := userAtLevel(t, settings.Read, demo.Options{})
	var stop atomic.Bool
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop.Store(true)
	clients := []*harness.Client{user.Stdio(), user.Stdio()}
	for _, client := range clients {
		callers.Go(func() {
			for !stop.Load() {
				answer, err := client.Try(t.Context(), "get_myself", nil)
				if err != nil || answer.IsError && !strings.Contains(answer.Text, "switched off") {
					t.Errorf("a call failed: %v %s", err, answer.Text)
					return
				}
			}
		})
	}
	for range 30 {
		user.MustRun("off")
		clients[0].Call("get_myself", nil).WantError(t, "switched off")
		user.MustRun("on")
		clients[1].MustCall("get_myself", nil)
	}
	for _, client := range clients {
		if warnings := client.Process.Stderr(); warnings != "" {
			t.Errorf("a server warned: %.1000s", warnings)
		}
	}
}

func TestAClientsConfig(t *testing.T) {
	user := newUser(t)
	folder := wine(t, "winepath", "--unix", wine(t, "cmd", "/c", "echo %APPDATA%")) + "/Claude"
	must(t, os.MkdirAll(folder, 0o700))
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	path := filepath.Join(folder, "claude_desktop_config.json")
	const before = "{\r\n  \"mcpServers\": {\r\n    \"db\": {\"command\": \"C:\\\\db.exe\", \"args\": [\"postgresql://admin:hush@db\"]}\r\n  }\r\n}\r\n"
	must(t, os.WriteFile(path, []byte(before), 0o600))

	if preview := user.MustRun("config", "claude-desktop", "--demo", "--install"); strings.Contains(preview, "hush") {
		t.Errorf("another server's password is shown:\n%s", preview)
	}
	var config struct {
		Servers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		} `json:"mcpServers"`
	}
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(text, &config))
	entry := config.Servers["backlog"]
	started := user.Using("wine", entry.Command).With(fmt.Sprint(settings.HomeVariable, "=", entry.Env[settings.HomeVariable]))
	client := started.StdioAs(harness.Identity{Name: "claude-ai"}, entry.Args[1:]...)
	harness.WantText(t, client.MustCall("get_issue", reviewIssue).Text, reviewSummary)
	harness.WantText(t, user.Run("doctor").Stdout, "Claude Desktop is set up")

	user.MustRun("config", "claude-desktop", "--remove")
	if after, _ := os.ReadFile(path); string(after) != before {
		t.Errorf("the file is now %q", after)
	}
}

func TestACustomToolIsAddedReplacedAndRemovedWhileAServerWatches(t *testing.T) {
	_, user := userAtLevel(t, settings.Read, demo.Options{})
	source := filepath.Join(user.UserDir, "greeter")
	must(t, os.MkdirAll(filepath.Join(source, "lib"), 0o700))
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(source, name), []byte(text), 0o600)) }
	write("manifest.json", `{"name":"greeter"}`)
	write("greet.js", "const entities = require('@jetbrains/youtrack-scripting-api/entities');\r\n"+
		"exports.aiTool = {name: 'greet', description: 'Greets.', inputSchema: {type: 'object', properties: {}},\r\n"+
		"  annotations: {readOnlyHint: true},\r\n"+
		"  execute: () => require('./lib/word').word + entities.Issue.findById('APP-3').summary};\r\n")
	write("lib/word.js", "exports.word = 'こんにちは ';")
	user.MustRun("tools", "add", windowsPath(source))

	client := user.Stdio("--custom-tool-packages", "greeter")
	harness.WantText(t, client.MustCall("greeter_greet", nil).Text, "こんにちは "+reviewSummary)
	// The server watches the package once it has announced a change.
	harness.Eventually(t, "the server to watch", func() bool {
		user.MustRun("off")
		user.MustRun("on")
		return len(client.Notifications()) > 0
	})
	write("lib/word.js", "exports.word = 'Hello ';")
	user.MustRun("tools", "add", windowsPath(source))
	harness.WantText(t, client.MustCall("greeter_greet", nil).Text, "Hello "+reviewSummary)
	user.MustRun("tools", "remove", "greeter")
	if answer, err := client.Try(t.Context(), "greeter_greet", nil); err == nil && !answer.IsError {
		t.Errorf("a removed tool answered: %s", answer.Text)
	}
}
