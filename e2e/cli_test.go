package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

func TestHelpVersionAndBadUsage(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	if got := home.MustRun("--version"); got != "backlog-mcp "+harness.Version+"\n" {
		t.Errorf("--version printed %q", got)
	}
	help := home.MustRun("--help")
	for command := range strings.FieldsSeq("stdio serve call login logout on off status access log undo config tools doctor") {
		harness.WantText(t, help, "\n  "+command+" ")
		home.Run(command, "--help").Want(t, 0, "Usage: backlog-mcp "+command)
	}
	for _, args := range [][]string{{"statsu"}, {"stdio", "--tool", "x"}, {"call"}, {"serve", "--port", "http"}, {"on", "now"}} {
		output := home.Run(args...)
		if output.Want(t, 2, "--help"); output.Stdout != "" {
			t.Errorf("%v printed on stdout: %s", args, output.Stdout)
		}
	}
	home.Run("status").Want(t, 0, "no space connected", "backlog-mcp login")
	home.Run("log").Want(t, 0, "No calls yet")
	if _, err := os.Stat(home.Dir); err == nil {
		t.Error("commands that only show things made the settings folder")
	}
}

func TestCallPrintsTheResultAndFailsOnAToolError(t *testing.T) {
	t.Parallel()
	_, home := userWithSpace(t)
	want := home.MustRun("call", "get_issue", reviewIssueJSON)
	if !json.Valid([]byte(want)) || !strings.Contains(want, reviewIssueSummary) {
		t.Fatalf("call printed %s", want)
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(reviewIssueJSON+"\r\n", ""), "\x00") + "\x00"
	for _, saved := range []string{reviewIssueJSON, "\ufeff" + reviewIssueJSON + "\r\n", utf16, `{"issue":" ａｐｐ－３ "}`} {
		if got := home.RunInput(saved, "call", "get_issue", "-"); got.Stdout != want {
			t.Errorf("%q on stdin gave %s", saved, got.Text())
		}
	}
	home.Run("call", "get_issue", `{"issue":"APP-9999"}`).Want(t, 1, "Not found")
	home.Run("call", "get_issue", `{issue:APP-3}`).Want(t, 1, "not valid JSON")
	home.Run("call", "get_issue").Want(t, 1, "issue")
	home.Run("call", "get_isue").Want(t, 1, "unknown tool", "get_issue_context")
}

func TestCallSaysWhatIsWrongWithTheEnvironment(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	call := func(user *harness.Home) harness.Output { return user.Run("call", "get_issue", reviewIssueJSON) }
	call(home.Without(settings.URLVariable, settings.KeyVariable)).Want(t, 1, "backlog-mcp login", settings.URLVariable, settings.KeyVariable)
	call(home.Without(settings.KeyVariable)).Want(t, 1, "set both")
	call(home.With(settings.AccessVariable+"=readonly")).Want(t, 1, settings.AccessVariable, "hidden, read, ask, write")
	call(home.With(settings.URLVariable+"=http://"+stand.Host)).Want(t, 1, "HTTP")
	if sent := stand.Stats().Requests; sent > 0 {
		t.Errorf("%d requests left", sent)
	}
	call(home.With(settings.KeyVariable+"=revoked")).Want(t, 1, "refused the API key")
	call(home.With(settings.ProjectsVariable+"=shop")).Want(t, 1, "Not found")
	call(home.Without(settings.URLVariable).With(settings.DomainVariable+"="+stand.Host, settings.KeyVariable+"= "+demo.APIKey+"\r")).
		Want(t, 0, reviewIssueSummary)
}

func TestTheDemoIsLabelledAndLeavesARealSpaceAlone(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	output := home.Run("call", "--demo", "get_issue", reviewIssueJSON)
	output.Want(t, 0, reviewIssueSummary, "Demo space")
	if !json.Valid([]byte(output.Stdout)) || stand.Stats().Requests > 0 || !newestEntry(t, home).Demo {
		t.Errorf("%d requests, %+v, %s", stand.Stats().Requests, newestEntry(t, home), output.Stdout)
	}
}

func TestOnOffAndStatus(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	home.Run("status").Want(t, 0, "On, read-only, "+stand.Host, "not running", home.Dir)
	for _, step := range [][2]string{{"off", "Off, "}, {"off", "Off, "}, {"on", "On, "}} {
		home.Run(step[0]).Want(t, 0, step[1])
		home.Run("status").Want(t, 0, step[1])
	}
	if sent := stand.Stats().Requests; sent > 0 {
		t.Errorf("the switch sent %d requests", sent)
	}
}

