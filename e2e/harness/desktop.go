package harness

import (
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"backlog-mcp/app/link"
	"backlog-mcp/settings"
)

// Desktop is a private X display with a window manager, and a Session. It has
// no tray host or notification service until the test starts them.
type Desktop struct {
	*Session
	Display string
}

// NewDesktop starts a desktop of 1440 by 1000 pixels that lasts as long as the test.
func NewDesktop(t testing.TB) *Desktop {
	t.Helper()
	d := &Desktop{Session: NewSession(t)}
	Need(t, "xdotool", "xdotool")
	server := Start(t, exec.Command(Need(t, "Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp", "-noreset"))
	server.Await("the display", func() bool { return strings.HasSuffix(server.Stdout(), "\n") })
	d.Display = ":" + strings.TrimSpace(server.Stdout())
	t.Cleanup(func() { // lets it remove its socket
		server.Signal(os.Interrupt)
		server.Wait()
	})

	cmd := exec.Command(Need(t, "openbox", "openbox"), "--sm-disable", "--startup", "echo ready")
	cmd.Env = append(d.Env(), "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH"))
	manager := Start(t, cmd)
	manager.Await("the window manager", func() bool { return strings.Contains(manager.Stdout(), "ready") })
	return d
}

// Env puts a user on the desktop.
func (d *Desktop) Env() []string { return append(d.Session.Env(), "DISPLAY="+d.Display) }

// OpenApp starts the desktop binary for a user and waits until its tray
// answers. A port still at its default moves to a free one: see Settings.
func (h *Home) OpenApp(flags ...string) *Process {
	h.t.Helper()
	if h.Settings().Port == settings.DefaultPort {
		h.Update(func(s *settings.Settings) { s.Port = FreePort(h.t) })
	}
	app := h.Using(Binary(h.t)).Start(flags...)
	app.Await("the app", func() bool { return link.NewClient(h.Dir).Answers(h.t.Context()) })
	return app
}

func (d *Desktop) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(d.Env(), "LANG=C.UTF-8")
	return cmd
}

// Xdotool runs xdotool on the display and returns what it prints.
func (d *Desktop) Xdotool(args ...string) string {
	d.t.Helper()
	output := Start(d.t, d.command("xdotool", args...)).Wait()
	if output.ExitCode != 0 {
		d.t.Fatalf("xdotool %s: %s", strings.Join(args, " "), output.Text())
	}
	return strings.TrimSpace(output.Stdout)
}

// Window is a top-level window.
type Window struct {
	ID      string
	desktop *Desktop
}

// Windows returns the visible windows whose title matches a regular expression.
func (d *Desktop) Windows(title string) []Window {
	ids, _ := d.command("xdotool", "search", "--onlyvisible", "--name", title).Output() // fails if there are none
	var windows []Window
	for id := range strings.FieldsSeq(string(ids)) {
		windows = append(windows, Window{id, d})
	}
	return windows
}

// Window waits for a visible window whose title matches.
func (d *Desktop) Window(title string) Window {
	d.t.Helper()
	var windows []Window
	Eventually(d.t, "a window titled "+title, func() bool {
		windows = d.Windows(title)
		return len(windows) > 0
	})
	return windows[0]
}

// Screenshot returns the window's content.
func (w Window) Screenshot() image.Image {
	t := w.desktop.t
	t.Helper()
	path := filepath.Join(t.TempDir(), "screenshot.png")
	w.SaveScreenshot(path)
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	must(t, err)
	return picture
}

// SaveScreenshot writes the window's content to a PNG file.
func (w Window) SaveScreenshot(path string) {
	t := w.desktop.t
	t.Helper()
	capture := w.desktop.command(Need(t, "import", "imagemagick"), "-silent", "-window", w.ID, "png24:"+path)
	if output := Start(t, capture).Wait(); output.ExitCode != 0 {
		t.Fatalf("take a screenshot: %s", output.Text())
	}
}

// Focus raises the window and gives it the keyboard.
func (w Window) Focus() {
	w.desktop.t.Helper()
	w.desktop.Xdotool("windowactivate", "--sync", w.ID)
}

// Click clicks a point, counted from the top left of the window's content.
func (w Window) Click(x, y int) {
	w.desktop.t.Helper()
	w.Focus()
	w.desktop.Xdotool("mousemove", "--window", w.ID, strconv.Itoa(x), strconv.Itoa(y), "sleep", "0.1", "click", "1")
}

// Press presses keys in turn, by xdotool's names: "Tab", "space", "ctrl+v".
func (w Window) Press(keys ...string) {
	w.desktop.t.Helper()
	w.Focus()
	w.desktop.Xdotool(append([]string{"key", "--delay", "40"}, keys...)...)
}

// Type types text.
func (w Window) Type(text string) {
	w.desktop.t.Helper()
	w.Focus()
	w.desktop.Xdotool("type", "--", text)
}

// Close asks the window to close, as its title bar's button does.
func (w Window) Close() { w.desktop.t.Helper(); w.Press("alt+F4") }

// Clipboard returns the text that a paste would give.
func (d *Desktop) Clipboard() string {
	d.t.Helper()
	return Start(d.t, d.command(Need(d.t, "xclip", "xclip"), "-out", "-selection", "clipboard")).Wait().Stdout
}
