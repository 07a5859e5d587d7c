//go:build !headless

package e2e

import (
	"bytes"
	"image"
	"image/draw"
	"runtime"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

const (
	mainWindow     = "^backlog-mcp$"
	approvalWindow = "^Approve a change"
	lightTheme     = "FYNE_THEME=light"
)

// Places in the windows as they open.
var (
	secondLogRow = image.Rect(230, 248, 1000, 274)
	allowButton  = image.Pt(753, 460)
)

// keyboardDesktop has had its first key press, at which X changes keyboards and
// the window manager lets go of its shortcuts for a moment.
func keyboardDesktop(t *testing.T) *harness.Desktop {
	t.Helper()
	desktop := harness.NewDesktop(t)
	desktop.Xdotool("key", "shift")
	return desktop
}

func desktopUser(t *testing.T, desktop *harness.Desktop, env ...string) *harness.Home {
	t.Helper()
	return harness.NewHome(t, desktop.Env()...).With(lightTheme).With(env...)
}

func windowPixels(window harness.Window, area image.Rectangle) []byte {
	part := image.NewRGBA(area)
	draw.Draw(part, area, window.Screenshot(), area.Min, draw.Src)
	return part.Pix
}

// awaitAccent waits until a point has the colour of a main button or of a switch that is on.
func awaitAccent(t *testing.T, window harness.Window, what string, point image.Point) {
	t.Helper()
	harness.Eventually(t, what, func() bool {
		pixel := windowPixels(window, image.Rectangle{point, point.Add(image.Pt(1, 1))})
		return int(pixel[1])-int(pixel[0]) > 60
	})
}

// drawnWindow waits for the main window to show its switch, on.
func drawnWindow(t *testing.T, desktop *harness.Desktop) harness.Window {
	t.Helper()
	window := desktop.Window(mainWindow)
	awaitAccent(t, window, "the first frame", image.Pt(228, 34))
	return window
}

func TestWindowFromKeyToLoggedCall(t *testing.T) {
	desktop, stand := keyboardDesktop(t), demotest.Start(t, demo.Options{})
	tray := desktop.StartTray()
	home := desktopUser(t, desktop, "SSL_CERT_FILE="+stand.CertFile)
	app := home.OpenApp()
	window := drawnWindow(t, desktop)
	for _, text := range []string{stand.URL, demo.APIKey} {
		window.Type(text)
		window.Press("Return")
	}
	tray.Item("On, read-only, " + stand.Host)
	onIcon := tray.Property("IconPixmap")

	window.Press("ctrl+1")
	harness.Eventually(t, "the log, which has only the new space", func() bool {
		return bytes.Count(windowPixels(window, secondLogRow), []byte{0xff}) == 4*secondLogRow.Dx()*secondLogRow.Dy()
	})
	empty := windowPixels(window, secondLogRow)
	client := home.Without("DISPLAY").Stdio()
	issue := harness.Args{"backlog_url": stand.URL + "/view/" + demo.ReviewIssue}
	results := client.MustCall("get_issue_context", issue).Text
	tray.Item("read APP-3 with its comments")
	harness.Eventually(t, "the call's row", func() bool { return !bytes.Equal(windowPixels(window, secondLogRow), empty) })

	tray.Click("Switch off")
	tray.Item("Switch on")
	stand.ResetRequests()
	refused := client.Call("get_issue_context", issue)
	if !refused.IsError || !strings.Contains(refused.Text, "switched off") || len(stand.Requests()) > 0 {
		t.Errorf("while off: %d requests, and %.200s", len(stand.Requests()), refused.Text)
	}
	harness.Eventually(t, "the icon for off", func() bool { return tray.Property("IconPixmap") != onIcon })
	tray.Click("Switch on")
	tray.Item("Switch off")
	results += client.MustCall("get_issue_context", issue).Text

	overHTTP := harness.HTTP(t, harness.Endpoint(home.Settings().Port), windowToken(t, home), harness.Identity{})
	results += overHTTP.MustCall("get_issue_context", issue).Text
	_ = overHTTP.MCP.Close() // before its server quits

	tray.Click("Quit")
	output := app.Wait()
	results += client.MustCall("get_issue_context", issue).Text
	if files := home.FilesContaining(demo.APIKey); output.ExitCode != 0 || len(files) > 0 ||
		strings.Contains(results+output.Text()+client.Process.Stderr()+home.MustRun("log"), demo.APIKey) {
		t.Errorf("exit %d, or the key is in some output or in %v", output.ExitCode, files)
	}
}

func windowToken(t *testing.T, home *harness.Home) string {
	t.Helper()
	_, after, found := strings.Cut(home.MustRun("config", "cursor", "--http"), "Bearer ")
	if !found {
		t.Fatal("the snippet has no token")
	}
	token, _, _ := strings.Cut(after, `"`)
	return token
}

func TestWindowClosesToTheTrayAndComesBack(t *testing.T) {
	desktop := keyboardDesktop(t)
	tray := desktop.StartTray()
	home := desktopUser(t, desktop)
	app := home.OpenApp("--demo")
	closeWindow := func() {
		drawnWindow(t, desktop).Close()
		app.Await("the window to close", func() bool { return len(desktop.Windows(mainWindow)) == 0 })
	}
	closeWindow()
	tray.Item("On, read-only, demo space")

	home.Using(harness.Binary(t)).MustRun() // a second start
	closeWindow()

	tray.Stop()
	drawnWindow(t, desktop)
}

func TestWindowStaysReachableWithoutATray(t *testing.T) {
	desktop := keyboardDesktop(t)
	for name, env := range map[string][]string{"no tray host": desktop.Env(), "no D-Bus": {"DISPLAY=" + desktop.Display}} {
		t.Log(name)
		app := harness.NewHome(t, env...).With(lightTheme).OpenApp("--demo", "--hidden")
		window := drawnWindow(t, desktop)
		window.Close()
		harness.Eventually(t, "the question whether to quit", func() bool { return windowPixels(window, image.Rect(4, 400, 5, 401))[0] < 200 })
		window.Press("Tab", "space")
		if output := app.Wait(); output.ExitCode != 0 {
			t.Errorf("%s: exit %d\n%s", name, output.ExitCode, output.Text())
		}
	}
}

func TestWindowSaysThatThePortIsBusyInJapanese(t *testing.T) {
	desktop := keyboardDesktop(t)
	tray := desktop.StartTray()
	home := desktopUser(t, desktop, "LANG=ja_JP.UTF-8")
	_, port := harness.BusyPort(t)
	home.Update(func(s *settings.Settings) { s.Port = port })
	home.OpenApp("--demo")
	tray.Item("別のプログラムが使用中です")
	drawnWindow(t, desktop)
	home.Stdio("--demo").MustCall("get_project_list", nil)
	tray.Item("プロジェクトの一覧を取得しました")
}

func TestWindowWithoutADisplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can lack a display")
	}
	for _, display := range []string{"DISPLAY=", "DISPLAY=none"} {
		output := harness.NewHome(t, display).Using(harness.Binary(t)).Run()
		if output.ExitCode != 1 || !strings.Contains(output.Stderr, "no display") || !strings.Contains(output.Stderr, "backlog-mcp --help") {
			t.Errorf("%s: exit %d\n%s", display, output.ExitCode, output.Text())
		}
	}
}

func TestWindowToolkitIsSilentWithoutALocale(t *testing.T) {
	home := harness.NewHome(t).Using(harness.Binary(t))
	for _, user := range []*harness.Home{home.Without("LANG"), home.With("LANG=C")} {
		if output := user.Run("--version"); output.ExitCode != 0 || output.Stderr != "" {
			t.Errorf("exit %d\n%s", output.ExitCode, output.Stderr)
		}
	}
}
