//go:build realclients

// Package realclients checks the entries that `config --install` writes against the real
// AI clients, and the server against the protocol's own checkers. Start it with `make check-clients`.
package realclients

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

func TestMain(m *testing.M) {
	interfaces, err := net.Interfaces()
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			log.Fatal("other people's programs run only where there is no network: use `make check-clients`")
		}
	}
	m.Run()
}

// newUser has the demo space with changes allowed, so that every tool is listed.
// The program's folder has a name that needs quoting.
func newUser(t *testing.T) *harness.Home {
	t.Helper()
	program, err := exec.LookPath("backlog-mcp")
	must(t, err)
	link := filepath.Join(t.TempDir(), "山田's apps", "backlog-mcp")
	must(t, os.Mkdir(filepath.Dir(link), 0o755))
	must(t, os.Symlink(program, link))
	user := harness.NewHome(t, settings.TokenVariable+"="+harness.Token, "NO_COLOR=1", "MCP_INSPECTOR_SECRET_STORE=memory",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "GEMINI_CLI_TRUST_WORKSPACE=true").Using(link)
	user.Update(func(s *settings.Settings) { s.UseDemo, s.DemoAccess.Level = true, settings.Write })
	return user
}

func serve(user *harness.Home) *harness.Server {
	server := user.Serve()
	user.Update(func(s *settings.Settings) { s.Port = server.Port })
	return server
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command gives another program the user's environment without ours, which only the entry may carry.
func command(user *harness.Home, name string, args ...string) *exec.Cmd {
	cmd := user.Without(settings.TokenVariable, settings.HomeVariable).Using(name).Command(args...)
	cmd.Dir = user.UserDir
	return cmd
}

func run(t *testing.T, user *harness.Home, name string, args ...string) harness.Output {
	t.Helper()
	output := harness.Start(t, command(user, name, args...)).Wait()
	if output.ExitCode != 0 {
		t.Fatalf("%s %v ended with %d:\n%s", name, args, output.ExitCode, output.Text())
	}
	return output
}

// listsAsConnected reads the text of `mcp list`, whose exit status is 0 even for a broken server.
func listsAsConnected(program, sign string) func(*testing.T, *harness.Home) {
	return func(t *testing.T, user *harness.Home) {
		if text := run(t, user, program, "mcp", "list").Text(); !strings.Contains(text, sign) {
			t.Fatalf("not connected:\n%s", text)
		}
	}
}

// codexListsTools asks the app server, since `codex mcp list` never connects.
func codexListsTools(t *testing.T, user *harness.Home) {
	cmd := command(user, "codex", "--disable", "plugins", "app-server")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	codex := harness.Start(t, cmd)
	_, err = fmt.Fprintln(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"check","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"mcpServerStatus/list","params":{}}`)
	must(t, err)
	var reply struct {
		ID     int
		Result struct {
			Data []struct{ Tools map[string]json.RawMessage }
		}
	}
	codex.Await("Codex's list of servers", func() bool {
		for line := range strings.Lines(codex.Stdout()) {
			if json.Unmarshal([]byte(line), &reply) == nil && reply.ID == 2 {
				return true
			}
		}
		return false
	})
	must(t, stdin.Close())
	codex.Wait()
	if want := len(user.Stdio().Tools()); len(reply.Result.Data) != 1 || len(reply.Result.Data[0].Tools) != want {
		t.Fatalf("Codex does not have all %d tools:\n%.2000s\n%s", want, codex.Stdout(), codex.Stderr())
	}
}

func TestClientsConnect(t *testing.T) {
	for _, client := range []struct {
		id, name, file, before string
		connect                func(*testing.T, *harness.Home)
	}{
		{"claude-code", "Claude Code", ".claude.json", `{"projects": {"HOME": {"hasTrustDialogAccepted": true}}}`, listsAsConnected("claude", "✔ Connected")},
		{"codex", "Codex", ".codex/config.toml", "# Mine\r\n[history]\r\npersistence = 'none'\r\n", codexListsTools},
		{"gemini", "Gemini CLI", ".gemini/settings.json", "{\n  // Mine\n  \"general\": {}\n}\n", listsAsConnected("gemini", "- Connected")},
		{"opencode", "OpenCode", ".config/opencode/opencode.jsonc", "{\n\t\"autoupdate\": false, // Mine\n}\n", listsAsConnected("opencode", "✓")},
	} {
		// The last one is an entry that was edited in place from the other transport.
		for name, installs := range map[string][]string{"stdio": {""}, "http": {"--http"}, "stdio then http": {"", "--http"}} {
			t.Run(client.id+"/"+name, func(t *testing.T) {
				user := newUser(t)
				path := filepath.Join(user.UserDir, client.file)
				must(t, os.MkdirAll(filepath.Dir(path), 0o700))
				must(t, os.WriteFile(path, []byte(strings.Replace(client.before, "HOME", user.UserDir, 1)), 0o600))
				if name != "stdio" {
					serve(user)
				}
				for _, flag := range installs {
					user.MustRun(strings.Fields("config " + client.id + " --install " + flag)...)
				}
				client.connect(t, user)
				if client.id == "gemini" {
					return // its `mcp list` connects as "mcp-test-client", which is rightly not counted as a session
				}
				if report := user.Run("doctor").Text(); !strings.Contains(report, client.name+" is set up and has connected") {
					t.Errorf("doctor did not see it:\n%s", report)
				}
			})
		}
	}
}
