package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// waiting returns the id of the one proposal that waits.
func (u writeSetup) waiting() string {
	u.t.Helper()
	var line struct{ ID, State string }
	if err := json.Unmarshal([]byte(u.MustRun("review", "--json")), &line); err != nil || line.State != "waiting" {
		u.t.Fatalf("%+v: %v", line, err)
	}
	return line.ID
}

func TestReviewAllowsSomeItemsOnATerminal(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Ask)
	client := user.Stdio()
	client.Call("update_issue", closing("APP-5", "APP-6", "APP-7")).WantError(t, "Nothing is changed yet", "waiting")
	id := user.waiting()
	user.Run("review").Want(t, 0, id, "APP-5", "2 more")
	user.RunInput("y\n", "review", id).Want(t, 1, "In Progress → Closed", "terminal")
	user.RunOnTerminal("7\n", "review", id).Want(t, 1, "still waits")
	if writesReceived(user.stand) > 0 {
		t.Fatal("a change was made with no approval")
	}

	user.RunOnTerminal("１，３\n", "review", strings.ToUpper(id)).Want(t, 0, "done", "denied")
	user.wantStatus("APP-5", "Closed")
	user.wantStatus("APP-6", "Open")
	user.wantStatus("APP-7", "Closed")
	harness.WantText(t, client.MustCall("get_changes", nil).Text, id, `"done":2`, `"denied":1`)
	user.Run("review").Want(t, 0, "Nothing is waiting")
	user.Run("undo", id).Want(t, 0, "Taken back: APP-5, APP-7")
}

func TestReviewDeniesWithAReasonOrStops(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Write)
	client := user.Stdio()
	client.Call("delete_issue", harness.Args{"issues": "APP-6"}).WantError(t, "waiting")
	user.RunOnTerminal("n まだ必要です\n", "review", user.waiting()).Want(t, 0, "delete issue APP-6", "Denied")
	harness.WantText(t, client.MustCall("get_changes", nil).Text, `"state":"denied"`, "まだ必要です")

	client.Call("delete_issue", harness.Args{"issues": "APP-6"}).WantError(t, "waiting")
	id := user.waiting()
	user.Run("review", id, "--stop").Want(t, 0, "stopped")
	user.RunOnTerminal("y\n", "review", id).Want(t, 0, "stopped")
	user.Run("review", "nope").Want(t, 1, "no change with that id")
	user.wantStatus("APP-6", "Open")
}

func TestAccessWidensOnlyAfterAYesOnATerminal(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Read)
	folder := t.TempDir()
	for _, widening := range [][]string{{"access", "write"}, {"access", "ask", "APP"}, {"uploads", "add", folder}} {
		user.RunInput("y\n", widening...).Want(t, 1, "terminal")
		user.RunOnTerminal("n\n", widening...).Want(t, 1)
	}
	if stored := user.Settings(); stored.Spaces[0].Access.Level != settings.Read || len(stored.Spaces[0].Access.Projects)+len(stored.UploadFolders) > 0 {
		t.Fatalf("%+v", stored)
	}
	user.MustRun("access", "hidden", "SECRET")
	user.Run("access", "inherit", "SECRET").Want(t, 1, "terminal")
	user.RunOnTerminal("y\n", "access", "write").Want(t, 0)
	user.MustRun("access", "ask")
}
