package harness

import (
	"bytes"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// BusVariable names the D-Bus session, and with it the keychain.
const BusVariable = "DBUS_SESSION_BUS_ADDRESS"

// Home is a throw-away user: a home folder, and an environment as bare as the
// one that AI clients pass on. It has no display and no keychain until given them.
type Home struct {
	UserDir string // HOME, where AI clients keep their config
	Dir     string // BACKLOG_MCP_HOME

	t       testing.TB
	env     []string
	command []string // nil for the headless binary
}

// NewHome returns a new user with extra NAME=value variables, such as a demo stand's Env.
func NewHome(t testing.TB, env ...string) *Home {
	t.Helper()
	user := t.TempDir()
	h := &Home{UserDir: user, Dir: filepath.Join(user, ".backlog-mcp"), t: t}
	h.env = []string{
		"HOME=" + user, "USERPROFILE=" + user, "APPDATA=" + filepath.Join(user, "AppData", "Roaming"),
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "LANG=en_US.UTF-8",
		settings.HomeVariable + "=" + h.Dir,
		// With no address at all, the program would find the developer's own session.
		BusVariable + "=unix:path=" + filepath.Join(user, "no-bus"),
	}
	return h.With(env...)
}

// With returns the same user with more variables, or with new values for some.
func (h *Home) With(env ...string) *Home {
	changed := *h
	changed.env = slices.Concat(h.env, env) // os/exec takes the last of a name
	return &changed
}

// Without returns the same user with these variables unset.
func (h *Home) Without(names ...string) *Home {
	h.t.Helper()
	if slices.Contains(names, BusVariable) {
		if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err == nil || runtime.GOOS != "linux" {
			h.t.Skip("with no bus address, the program would reach this machine's real keychain")
		}
	}
	changed := *h
	changed.env = slices.DeleteFunc(slices.Clone(h.env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
	return &changed
}

// Using returns the same user running another binary, or a wrapper followed by the binary.
func (h *Home) Using(command ...string) *Home {
	changed := *h
	changed.command = command
	return &changed
}

// Env returns the user's whole environment.
func (h *Home) Env() []string { return slices.Clone(h.env) }

// Command returns the program, ready to start.
func (h *Home) Command(args ...string) *exec.Cmd {
	h.t.Helper()
	command := h.command
	if command == nil {
		command = []string{HeadlessBinary(h.t)}
	}
	cmd := exec.Command(command[0], slices.Concat(command[1:], args)...)
	cmd.Env, cmd.Dir = h.Env(), h.UserDir
	return cmd
}

// Start runs the program in the background.
func (h *Home) Start(args ...string) *Process {
	h.t.Helper()
	return Start(h.t, h.Command(args...))
}

// Run runs the program to its end.
func (h *Home) Run(args ...string) Output {
	h.t.Helper()
	return h.Start(args...).Wait()
}

// RunInput is Run with text on standard input.
func (h *Home) RunInput(input string, args ...string) Output {
	h.t.Helper()
	cmd := h.Command(args...)
	cmd.Stdin = strings.NewReader(input)
	return Start(h.t, cmd).Wait()
}

// MustRun returns the standard output of a run that has to succeed.
func (h *Home) MustRun(args ...string) string {
	h.t.Helper()
	output := h.Run(args...)
	if output.ExitCode != 0 {
		h.t.Fatalf("backlog-mcp %s: exit %d\n%s", strings.Join(args, " "), output.ExitCode, output.Text())
	}
	return output.Stdout
}

// Login stores a space and its key. The user needs a session's keychain.
func (h *Home) Login(spaceURL, key string) Output {
	h.t.Helper()
	output := h.RunInput(key+"\n", "login", spaceURL)
	if output.ExitCode != 0 {
		h.t.Fatalf("backlog-mcp login: exit %d\n%s", output.ExitCode, output.Text())
	}
	return output
}

// Settings returns the settings file as it is now.
func (h *Home) Settings() settings.Settings {
	h.t.Helper()
	current, err := settings.Open(h.Dir).Load()
	must(h.t, err)
	return current
}

// Update changes the settings file, as the window would.
func (h *Home) Update(change func(*settings.Settings)) {
	h.t.Helper()
	must(h.t, settings.Open(h.Dir).Update(func(s *settings.Settings) error {
		change(s)
		return nil
	}))
}

// Entries returns the calls in the activity log, oldest first.
func (h *Home) Entries() []activity.Entry {
	h.t.Helper()
	entries, err := activity.Open(h.Dir).Entries(0)
	must(h.t, err)
	return slices.DeleteFunc(entries, func(entry activity.Entry) bool { return !entry.IsCall() })
}

// FilesContaining returns the files anywhere in the user's folder that hold text.
func (h *Home) FilesContaining(text string) []string {
	h.t.Helper()
	var found []string
	must(h.t, filepath.WalkDir(h.UserDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, port := BusyPort(t)
	must(t, listener.Close())
	return port
}

// BusyPort holds a loopback port until the test ends or the listener is closed.
func BusyPort(t testing.TB) (net.Listener, int) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	address, _ := listener.Addr().(*net.TCPAddr)
	return listener, address.Port
}
