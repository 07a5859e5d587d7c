// Package clients adds this server to the config files of AI clients, and takes it out again.
package clients

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"backlog-mcp/app/clients/inplace"
)

// ServerName is the name of our entry in every client.
const ServerName = "backlog"

// Hint is what the user does after an edit so that the client notices it.
type Hint string

// The values are stable, so that the window can translate them.
const (
	QuitAndReopen Hint = "quit_and_reopen"
	NewSession    Hint = "new_session"
	Restart       Hint = "restart"
	Refresh       Hint = "refresh"
	Trust         Hint = "trust"
	Live          Hint = "live"
)

// Text is the hint in English.
func (h Hint) Text(client string) string {
	return fmt.Sprintf(map[Hint]string{
		QuitAndReopen: "Quit %s fully (its tray icon too), then open it again.",
		NewSession:    "Start a new %s session.",
		Restart:       "Restart %s.",
		Refresh:       "Press Refresh in the MCP panel of %s.",
		Trust:         "%s notices the change by itself, and may ask whether you trust the server.",
		Live:          "%s notices the change by itself.",
	}[h], client)
}

// Client is one AI client on this computer. Get one from All or Find.
type Client struct {
	ID, Name  string
	HTTP      bool // it can reach a local HTTP server with a bearer token
	AfterEdit Hint

	dialect    dialect
	places     func(system) []place
	merged     bool               // it reads all of its places, not only the first that exists
	refuses    inplace.Extensions // what it does not take beyond plain JSON
	refusesBOM bool
	handshake  []string // words by which it names itself when it connects
	system     system
}

// All lists the supported clients.
func All() []Client { return allOn(thisSystem()) }

func allOn(s system) []Client {
	all := []Client{
		{
			ID: "claude-desktop", Name: "Claude Desktop", AfterEdit: QuitAndReopen,
			places:    claudeDesktopPlaces,
			refuses:   inplace.Comments | inplace.TrailingCommas,
			handshake: []string{"claude ai", "claude desktop"},
			dialect:   dialect{parent: "mcpServers"},
		},
		{
			ID: "claude-code", Name: "Claude Code", AfterEdit: NewSession,
			places:    claudeCodePlaces,
			refuses:   inplace.Comments | inplace.TrailingCommas,
			handshake: []string{"claude code"},
			dialect:   dialect{parent: "mcpServers", stdioType: "stdio", httpType: "http", url: "url"},
		},
		{
			ID: "codex", Name: "Codex", AfterEdit: Restart,
			places:    codexPlaces,
			handshake: []string{"codex"},
			dialect:   dialect{parent: "mcp_servers", toml: true, url: "url", headers: "http_headers", forward: codexForwards(s)},
		},
		{
			ID: "cursor", Name: "Cursor", AfterEdit: Restart,
			places:    inHome(".cursor", "mcp.json"),
			handshake: []string{"cursor"},
			dialect:   dialect{parent: "mcpServers", url: "url"},
		},
		{
			ID: "vscode", Name: "VS Code", AfterEdit: Trust,
			places:    vsCodePlaces,
			handshake: []string{"visual studio code"},
			dialect:   dialect{parent: "servers", stdioType: "stdio", httpType: "http", url: "url"},
		},
		{
			ID: "gemini", Name: "Gemini CLI", AfterEdit: Restart,
			places:     geminiPlaces,
			refuses:    inplace.TrailingCommas,
			refusesBOM: true,
			handshake:  []string{"gemini"},
			dialect:    dialect{parent: "mcpServers", httpType: "http", url: "url"},
		},
		{
			ID: "windsurf", Name: "Windsurf", AfterEdit: Refresh,
			places:    windsurfPlaces,
			handshake: []string{"windsurf", "devin"},
			dialect:   dialect{parent: "mcpServers", url: "serverUrl"},
		},
		{
			ID: "cline", Name: "Cline", AfterEdit: Live,
			places:    clinePlaces,
			handshake: []string{"cline"},
			dialect:   dialect{parent: "mcpServers", httpType: "streamableHttp", url: "url"},
		},
		{
			ID: "zed", Name: "Zed", AfterEdit: Live,
			places:    zedPlaces,
			handshake: []string{"zed"},
			dialect:   dialect{parent: "context_servers", url: "url"},
		},
		{
			ID: "kiro", Name: "Kiro", AfterEdit: Live,
			places:    inHome(".kiro", "settings", "mcp.json"),
			handshake: []string{"kiro"},
			dialect:   dialect{parent: "mcpServers", url: "url"},
		},
		{
			ID: "junie", Name: "Junie", AfterEdit: Restart,
			places:    inHome(".junie", "mcp", "mcp.json"),
			handshake: []string{"junie"},
			dialect:   dialect{parent: "mcpServers"},
		},
		{
			ID: "opencode", Name: "OpenCode", AfterEdit: Restart,
			places:    openCodePlaces,
			merged:    true,
			handshake: []string{"opencode"},
			dialect: dialect{parent: "mcp", stdioType: "local", httpType: "remote", url: "url", env: "environment",
				commandList: true, noOAuth: true},
		},
	}
	for i := range all {
		all[i].system = s
		all[i].HTTP = all[i].dialect.url != ""
	}
	return all
}

// codexForwards names what the keychain, a proxy and its certificate need: Codex starts servers with an almost empty environment.
func codexForwards(s system) []string {
	names := []string{"HTTPS_PROXY", "NO_PROXY"}
	if s.os != "windows" {
		names = append(names, "https_proxy", "no_proxy")
	}
	if s.os == "linux" {
		names = append(names, "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "SSL_CERT_FILE", "SSL_CERT_DIR")
	}
	return names
}

// Find takes a client's id or its name, regardless of case, width and spaces.
func Find(id string) (Client, error) {
	wanted := strings.Join(words(id), "")
	var ids []string
	for _, c := range All() {
		if wanted == strings.Join(words(c.ID), "") || wanted == strings.Join(words(c.Name), "") {
			return c, nil
		}
		ids = append(ids, c.ID)
	}
	return Client{}, fmt.Errorf("unknown client %q: use one of %s", id, strings.Join(ids, ", "))
}

// LastSeen picks this client's latest connection out of times that are keyed by the names clients give themselves.
func (c Client) LastSeen(seen map[string]time.Time) (time.Time, bool) {
	var latest time.Time
	for name, at := range seen {
		if at.After(latest) && c.GoesBy(name) {
			latest = at
		}
	}
	return latest, !latest.IsZero()
}

// GoesBy tells whether this is the client that gives such a name when it connects.
func (c Client) GoesBy(name string) bool {
	spaced := " " + strings.Join(words(name), " ") + " "
	return slices.ContainsFunc(c.handshake, func(phrase string) bool { return strings.Contains(spaced, " "+phrase+" ") })
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
