//go:build wine

package windows

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

func TestWritesFromSeveralProcessesAreEachMadeOnce(t *testing.T) {
	const processes, each = 3, 8
	space, user := userAtLevel(t, settings.Write, demo.Options{Jitter: 40 * time.Millisecond})
	var writers sync.WaitGroup
	for process := range processes {
		client := user.Stdio()
		for n := range each {
			for tool, args := range map[string]harness.Args{
				"update_wiki":       {"wiki": "APP/Home", "append": fmt.Sprintf("行 %d-%d.", process, n)},
				"add_issue_comment": {"issue": "APP-7", "content": fmt.Sprintf("Sent by every process: %d.", n)},
			} {
				writers.Go(func() {
					if answer, err := client.Try(t.Context(), tool, args); err != nil || answer.IsError {
						t.Errorf("%s: %v %s", tool, err, answer.Text)
					}
				})
			}
		}
	}
	writers.Wait()

	home := space.Pages(demo.AppProject)[0].Text
	for n := range processes * each {
		if line := fmt.Sprintf("行 %d-%d.", n/each, n%each); strings.Count(home, line) != 1 {
			t.Errorf("%q is on the page %d times", line, strings.Count(home, line))
		}
	}
	if issue, _ := space.Issue("APP-7"); len(issue.Comments) != each {
		t.Errorf("%d comments, want %d", len(issue.Comments), each)
	}
}

func TestAProposalWaitsIsAllowedAndIsUndone(t *testing.T) {
	space, user := userAtLevel(t, settings.Ask, demo.Options{})
	wantStatus := func(want string) {
		t.Helper()
		if issue, _ := space.Issue("APP-7"); issue.Status != want {
			t.Fatalf("the issue is %s, want %s", issue.Status, want)
		}
	}
	client := user.Stdio()
	client.Call("update_issue", harness.Args{"issues": "APP-7", "status": "Closed"}).WantError(t, "waiting")
	proposed := newestCall(t, user)
	client.Process.Kill()

	var waiting struct{ ID string }
	must(t, json.Unmarshal([]byte(user.MustRun("review", "--json")), &waiting))
	user.RunInput("y\r\n", "review", waiting.ID).Want(t, 1, "still waits")
	wantStatus("Open")
	// Ctrl-V keeps Linux from turning Enter into a line feed before Wine's console reads it.
	user.RunOnTerminal("y\x16\r", "review", waiting.ID).Want(t, 0)
	wantStatus("Closed")
	harness.WantText(t, user.Stdio().MustCall("get_changes", nil).Text, `"done"`)

	user.Update(func(s *settings.Settings) { s.Spaces[0].Access.Level = settings.Write })
	user.MustRun("undo", proposed)
	wantStatus("Open")
}

func newestCall(t *testing.T, user *harness.Home) string {
	t.Helper()
	entries := user.Entries()
	return entries[len(entries)-1].ID
}
