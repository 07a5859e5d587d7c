package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/settings"
)

// writeSetup is a user whose space is stored, so that its levels can change while servers run.
type writeSetup struct {
	*harness.Home
	stand *demotest.Stand
	t     *testing.T
}

func userAtLevel(t *testing.T, level settings.Level) writeSetup {
	t.Helper()
	stand, home := userWithSpace(t)
	home.Update(func(stored *settings.Settings) {
		stored.Spaces = []settings.Space{{URL: stand.URL, Access: settings.Access{Level: level}}}
	})
	return writeSetup{home, stand, t}
}

func (u writeSetup) wantStatus(key, want string) {
	u.t.Helper()
	var issue struct{ Status struct{ Name string } }
	_, body := u.stand.Do(demo.APIKey, http.MethodGet, "/issues/"+key, nil)
	if stopOn(u.t, json.Unmarshal(body, &issue)); issue.Status.Name != want {
		u.t.Errorf("%s is %s, want %s", key, issue.Status.Name, want)
	}
}

func (u writeSetup) colleagueResolves(key string) {
	if status, body := u.stand.Do(demo.ColleagueAPIKey, http.MethodPatch, "/issues/"+key, url.Values{"statusId": {"3"}}); status != http.StatusOK {
		u.t.Errorf("%d %s", status, body)
	}
}

func (u writeSetup) wantRefusal(result harness.Result, text string, outcome activity.Outcome) {
	u.t.Helper()
	if entry := newestEntry(u.t, u.Home); !result.IsError || !strings.Contains(result.Text, text) || entry.Outcome != outcome || writesReceived(u.stand) > 0 {
		u.t.Fatalf("logged as %s after %d writes: %s", entry.Outcome, writesReceived(u.stand), result.Text)
	}
}

func closing(keys ...string) harness.Args { return harness.Args{"issues": keys, "status": "完了"} }

func TestALevelChangeReachesARunningServer(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Read)
	client := user.Stdio()
	if slices.Contains(client.ToolNames(), "update_issue") {
		t.Fatal("a read-only space lists write tools")
	}
	announced := func(times int) {
		client.Process.Await("list_changed", func() bool {
			return strings.Count(strings.Join(client.Notifications(), " "), "tools/list_changed") >= times
		})
	}
	user.RunOnTerminal("y\n", "access", "write", "APP").Want(t, 0)
	announced(1)
	user.wantRefusal(client.Call("update_issue", closing("SHOP-1")), "read-only", activity.Refused)
	client.MustCall("update_issue", closing("APP-5"))
	user.wantStatus("APP-5", "Closed")

	user.MustRun("access", "inherit", "APP")
	announced(2)
	if result, err := client.Try(t.Context(), "update_issue", closing("APP-6")); err == nil && !result.IsError || slices.Contains(client.ToolNames(), "update_issue") {
		t.Errorf("the tool outlasts its level: %s", result.Text)
	}
	user.wantStatus("APP-6", "Open")
}

func TestAskingNeedsAYesAndAnUnchangedIssue(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Ask)
	client := user.Stdio()
	answers := make(chan approvaltest.Answer)
	app := approvaltest.Start(t, user.Dir, func() approvaltest.Answer { return <-answers })
	ask := func(meanwhile func(), answer approvaltest.Answer) harness.Result {
		earlier := len(app.Shown())
		await := client.Begin("update_issue", closing("APP-6"))
		client.Process.Await("the question", func() bool { return len(app.Shown()) > earlier })
		if asked := app.Shown()[earlier]; asked.Client != harness.ClientName || len(asked.Changes) != 1 {
			t.Errorf("%+v", asked)
		}
		meanwhile()
		answers <- answer
		return await()
	}
	user.wantRefusal(ask(func() {}, approvaltest.Deny), "denied", activity.Denied)
	user.wantRefusal(ask(func() { user.colleagueResolves("APP-6") }, approvaltest.Allow), "APP-6 changed meanwhile", activity.Error)
	if result := ask(func() {}, approvaltest.Allow); result.IsError {
		t.Fatal(result.Text)
	}
	user.wantStatus("APP-6", "Closed")
}

