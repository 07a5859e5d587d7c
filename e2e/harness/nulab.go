package harness

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Nulab starts Nulab's own server with these flags and connects to it. The
// user needs the variables of a demo stand's NulabEnv.
func (h *Home) Nulab(flags ...string) *Client {
	h.t.Helper()
	script := filepath.Join(Root(), "e2e", "nulab", "node_modules", "backlog-mcp-server", "build", "index.js")
	if _, err := os.Stat(script); err != nil {
		Missing(h.t, "Nulab's server", "run `scripts/npm-ci e2e/nulab`")
	}
	node := Node(h.t)
	if version := Start(h.t, exec.Command(node, "--version")).Wait().Stdout; version < "v20" {
		h.t.Skip("Nulab's server does not start on Node.js", version)
	}
	return h.Using(node, script).Stdio(flags...)
}
