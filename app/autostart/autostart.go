// Package autostart starts the app at login, hidden in the tray.
package autostart

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"backlog-mcp/settings"
)

const (
	name       = "backlog-mcp"
	hiddenFlag = "--hidden"
)

// launch is what runs at login.
type launch struct{ executable, home string }

func newLaunch(executable string) (launch, error) {
	l := launch{executable: executable}
	if !filepath.IsAbs(executable) {
		return l, fmt.Errorf("the program's path %q is not absolute", executable)
	}
	if home := os.Getenv(settings.HomeVariable); home != "" {
		var err error
		if l.home, err = filepath.Abs(home); err != nil {
			return l, err
		}
	}
	if both := l.executable + l.home; !utf8.ValidString(both) || strings.ContainsFunc(both, unicode.IsControl) {
		return l, errors.New("the path of the program or of " + settings.HomeVariable + " has a control character or is not UTF-8: rename the folder")
	}
	return l, nil
}

// Set registers the executable for login, with BACKLOG_MCP_HOME if that is set, or takes it out.
func Set(on bool, executable string) error {
	if !on {
		if err := unregister(); err != nil {
			return fmt.Errorf("cannot switch off start at login: %w", err)
		}
		return nil
	}
	l, err := newLaunch(executable)
	if err == nil {
		err = register(l)
	}
	if err != nil {
		return fmt.Errorf("cannot switch on start at login: %w", err)
	}
	return nil
}

// Enabled tells whether the app starts at login.
func Enabled() bool { return registered() != "" }

// Stale tells whether login starts another path or home than Set would register now. Set repairs that.
func Stale(executable string) bool {
	l, err := newLaunch(executable)
	now := registered()
	return err == nil && now != "" && !starts(now, l)
}