func TestUndoFromTheCommandLine(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Write)
	client := user.Stdio()
	client.MustCall("update_issue", harness.Args{"issues": []string{"APP-5", "APP-6"}, "status": "Closed", "comment": "private words"})
	change := newestEntry(t, user.Home)
	if logged := user.MustRun("log", "--json"); !change.Undoable || change.Writes != 2 || strings.Contains(logged, "private words") {
		t.Errorf("the log has %s", logged)
	}
	kept, err := filepath.Glob(filepath.Join(user.Dir, "changes", "*"))
	if stopOn(t, err); len(kept) == 0 {
		t.Error("no earlier values are kept")
	}
	for _, path := range kept {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not owner-only: %v", path, err)
		}
	}
	user.Run("undo", change.ID).Want(t, 0, "Taken back: APP-5, APP-6.", "withdrawn")
	user.wantStatus("APP-5", "In Progress")
	user.wantStatus("APP-6", "Open")
	if entry := newestEntry(t, user.Home); entry.Undoes != change.ID {
		t.Errorf("%+v", entry)
	}
	user.Run("undo", change.ID).Want(t, 1, "already undone")
	user.Run("undo", "../settings").Want(t, 1, "No call has the id")

	client.MustCall("update_issue", closing("APP-5", "APP-6"))
	user.colleagueResolves("APP-6")
	user.Run("undo", newestEntry(t, user.Home).ID).Want(t, 1, "APP-6 was edited after")
	user.wantStatus("APP-5", "Closed")
	user.wantStatus("APP-6", "Resolved")
}

func TestABatchThatIsKilledCanBeUndone(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Write)
	user.stand.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1, Kind: demo.Stall})
	call := user.Start("call", "update_issue", `{"issues":["APP-5","APP-6"],"status":"Closed"}`)
	call.Await("the second write", func() bool { return writesReceived(user.stand) == 2 })
	call.Kill()
	user.wantStatus("APP-5", "Closed")
	user.Run("undo", newestEntry(t, user.Home).ID).Want(t, 0, "Taken back: APP-5.")
	user.wantStatus("APP-5", "In Progress")
}

func TestABatchSendsProgressAndStopsOnCancel(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Write)
	user.stand.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1, Kind: demo.Stall})
	raw := startRawStdio(t, user.Home)
	raw.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"update_issue","_meta":{"progressToken":"p"},` +
		`"arguments":{"issues":["APP-5","APP-6","APP-7"],"status":"Closed"}}}`)
	if line, err := raw.lines.ReadString('\n'); err != nil || !strings.Contains(line, "notifications/progress") || !strings.Contains(line, `"total":3`) {
		t.Fatalf("%v: %s", err, line)
	}
	raw.Await("the second write", func() bool { return writesReceived(user.stand) == 2 })
	raw.send(cancelMessage(1))
	raw.Await("the call's end", func() bool { return newestEntry(t, user.Home).Outcome != activity.Running })
	if entry := newestEntry(t, user.Home); entry.Outcome != activity.Cancelled || !entry.Undoable || writesReceived(user.stand) != 2 {
		t.Errorf("%d writes: %+v", writesReceived(user.stand), entry)
	}
	user.wantStatus("APP-7", "Open")
}

func TestUploadFoldersAreSetFromTheCommandLine(t *testing.T) {
	t.Parallel()
	user, folder := userAtLevel(t, settings.Write), t.TempDir()
	file := filepath.Join(folder, "報告.txt")
	stopOn(t, os.WriteFile(file, []byte("x"), 0o600))
	client, attach := user.Stdio(), harness.Args{"issue": "APP-5", "content": "x", "files": file}
	client.Call("add_issue_comment", attach).WantError(t, "waiting")
	for _, notFolder := range []string{"", file, filepath.Join(folder, "missing")} {
		user.Run("uploads", "add", notFolder).Want(t, 1, "not a folder")
	}
	user.RunOnTerminal("y\n", "uploads", "add", folder).Want(t, 0)
	user.MustRun("uploads", "add", folder+string(filepath.Separator))
	if listed := user.MustRun("uploads"); strings.TrimSpace(listed) != folder {
		t.Errorf("the list is %q", listed)
	}
	client.MustCall("add_issue_comment", attach)
	client.Call("delete_issue", harness.Args{"issues": "APP-5"}).WantError(t, "waiting")
	user.Run("uploads", "remove", folder).Want(t, 0, "No folder")
	user.Run("uploads", "remove", folder).Want(t, 1, "not an upload folder")
	attach["content"] = "y"
	client.Call("add_issue_comment", attach).WantError(t, "waiting")
}

func TestAccessAsksWhichOfSeveralSpaces(t *testing.T) {
	t.Parallel()
	user := userAtLevel(t, settings.Read)
	user.Update(func(stored *settings.Settings) {
		stored.Spaces = append(stored.Spaces, settings.Space{URL: userAtLevel(t, settings.Read).stand.URL})
	})
	user.Run("access", "write", "APP").Want(t, 1, "--space")
}

func TestTheInstructionsDoNotCountAHiddenSpace(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	for level, wantsSpace := range map[settings.Level]bool{settings.Read: true, settings.Hidden: false} {
		home.Update(func(stored *settings.Settings) {
			stored.Spaces = []settings.Space{
				{URL: "https://one.backlog.example", Access: settings.Access{Level: settings.Read}},
				{URL: "https://two.backlog.example", Access: settings.Access{Level: level}},
			}
		})
		if told := home.Stdio().Instructions; strings.Contains(told, "Several spaces") != wantsSpace {
			t.Errorf("with the second space at %v: %s", level, told)
		}
	}
}
