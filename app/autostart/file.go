//go:build !windows

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"backlog-mcp/settings/statefile"
)

const onMac = runtime.GOOS == "darwin"

func entryPath() (string, error) {
	if onMac {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", name+".plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", name+".desktop"), err
}

func register(l launch) error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	text := l.desktopEntry()
	if onMac {
		text = l.launchAgent()
	}
	return statefile.ReplaceWithMode(path, []byte(text), 0o644)
}

func unregister() error {
	path, err := entryPath()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// registered gives the active entry, or "".
func registered() string {
	path, err := entryPath()
	if err != nil {
		return ""
	}
	text, err := os.ReadFile(path)
	if err != nil || switchedOff(string(text)) {
		return ""
	}
	return string(text)
}

func starts(entry string, l launch) bool {
	if onMac {
		return entry == l.launchAgent()
	}
	return strings.Contains(entry, l.desktopExec()) // desktops add keys of their own
}
