package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/settings"
)

var sampleComment = harness.Args{"issue": demo.ReviewIssue, "content": "Checked on a real device."}

// killOnceItSaves runs a command, and kills it this long after it first touches a settings file.
func killOnceItSaves(t *testing.T, home *harness.Home, delay time.Duration, command string) (killed bool) {
	t.Helper()
	watcher, err := fsnotify.NewWatcher()
	stopOn(t, err)
	defer watcher.Close()
	stopOn(t, watcher.Add(home.Dir))
	process := home.Start(command)
	for touched := false; !touched; {
		select {
		case event := <-watcher.Events:
			touched = strings.Contains(event.Name, "settings.json")
		case <-time.After(harness.Patience):
			t.Fatalf("%s saved nothing: %s", command, process.Stderr())
		}
	}
	time.Sleep(delay)
	process.Kill()
	return process.Wait().ExitCode != 0
}

func TestFaultKillWhileSavingSettings(t *testing.T) {
	t.Parallel()
	_, home := userWithSpace(t)
	home.Update(func(s *settings.Settings) { // a long file takes long enough to hit
		for i := range 10_000 {
			s.UploadFolders = append(s.UploadFolders, fmt.Sprint("/shared/資料/", i))
		}
	})
	want := home.Settings()
	for round, kills := 0, 0; kills < 15; round++ {
		if round == 500 {
			t.Fatalf("only %d kills came in time", kills)
		}
		if killOnceItSaves(t, home, time.Duration(round%5)*300*time.Microsecond, []string{"off", "on"}[round%2]) {
			kills++
		}
		got := home.Settings()
		if want.On = got.On; !cmp.Equal(want, got) {
			t.Fatalf("round %d damaged the settings", round)
		}
	}
	halfWritten := func() []string {
		paths, _ := filepath.Glob(filepath.Join(home.Dir, ".settings.json*"))
		return paths
	}
	for _, path := range halfWritten() {
		stopOn(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	home.Run("on").Want(t, 0, "On")
	home.Run("call", "get_issue", reviewIssueJSON).Want(t, 0, reviewIssueSummary)
	if left := halfWritten(); len(left) > 0 {
		t.Errorf("half-written copies outlast a later save: %v", left)
	}
}

// tornLogLines returns the lines of the log's files that are not whole.
func tornLogLines(t *testing.T, home *harness.Home) (torn []string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(activity.Open(home.Dir).Dir(), "*.jsonl"))
	if len(files) == 0 {
		t.Fatal("the log has no files")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		stopOn(t, err)
		for line := range strings.Lines(string(data)) {
			if !json.Valid([]byte(line)) {
				torn = append(torn, line)
			}
		}
	}
	return torn
}

func TestFaultKillWhileWritingTheLog(t *testing.T) {
	t.Parallel()
	const rounds = 8
	_, home := userWithSpace(t)
	survivor := home.StdioAs(harness.Identity{Name: "survivor"})
	var answered atomic.Int64
	for round := range int64(rounds) {
		victim := home.Stdio()
		ctx, stop := context.WithCancel(t.Context())
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for ctx.Err() == nil {
					// This fails before any request, so the process does little but log.
					if _, err := victim.Try(ctx, "get_issue", harness.Args{"issue": "not a key"}); err == nil {
						answered.Add(1)
					}
				}
			})
		}
		enough := answered.Load() + 20 + 7*round
		victim.Process.Await("some calls", func() bool { return answered.Load() >= enough })
		victim.Process.Kill()
		stop()
		callers.Wait()
		survivor.MustCall("get_issue", reviewIssueArgs)
	}

	finished := map[string]int64{}
	for line := range strings.Lines(home.MustRun("log", "--json")) {
		var entry activity.Entry
		stopOn(t, json.Unmarshal([]byte(line), &entry))
		if entry.Outcome == activity.Running {
			t.Errorf("a killed call still shows as running: %s", line)
		} else if entry.Reason != activity.ReasonInterrupted {
			finished[entry.Client]++
		}
	}
	if finished["survivor"] != rounds || finished[harness.ClientName] < answered.Load() {
		t.Errorf("%d calls and the survivor's %d were answered, and the log has %v", answered.Load(), rounds, finished)
	}
}

func TestFaultKillWhileWaitingForApproval(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t, settings.AccessVariable+"=ask")
	app := approvaltest.Start(t, home.Dir, approvaltest.Always(approvaltest.Ignore))
	victim := home.Stdio()
	go func() { _, _ = victim.Try(t.Context(), "add_issue_comment", sampleComment) }()
	victim.Process.Await("the question", func() bool { return len(app.Shown()) == 1 })
	victim.Process.Kill()
	app.Quit()

	id := app.Shown()[0].ID
	home.Stdio().Call("add_issue_comment", sampleComment).WantError(t, "proposal "+id+" is waiting")
	if writesReceived(stand) > 0 {
		t.Fatal("a change was made with no approval")
	}
	approvaltest.Start(t, home.Dir, approvaltest.Always(approvaltest.Allow))
	harness.Eventually(t, "the comment", func() bool { return writesReceived(stand) > 0 })
	if again := home.Stdio().MustCall("add_issue_comment", sampleComment); !strings.Contains(again.Text, "already_done") || writesReceived(stand) != 1 {
		t.Errorf("%d writes, and a repeat says %s", writesReceived(stand), again.Text)
	}
}

func TestFaultKillTheAppWhileItAsks(t *testing.T) {
	desktop := harness.NewDesktop(t)
	notifications := desktop.RecordNotifications()
	stand, home := userWithSpace(t, settings.AccessVariable+"=ask")
	home = home.With(desktop.Env()...)
	client := home.Stdio()
	for round := range 2 { // The second start finds the first one's lock file.
		earlier := len(notifications())
		app := home.OpenApp()
		await := client.Begin("add_issue_comment", harness.Args{"issue": demo.ReviewIssue, "content": fmt.Sprint("Round ", round)})
		app.Await("the question", func() bool { return len(notifications()) > earlier })
		app.Kill()
		await().WantError(t, "Nothing is changed yet", "waiting")
	}
	if writesReceived(stand) > 0 {
		t.Error("a change was made with no approval")
	}
	client.MustCall("get_issue", reviewIssueArgs)
}

func TestFaultKillWhileAWriteIsOnItsWay(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t, settings.AccessVariable+"=write")
	victim := home.Stdio()
	stand.Inject(demo.Fault{Method: "PATCH", Kind: demo.Hook, Times: 1, Before: victim.Process.Kill})
	go func() {
		_, _ = victim.Try(t.Context(), "update_issue", harness.Args{"issues": demo.ReviewIssue, "summary": "Renamed"})
	}()
	victim.Process.Wait()
	client := home.Stdio()
	shows := func(summary string) bool {
		return strings.Contains(client.MustCall("get_issue", reviewIssueArgs).Text, summary)
	}
	harness.Eventually(t, "the write", func() bool { return shows("Renamed") })

	entries := home.Entries()
	killed := entries[slices.IndexFunc(entries, func(entry activity.Entry) bool { return entry.Tool == "update_issue" })]
	if killed.Reason != activity.ReasonInterrupted || !killed.Undoable {
		t.Errorf("the log shows %+v", killed)
	}
	home.MustRun("undo", killed.ID)
	if !shows(reviewIssueSummary) {
		t.Error("undo did not bring the summary back")
	}
}
