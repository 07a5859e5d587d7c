package clients

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"backlog-mcp/settings"
)

// ErrNoHTTP is the error for an HTTP entry in a client that takes stdio only.
var ErrNoHTTP = errors.New("cannot reach a local HTTP server: use stdio")

// Entry is how a client should reach this server. It has no place for an API key.
type Entry struct {
	Command      string // absolute; see Executable
	Home         string // BACKLOG_MCP_HOME, if set
	Demo         bool
	Packages     []string // custom tool packages
	KeepPackages bool     // leave an existing entry's packages as they are
	HTTP         bool
	Port         int    // give it for stdio too: it tells our HTTP entries from other local servers
	Token        string // may be empty unless HTTP is set
}

// LocalEntry is the stdio entry for this program, with a home folder's settings.
// Their packages are for new entries: each client may have its own choice.
func LocalEntry(home string, current settings.Settings) (Entry, error) {
	command, err := Executable()
	e := Entry{Command: command, Port: current.Port, Packages: current.ClientPackages, KeepPackages: true}
	if os.Getenv(settings.HomeVariable) != "" {
		e.Home = home
	}
	return e, err
}

// Executable is the absolute path that this program was started by. Links are not followed,
// because a package manager's link survives an upgrade and its target does not.
func Executable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find this program's own path: %w", err)
	}
	if found, err := exec.LookPath(os.Args[0]); err == nil || errors.Is(err, exec.ErrDot) {
		if started, err := filepath.Abs(found); err == nil && sameFile(started, path) {
			path = started
		}
	}
	if err := checkLasting(path); err != nil {
		return "", err
	}
	return path, nil
}

// checkLasting refuses the temporary copies that the OS makes when a download is opened where it lies.
func checkLasting(path string) error {
	_, inTemp, _ := strings.Cut(strings.ToLower(path), `\appdata\local\temp\`)
	folder, _, _ := strings.Cut(inTemp, `\`)
	switch {
	case strings.Contains(path, "/AppTranslocation/"):
		return errors.New("macOS runs the app from a temporary folder: move it to Applications and open it again")
	case strings.Contains(folder, ".zip"):
		return errors.New("the app was opened inside its zip file: extract it to a folder where it will stay, and open it there")
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

// Snippet is a whole config file with only our entry, for pasting by hand.
func (c Client) Snippet(e Entry) (string, error) {
	if err := c.validate(e); err != nil {
		return "", err
	}
	text, err := c.spelling().add(nil, e)
	return string(text), err
}

func (c Client) validate(e Entry) error {
	values := []string{e.Command, e.Home}
	switch {
	case e.HTTP && !c.HTTP:
		return fmt.Errorf("%s %w", c.Name, ErrNoHTTP)
	case e.HTTP && (e.Token == "" || e.Port < 1 || e.Port > 65535):
		return errors.New("an HTTP entry needs the token and a port from 1 to 65535")
	case e.HTTP:
		values = []string{e.Token}
	case e.Command == "":
		return errors.New("a stdio entry needs the program's path")
	}
	for _, value := range append(values, e.Packages...) {
		if !utf8.ValidString(value) || isReference(value) {
			return errors.New("a path, token or package name holds ${, {env: or {file:, " +
				"which clients take for a variable, or is not UTF-8: rename it")
		}
	}
	return nil
}

// isReference tells whether a client would fill the value in from somewhere else.
func isReference(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "{env:") || strings.Contains(value, "{file:")
}
