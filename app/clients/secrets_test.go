package clients

import (
	"strings"
	"testing"
)

func TestThePreviewShowsOnlyOurEntry(t *testing.T) {
	const others = `"db":{"command":"pg","args":["postgresql://admin:hush@db.example/app"]},"gh":{"env":{"GITHUB_PAT":"hush"}}`
	for name, c := range map[string]struct{ id, text string }{
		"on one line":   {"cursor", `{"mcpServers":{` + others + `}}`},
		"on many lines": {"cursor", "{\"mcpServers\":{\n" + strings.ReplaceAll(others, ",", ",\n") + "\n}}"},
		"in our way":    {"cursor", `{"mcpServers":{"backlog":{"command":"hush","args":["postgresql://admin:hush@db.example"]}}}`},
		"in our entry":  {"cursor", `{"mcpServers":{"backlog":{"command":"/old/backlog-mcp","args":["stdio"],"env":{"HTTPS_PROXY":"http://me:hush@p"}}}}`},
		"in TOML":       {"codex", "[mcp_servers.gh]\ncommand = 'gh'\nenv = { GITHUB_PAT = 'hush' }\n"},
	} {
		t.Run(name, func(t *testing.T) {
			client := clientWith(t, c.id, c.text)
			added := applied(t)(client.PlanOverwrite(stdio))
			wantParts(t, added.Diff, true, stdio.Command)
			wantParts(t, added.Diff+applied(t)(client.PlanRemove()).Diff, false, "hush", "GITHUB_PAT")
		})
	}
}

func TestThePreviewShowsThatATokenChanges(t *testing.T) {
	client := clientWith(t, "cursor", "{}")
	applied(t)(client.PlanAdd(http))
	renewed := http
	renewed.Token = "another-token-0123456789"
	edit := applied(t)(client.PlanAdd(renewed))
	wantParts(t, edit.Diff, true, "Bearer ******** (new)")
	wantParts(t, edit.Diff, false, renewed.Token, testToken)
}

func TestABackupHoldsNoBacklogKeyHoweverItIsNamed(t *testing.T) {
	key := strings.Repeat("aB3x", 16)
	for _, entry := range []string{
		`{"env":{"BACKLOG_APIKEY":"KEY!"}}`,
		`{"env":{"backlogApiKey":" KEY!\n"}}`,
		`{"env":{"BACKLOG_TOKEN":"KEY!"}}`,
		`{"url":"https://gateway.example/mcp?space=a&apiKey=KEY!&x=1"}`,
		`{"url":"https://gateway.example/mcp?space=a\u0026apiKey=KEY!","headers":{"X-Service":"backlog"}}`,
		`{"headers":{"Backlog-API-Key":"KEY!"}}`,
		`{"command":"mcp-backlog","args":["--api-key","KEY!"]}`,
		`{"command":"sh","args":["-c","serve --backlog-api-key KEY! --quiet"]}`,
		`{"env":{"HOST":"acme.backlog.jp","SECRET":"KEY!"}}`,
	} {
		text := `{"mcpServers":{"x":` + strings.ReplaceAll(entry, "KEY!", key) + `,"other":{"env":{"API_KEY":"not-ours-to-touch"}}}}`
		edit := applied(t)(clientWith(t, "cursor", text).PlanAdd(stdio))
		if got, want := read(t, edit.Backup), strings.ReplaceAll(text, key, removedKey); got != want {
			t.Errorf("the backup is %s", got)
		}
	}
}
