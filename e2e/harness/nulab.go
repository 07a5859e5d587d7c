package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Nulab starts Nulab's own server with these flags and connects to it. The
// user needs the variables of a demo stand's NulabEnv.
func (h *Home) Nulab(flags ...string) *Client {
	h.t.Helper()
	return h.Using(NulabCommand(h.t)...).Stdio(flags...)
}

// NulabCommand returns the command that runs Nulab's own server.
func NulabCommand(t testing.TB) []string {
	t.Helper()
	script := filepath.Join(Root(), "e2e", "nulab", "node_modules", "backlog-mcp-server", "build", "index.js")
	if _, err := os.Stat(script); err != nil {
		Missing(t, "Nulab's server", "run `scripts/npm-ci e2e/nulab`")
	}
	node := Node(t)
	if version := Start(t, exec.Command(node, "--version")).Wait().Stdout; version < "v20" {
		t.Skip("Nulab's server does not start on Node.js", version)
	}
	return []string{node, script}
}
