//go:build wine

// Package windows drives the Windows build under Wine. `make check-windows` prepares Wine and runs it.
// The tests themselves run on Linux.
package windows

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

const reviewSummary = "Login fails after the app returns from the background"

var reviewIssue = harness.Args{"issue": demo.ReviewIssue}

// windowsPath is a Linux path as a program under Wine writes it.
func windowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// newUser returns a user whose settings are in a folder with a space and Japanese in its name, as on many real machines.
func newUser(t *testing.T) *harness.Home {
	t.Helper()
	exe := os.Getenv("BACKLOG_MCP_EXE")
	if exe == "" {
		t.Fatal("run `make check-windows`")
	}
	user := harness.NewHome(t)
	user.Dir += " 山田"
	user = user.Using("wine", exe).With("LANG=C.UTF-8", settings.HomeVariable+"="+windowsPath(user.Dir))
	for _, name := range []string{"WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"} {
		user = user.With(name + "=" + os.Getenv(name))
	}
	user.Update(func(s *settings.Settings) { s.Port = harness.FreePort(t) })
	return user
}

// userAtLevel logs a new user in to a new space. Wine ignores SSL_CERT_FILE, so the space speaks plain HTTP.
func userAtLevel(t *testing.T, level settings.Level, options demo.Options) (*demo.Server, *harness.Home) {
	t.Helper()
	options.RateLimits = demo.NoRateLimits()
	space := demo.New(options)
	server := httptest.NewServer(space)
	t.Cleanup(server.Close)
	user := newUser(t)
	login(t, user, server.URL)
	user.Update(func(s *settings.Settings) { s.Spaces[0].Access.Level = level })
	return space, user
}

func login(t *testing.T, user *harness.Home, address string) {
	t.Helper()
	user.RunInput(demo.APIKey+"\r\n", "login", "--allow-http", address).Want(t, 0, demo.MyName)
	// The Credential Manager belongs to the Wine prefix, which outlasts the test.
	t.Cleanup(func() { _ = user.Command("logout", address).Run() })
}

// wine runs one of Wine's own programs.
func wine(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.Command("wine", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("wine %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
