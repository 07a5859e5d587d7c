//go:build !windows

package autostart

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freshHome(t *testing.T) (entry string) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("BACKLOG_MCP_HOME", "")
	entry, err := entryPath()
	must(t, err)
	return entry
}

func TestSwitchOnAndOff(t *testing.T) {
	freshHome(t)
	for _, on := range []bool{false, true, true, false} {
		must(t, Set(on, "/opt/backlog-mcp"))
		if Enabled() != on || Stale("/opt/backlog-mcp") || Stale("/moved/backlog-mcp") != on {
			t.Errorf("wrong state after Set(%v)", on)
		}
	}
	for _, path := range []string{"backlog-mcp", "/opt/a\nExec=b"} {
		if Set(true, path) == nil || Enabled() {
			t.Errorf("took %q", path)
		}
	}
}

func TestAnEntryThatTheDesktopDisabledIsOff(t *testing.T) {
	entry := freshHome(t)
	must(t, Set(true, "/opt/backlog-mcp"))
	must(t, os.WriteFile(entry, []byte(registered()+"Hidden = true\r\n"), 0o644))
	if Enabled() {
		t.Error("still enabled")
	}
}

// GLib reads the entry as a desktop does.
func TestTheDesktopStartsTheProgram(t *testing.T) {
	gio, err := exec.LookPath("gio")
	if err != nil || onMac {
		t.Skip("needs GLib's gio")
	}
	for _, folder := range []string{"plain", `山田 a=b 'c' "d" $e ` + "`f`" + ` \g ;&`, "100%u"} {
		for _, home := range []string{"", "/data/" + folder} {
			entry := freshHome(t)
			t.Setenv("BACKLOG_MCP_HOME", home)
			program := filepath.Join(t.TempDir(), folder, "backlog-mcp")
			must(t, os.Mkdir(filepath.Dir(program), 0o755))
			must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|%s' \"$*\" \"$BACKLOG_MCP_HOME\"\n"), 0o755))
			must(t, Set(true, program))
			t.Setenv("BACKLOG_MCP_HOME", "")
			output, err := exec.CommandContext(t.Context(), gio, "launch", entry).CombinedOutput()
			if err != nil || !strings.HasSuffix(string(output), "--hidden|"+home) {
				t.Errorf("%s with home %q: %s, %v", folder, home, output, err)
			}
		}
	}
}
