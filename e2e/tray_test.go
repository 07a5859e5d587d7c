//go:build !headless

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// crashWindow kills the app's window.
func crashWindow(t *testing.T, app *harness.Process) {
	t.Helper()
	children := app.Children()
	if len(children) != 1 {
		t.Fatalf("the tray's children are %v", children)
	}
	window, err := os.FindProcess(children[0])
	if err == nil {
		err = window.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTrayOutlivesItsWindow(t *testing.T) {
	desktop := keyboardDesktop(t)
	tray, notifications := desktop.StartTray(), desktop.StartNotifications()
	home := desktopUser(t, desktop)
	app := home.OpenApp("--demo")
	drawnWindow(t, desktop)
	client := harness.HTTP(t, harness.Endpoint(home.Settings().Port), windowToken(t, home), harness.Identity{})

	crashWindow(t, app)
	notifications.Await("closed unexpectedly")
	client.MustCall("get_issue", harness.Args{"issue": demo.ReviewIssue})
	notifications.Click("closed unexpectedly")

	drawnWindow(t, desktop).Close()
	notifications.Await("still running")
	app.Await("the window's process to end", func() bool { return len(app.Children()) == 0 })
	_ = client.MCP.Close() // before its server quits

	tray.Click("Open the window")
	drawnWindow(t, desktop)
	app.Kill()
	harness.Eventually(t, "the window to follow its tray", func() bool { return len(desktop.Windows(mainWindow)) == 0 })
}

func TestTrayReopensACrashedWindowWhereNoIconLeadsToIt(t *testing.T) {
	desktop := keyboardDesktop(t)
	app := desktopUser(t, desktop).OpenApp("--demo")
	drawnWindow(t, desktop)
	crashed := app.Children()[0]
	crashWindow(t, app)
	app.Await("another window", func() bool {
		children := app.Children()
		return len(children) == 1 && children[0] != crashed
	})
	drawnWindow(t, desktop)
}

func TestTrayHoldsReadOnlyAndTellsOfWiderAccess(t *testing.T) {
	desktop := harness.NewDesktop(t)
	tray, notifications := desktop.StartTray(), desktop.StartNotifications()
	home := desktopUser(t, desktop)
	home.OpenApp("--demo", "--hidden")
	tray.Click("Switch off")
	tray.Click("Switch on")
	tray.Item("On, read-only, demo space")
	if shown := notifications.InSight(); len(shown) > 0 {
		t.Errorf("the user's own choice gave %q", shown)
	}
	home.Update(func(s *settings.Settings) { s.DemoAccess.Level = settings.Write })
	notifications.Await("Read and write")

	client, change := home.Stdio("--demo"), harness.Args{"issues": demo.ReviewIssue, "summary": "Changed"}
	tray.Click("Read-only for now")
	tray.Item("On, read-only for now")
	if result := client.Call("update_issue", change); !result.IsError {
		t.Errorf("a change was made: %s", result.Text)
	}
	tray.Click("Allow changes again")
	tray.Item("On, changes allowed")
	client.MustCall("update_issue", change)
}

func TestTrayCopiesTheConfigOfAnInstalledClient(t *testing.T) {
	desktop := harness.NewDesktop(t)
	tray, notifications := desktop.StartTray(), desktop.StartNotifications()
	home := desktopUser(t, desktop)
	if err := os.MkdirAll(filepath.Join(home.UserDir, ".cursor"), 0o700); err != nil {
		t.Fatal(err)
	}
	home.OpenApp("--demo", "--hidden")
	if first := tray.Item("Cursor (installed)"); first.ID != tray.Item("Copy config").ID+1 {
		t.Errorf("it is not first: %+v", tray.Menu())
	}
	tray.Click("Cursor (installed)")
	notifications.Await("Copied the config for Cursor")
	if pasted := desktop.Clipboard(); !strings.Contains(pasted, `"stdio"`) {
		t.Errorf("the clipboard holds %q", pasted)
	}
}

func TestTrayStopsCallingItSampleDataAfterTheDemo(t *testing.T) {
	desktop := harness.NewDesktop(t)
	tray := desktop.StartTray()
	home := desktopUser(t, desktop)
	home.Update(func(s *settings.Settings) { s.UseDemo = true })
	home.OpenApp("--hidden")
	toldOfSamples := func() bool {
		client := harness.HTTP(t, harness.Endpoint(home.Settings().Port), windowToken(t, home), harness.Identity{})
		defer client.MCP.Close()
		return strings.Contains(client.Instructions, "sample data")
	}
	tray.Item("demo space")
	if !toldOfSamples() {
		t.Error("the demo is not called sample data")
	}
	home.Update(func(s *settings.Settings) { s.UseDemo = false })
	tray.Item("Not connected yet")
	if toldOfSamples() {
		t.Error("it is still called sample data")
	}
}

func TestTrayOpensAWindowThatFitsTheScreen(t *testing.T) {
	desktop := harness.NewDesktop(t)
	desktopUser(t, desktop, "FYNE_SCALE=1.5").OpenApp("--demo")
	window := desktop.Window(mainWindow)
	harness.Eventually(t, "the window to fit the screen", func() bool {
		var x, y, width, height int
		geometry := desktop.Xdotool("getwindowgeometry", "--shell", window.ID)
		_, err := fmt.Sscanf(geometry, "WINDOW="+window.ID+"\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &x, &y, &width, &height)
		return err == nil && width > 1040 && width <= 1440 && height < 1000
	})
}