func TestAccessSetsLevelsForRunningServers(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	home.Run("access", "write").Want(t, 1, "login")
	home.Login(stand.URL, demo.APIKey)
	client, secret := home.Stdio(), harness.Args{"issue": demo.SecretIssue}
	client.MustCall("get_issue", secret)

	home.Run("access", "HIDDEN", "ｓｅｃｒｅｔ").Want(t, 0, "hidden     SECRET", "read       APP")
	client.Call("get_issue", secret).WantError(t, "Not found")
	home.Run("access", "write", "APP", "NOPE").Want(t, 1, "NOPE", "SHOP")
	home.Run("access", "admin").Want(t, 1, "hidden, read, ask, write")
	if access := home.Settings().Spaces[0].Access; access.Highest() != settings.Read || access.For(demo.SecretProjectID) != settings.Hidden {
		t.Errorf("refused commands left %+v", access)
	}
	home.With(settings.AccessVariable+"=write").Run("status").Want(t, 0, "read-only (some projects differ)")

	home.RunOnTerminal("y\n", "access", "inherit", "SECRET").Want(t, 0)
	client.MustCall("get_issue", secret)
	home.RunOnTerminal("y\n", "access", "ask").Want(t, 0)
	home.Run("status").Want(t, 0, "asks before changes")
	home.With(settings.AccessVariable+"=read").Run("status").Want(t, 0, "read-only")
}

func TestLogShowsCallsAndNoneOfTheirText(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	client := home.StdioAs(harness.Identity{Name: "cursor\x1b[2J\nforged line"})
	client.MustCall("get_issue", reviewIssueArgs)
	client.MustCall("get_issues", harness.Args{"keyword": "login"})
	home.Run("call", "get_issue", `{"issue":"APP-9999"}`)

	var calls []string
	for line := range strings.Lines(home.MustRun("log", "--json")) {
		var entry struct{ ID, Tool, Client, Outcome string }
		stopOn(t, json.Unmarshal([]byte(line), &entry))
		calls = append(calls, fmt.Sprintf("%t %s %.6s %s", entry.ID != "", entry.Tool, entry.Client, entry.Outcome))
	}
	if want := []string{"true get_issue cursor ok", "true get_issues cursor ok", "true get_issue comman error"}; !slices.Equal(calls, want) {
		t.Errorf("log --json shows %q", calls)
	}
	if text := home.MustRun("log"); strings.Count(text, "\n") != 3 || strings.Contains(text, "\x1b") {
		t.Errorf("a client's name acts on the terminal: %q", text)
	}
	if text := home.MustRun("log", "-n", "1"); strings.Count(text, "\n") != 1 || !strings.Contains(text, "APP-9999") {
		t.Errorf("log -n 1 shows %s", text)
	}
	harness.WantText(t, home.MustRun("log"), "searched issues (keyword: login): ")
	harness.WantText(t, home.MustRun("log", "--json"), `"arguments":{"keyword":"login"}`)
	if files := home.FilesContaining(reviewIssueSummary); len(files) > 0 {
		t.Errorf("text from a result is in %v", files)
	}

	follower := home.Start("log", "-f")
	follower.Await("the earlier calls", func() bool { return strings.Contains(follower.Stdout(), "APP-9999") })
	stand.Inject(demo.Fault{Path: "/issues/APP-4", Kind: demo.Stall})
	stalled := home.Start("call", "get_issue", `{"issue":"APP-4"}`)
	follower.Await("the call's start", func() bool { return strings.Contains(follower.Stdout(), string(activity.Running)) })
	stalled.Kill()
	follower.Await("the call's end", func() bool { return strings.Contains(follower.Stdout(), activity.ReasonInterrupted) })
}

func TestUnreadableSettingsRefuseCallsAndAreLeftUntouched(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	home = home.With(stand.Env()...)
	client := home.Stdio()
	home.MustRun("on")
	path := settings.Open(home.Dir).Path()
	for content, cause := range map[string]string{
		``:                                       "cannot be read",
		"{\"version\": 1,\n\"on\": fal":          "line 2",
		"\x00\x00\x00\x00":                       "cannot be read",
		`{"version":1,"on":"off"}`:               "cannot be read",
		`{"version":1,"proxy":"` + "\x93\xfa\"}": "UTF-8",
		`{"version":99,"on":true,"new":{}}`:      "newer",
	} {
		stopOn(t, os.WriteFile(path, []byte(content), 0o600))
		client.Call("get_issue", reviewIssueArgs).WantError(t, path, cause)
		for _, args := range [][]string{{"on"}, {"off"}, {"status"}, {"logout"}, {"access", "write"}, {"serve", "--port", "0"}, {"login", stand.URL}} {
			home.RunInput(demo.APIKey, args...).Want(t, 1, path, cause)
		}
		if now, err := os.ReadFile(path); err != nil || string(now) != content {
			t.Errorf("%q became %q (%v)", content, now, err)
		}
	}
	if len(home.Stdio().Tools()) == 0 || stand.Stats().Requests > 0 {
		t.Errorf("want tools listed and no request; %d were sent", stand.Stats().Requests)
	}

	stopOn(t, os.WriteFile(path, []byte("\ufeff{\r\n  \"version\": 1\r\n}\r\n"), 0o600))
	client.MustCall("get_issue", reviewIssueArgs)
}

func TestStdioWarnsOfAToolThatDoesNotExist(t *testing.T) {
	t.Parallel()
	harness.NewHome(t).RunInput("", "stdio", "--tools", "get_issue,get_isue").Want(t, 0, `no tool is named "get_isue"`)
}
