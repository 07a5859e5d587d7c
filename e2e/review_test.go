//go:build !headless

package e2e

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// Places in the main window as it opens.
var (
	secondTick      = image.Pt(232, 217)
	pageAllowButton = image.Pt(1009, 668)
	undoButton      = image.Pt(922, 418)
	// detailsHeading is grey once the details of a call are in sight.
	detailsHeading = image.Rect(900, 482, 901, 483)
)

func userAtAsk(t *testing.T, desktop *harness.Desktop, stand *demotest.Stand) *harness.Home {
	t.Helper()
	home := desktopUser(t, desktop, "SSL_CERT_FILE="+stand.CertFile)
	home.Login(stand.URL, demo.APIKey)
	home.Update(func(s *settings.Settings) { s.Spaces[0].Access.Level = settings.Ask })
	return home
}

// awaitChange does something in a window, and waits until an area shows it.
func awaitChange(t *testing.T, window harness.Window, what string, area image.Rectangle, act func()) {
	t.Helper()
	before := windowPixels(window, area)
	act()
	harness.Eventually(t, what, func() bool { return !bytes.Equal(windowPixels(window, area), before) })
}

func TestAProposalWaitsForTheAppAndIsAllowedInPart(t *testing.T) {
	desktop, stand := keyboardDesktop(t), demotest.Start(t, demo.Options{})
	tray, home := desktop.StartTray(), userAtAsk(t, desktop, stand)
	const comment = "Re-estimated in planning."
	keys := []string{"APP-3", "APP-7", "APP-11"}
	change := harness.Args{"issues": keys, "estimated_hours": 77, "comment": comment}
	comments := func() (counts []int) {
		for _, key := range keys {
			issue, _ := stand.Issue(key)
			made := slices.DeleteFunc(issue.Comments, func(c demo.CommentRecord) bool { return c.Text != comment })
			counts = append(counts, len(made))
		}
		return counts
	}

	client := home.Stdio()
	if asked := client.Call("update_issue", change); !asked.IsError || !strings.Contains(asked.Text, "waiting") {
		t.Fatalf("with the app closed: %s", asked.Text)
	}
	_ = client.MCP.Close() // so that only the app is left to make it
	if counts := comments(); slices.Max(counts) > 0 {
		t.Fatalf("before any answer the comments are %v", counts)
	}

	app := home.OpenApp("--hidden")
	desktop.Window(approvalWindow).Close() // it is new enough to be asked at once, and closing answers nothing
	tray.Click("waiting for your approval")
	window := drawnWindow(t, desktop)
	awaitAccent(t, window, "the button that allows", pageAllowButton)
	tick := image.Rectangle{secondTick, secondTick.Add(image.Pt(12, 12))}
	awaitChange(t, window, "the tick to go", tick, func() { window.Click(secondTick.X+6, secondTick.Y+6) })
	window.Click(pageAllowButton.X, pageAllowButton.Y)
	tray.Item("to 77 and commented on each")
	tray.Click("Quit")
	app.Wait()

	client = home.Stdio()
	if told := client.MustCall("get_changes", nil).Text; !strings.Contains(told, `"done":2`) || !strings.Contains(told, `"denied":1`) {
		t.Errorf("get_changes says %s", told)
	}
	if repeat := client.Call("update_issue", change).Text; !strings.Contains(repeat, `"already_done":2`) {
		t.Errorf("a repeat says %s", repeat)
	}
	if counts := comments(); !slices.Equal(counts, []int{1, 0, 1}) {
		t.Errorf("the comments are %v", counts)
	}
}

func TestWindowApprovesDeniesAndUndoes(t *testing.T) {
	desktop, stand := keyboardDesktop(t), demotest.Start(t, demo.Options{})
	tray, notifications := desktop.StartTray(), desktop.StartNotifications()
	home := userAtAsk(t, desktop, stand)
	home.OpenApp("--hidden")
	summary := func() string {
		issue, _ := stand.Issue(demo.ReviewIssue)
		return issue.Summary
	}
	original, client := summary(), home.Stdio()
	propose := func(summary string) (harness.Window, func() harness.Result) {
		result := client.Begin("update_issue", harness.Args{"issues": demo.ReviewIssue, "summary": summary})
		notifications.Await("wants to change APP-3")
		dialog := desktop.Window(approvalWindow)
		awaitAccent(t, dialog, "the button that allows", allowButton)
		return dialog, result
	}
	awaitQuiet := func() {
		harness.Eventually(t, "the notification and the dialog to go", func() bool {
			isAsking := slices.ContainsFunc(notifications.InSight(), func(note string) bool { return strings.Contains(note, "wants to") })
			return !isAsking && len(desktop.Windows(approvalWindow)) == 0
		})
	}

	dialog, result := propose("Approved")
	dialog.Click(allowButton.X, allowButton.Y)
	if got := result(); got.IsError || summary() != "Approved" {
		t.Fatalf("after Allow the summary is %q: %s", summary(), got.Text)
	}
	awaitQuiet()

	dialog, result = propose("Denied")
	dialog.Press("Return", "space", "y", "shift+Tab", "Return", "space", "Escape") // only the last answers
	if got := result(); !strings.Contains(got.Text, "denied") || summary() != "Approved" {
		t.Fatalf("after Deny the summary is %q: %s", summary(), got.Text)
	}
	awaitQuiet()

	tray.Item("wanted to change APP-3")
	tray.Click("changed APP-3")
	window := drawnWindow(t, desktop)
	harness.Eventually(t, "the details", func() bool { return windowPixels(window, detailsHeading)[0] < 245 })
	window.Click(undoButton.X, undoButton.Y)
	harness.Eventually(t, "the question", func() bool { return windowPixels(window, image.Rect(4, 400, 5, 401))[0] < 200 })
	window.Press("Tab", "space") // from Cancel to Undo
	harness.Eventually(t, "the undo", func() bool {
		return slices.ContainsFunc(home.Entries(), func(entry activity.Entry) bool { return entry.Undoes != "" })
	})
	if summary() != original {
		t.Errorf("after the undo the summary is %q", summary())
	}
}
