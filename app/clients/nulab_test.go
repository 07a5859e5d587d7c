package clients

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestMoveFromNulab(t *testing.T) {
	const env = `{"BACKLOG_DOMAIN": "acme.backlog.jp", "BACKLOG_API_KEY": "KEY!"}`
	one := []NulabSpace{{"acme.backlog.jp", testKey}}
	for name, tc := range map[string]struct {
		id, text string
		want     []NulabSpace
	}{
		"npx":          {"claude-desktop", `{"mcpServers": {"backlog": {"command": "npx", "args": ["backlog-mcp-server"], "env": ` + env + `}}}`, one},
		"local build":  {"vscode", `{"servers": {"nulab": {"command": "node", "args": ["C:\\src\\build\\index.js"], "env": ` + env + `}}}`, one},
		"command list": {"opencode", `{"mcp": {"backlog": {"command": ["npx", "backlog-mcp-server@latest"], "environment": ` + env + `}}}`, one},
		"old zed":      {"zed", `{"context_servers": {"backlog": {"command": {"path": "npx", "args": ["backlog-mcp-server"], "env": ` + env + `}}}}`, one},
		"docker arguments": {"cursor", `{"mcpServers": {"b": {"command": "docker", "args": ["run", "-e", "BACKLOG_DOMAIN=acme.backlog.jp",
			"-e", "BACKLOG_API_KEY=KEY!", "ghcr.io/nulab/backlog-mcp-server"]}}}`, one},
		"pasted with white space": {"cursor", `{"mcpServers": {"b": {"command": "backlog-mcp-server", "env": {"BACKLOG_DOMAIN": " acme.backlog.jp", "BACKLOG_API_KEY": "\tKEY!\n"}}}}`, one},
		"toml":                    {"codex", "[mcp_servers.backlog]\ncommand = 'npx'\nargs = ['backlog-mcp-server']\n\n[mcp_servers.backlog.env]\nBACKLOG_DOMAIN = 'acme.backlog.jp'\nBACKLOG_API_KEY = 'KEY!'\n", one},
		"two spaces": {"cursor", `{"mcpServers": {"backlog": {"command": "npx", "args": ["backlog-mcp-server"], "env": {"BACKLOG_ORG_A_DOMAIN": "a.backlog.jp",
			"BACKLOG_ORG_A_API_KEY": "KEY!", "BACKLOG_ORG_B_DOMAIN": "b.backlog.jp", "BACKLOG_ORG_B_API_KEY": "KEY!2"}}}}`,
			[]NulabSpace{{"a.backlog.jp", testKey}, {"b.backlog.jp", testKey + "2"}}},
	} {
		t.Run(name, func(t *testing.T) {
			c := clientWith(t, tc.id, strings.ReplaceAll(tc.text, "KEY!", testKey))
			if nulab := c.Inspect(stdio).Nulab; nulab == nil || !slices.Equal(nulab.Spaces(), tc.want) {
				t.Fatalf("found %+v", nulab)
			}
			edit := applied(t)(c.PlanReplaceNulab(stdio))
			wantParts(t, edit.Diff+read(t, edit.Backup)+read(t, edit.Path), false, testKey)
			if status := c.Inspect(stdio); status.State != Added || status.Nulab != nil {
				t.Errorf("afterwards %+v", status)
			}
			_, err := readFile(edit.Backup, c.dialect)
			must(t, err)
		})
	}
}

func TestAKeyInAVariableIsNotMoved(t *testing.T) {
	c := clientWith(t, "vscode", `{"servers": {"backlog": {"command": "backlog-mcp-server", "env": {"BACKLOG_DOMAIN": "a.backlog.jp", "BACKLOG_API_KEY": "${input:key}"}}}}`)
	if _, err := c.PlanReplaceNulab(stdio); !errors.Is(err, ErrNoNulab) {
		t.Errorf("got %v", err)
	}
	wantParts(t, read(t, applied(t)(c.PlanOverwrite(stdio)).Backup), true, "${input:key}")
}

func TestNoBackupOrDiffKeepsASecret(t *testing.T) {
	c := clientWith(t, "cursor", `{"mcpServers": {
  // "old": {"env": {"BACKLOG_API_KEY": "`+testKey+`"}}, also `+testKey+`
  "other": {"args": ["--api-key", "hush1", "TOKEN=hush2"], "env": {"GITHUB_TOKEN": "hush3"}, "note": "`+"\u202e\u009b"+`"}
}}`)
	edit := applied(t)(c.PlanAdd(http))
	wantParts(t, edit.Diff, false, testKey, testToken, "hush", "\u202e", "\u009b")
	wantParts(t, edit.Diff, true, `+  "backlog": {`, "Bearer ********")
	wantParts(t, read(t, edit.Backup), false, testKey)
	wantParts(t, read(t, edit.Backup), true, "hush3")
	wantParts(t, read(t, edit.Path), true, testKey, testToken)
}

func TestTheDiffOfAMinifiedFileShowsOurEntry(t *testing.T) {
	edit, err := clientWith(t, "cursor", `{"history":"`+strings.Repeat("長", 100_000)+`"}`).PlanAdd(stdio)
	must(t, err)
	if len(edit.Diff) > 2000 || !strings.Contains(edit.Diff, stdio.Command) {
		t.Errorf("%d bytes: %.2000s", len(edit.Diff), edit.Diff)
	}
}
