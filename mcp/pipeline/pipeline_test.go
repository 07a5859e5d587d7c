package pipeline_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

const acme, other = "https://acme.backlog.jp", "https://other.backlog.com"

type refInput struct {
	Issue string `json:"issue" arg:"ref"`
}

var testTools = []tool.Tool{
	tool.Read(tool.Spec{Name: "where"}, func(_ context.Context, call *tool.Call, _ refInput) (result.Text, error) {
		return result.Text(call.Space.URL), nil
	}),
	tool.Read(tool.Spec{Name: "summary"}, func(ctx context.Context, call *tool.Call, in refInput) (result.Text, error) {
		issue, err := call.Backlog.Issue(ctx, in.Issue)
		return result.Text(issue.Summary), err
	}),
	tool.Read(tool.Spec{Name: "crash"}, func(context.Context, *tool.Call, struct{}) (result.Text, error) { panic("bug") }),
	tool.Write(tool.Spec{Name: "change"}, func(context.Context, *tool.Call, struct{}) ([]change.Change, error) { return nil, nil }),
}

type rig struct {
	*pipeline.Pipeline
	store *settings.Store
}

func pipelineWith(t *testing.T, isDemo bool, change func(*settings.Settings)) *rig {
	t.Helper()
	for _, name := range []string{settings.URLVariable, settings.DomainVariable, settings.KeyVariable, settings.AccessVariable, settings.ProjectsVariable} {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	store := settings.Open(home)
	log, spaces := activity.Open(home), space.NewRegistry(store, isDemo)
	commits := commit.New(commit.Config{Home: home, Proposals: proposal.Open(home, log), Spaces: spaces})
	pipeline := &rig{pipeline.New(pipeline.Config{Store: store, Log: log, Spaces: spaces, Commits: commits, Tools: testTools}), store}
	if err := pipeline.store.Update(func(current *settings.Settings) error { change(current); return nil }); err != nil {
		t.Fatal(err)
	}
	return pipeline
}

func readOnlySpaces(urls ...string) func(*settings.Settings) {
	return func(current *settings.Settings) {
		for _, url := range urls {
			current.Spaces = append(current.Spaces, settings.Space{URL: url, Access: settings.Access{Level: settings.Read}})
		}
	}
}

func call(t *testing.T, calls *rig, name, arguments string) (result.Result, activity.Entry) {
	t.Helper()
	result := calls.Call(t.Context(), pipeline.Caller{Client: "test"}, name, json.RawMessage(arguments))
	entry, err := calls.Log().Find(result.ID)
	if err != nil {
		t.Fatal(err)
	}
	return result, entry
}

func TestEveryOutcomeIsAnsweredAndLogged(t *testing.T) {
	for name, c := range map[string]struct {
		change             func(*settings.Settings)
		tool, says, logged string
	}{
		"off":          {func(s *settings.Settings) { s.On = false }, "summary", "switched off", "refused off"},
		"switched off": {func(s *settings.Settings) { s.DisabledTools = []string{"summary"} }, "summary", "switched summary off", "refused tool_off"},
		"read-only":    {func(*settings.Settings) {}, "change", "read-only", "refused read_only"},
		"all hidden":   {func(s *settings.Settings) { s.DemoAccess.Level = settings.Hidden }, "summary", "hide everything", "refused hidden"},
		"unknown":      {func(*settings.Settings) {}, "sumary", "where, summary", "refused unknown_tool"},
		"panic":        {func(*settings.Settings) {}, "crash", "bug of its own", "error failed"},
	} {
		result, entry := call(t, pipelineWith(t, true, c.change), c.tool, "")
		if logged := string(entry.Outcome) + " " + entry.Reason; !result.IsError || !strings.Contains(result.Text, c.says) || logged != c.logged || entry.Requests != 0 {
			t.Errorf("%s: %q, logged as %q with %d requests", name, result.Text, logged, entry.Requests)
		}
	}
}

func TestLogHoldsCostsAndKeysButNoText(t *testing.T) {
	pipeline := pipelineWith(t, true, func(*settings.Settings) {})
	result, entry := call(t, pipeline, "summary", `{"issue":"APP-3"}`)
	if result.IsError || entry.Target != "APP-3" || entry.Requests != 1 || entry.Bytes != len(result.Text) || !entry.Demo || entry.Rate == nil {
		t.Errorf("%q: %+v", result.Text, entry)
	}
	for typed, want := range map[string]string{demo.APIKey: "", "a private note": "", demo.URL + "/wiki/APP/Salaries?apiKey=abc": "APP wiki page"} {
		if _, entry := call(t, pipeline, "where", `{"issue":"`+typed+`"}`); entry.Target != want {
			t.Errorf("%q was logged as %q", typed, entry.Target)
		}
	}
}

func TestCorruptSettingsRefuseCallsAndKeepTheList(t *testing.T) {
	calls := pipelineWith(t, true, func(*settings.Settings) {})
	if err := os.WriteFile(calls.store.Path(), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if result, _ := call(t, calls, "where", ""); !errors.Is(result.Err, settings.ErrUnreadable) {
		t.Errorf("got %q", result.Text)
	}
	if listed := calls.List(t.Context(), pipeline.Filter{}); len(listed) != 3 {
		t.Errorf("%d tools are listed", len(listed))
	}
}

func TestSeveralSpaces(t *testing.T) {
	calls := pipelineWith(t, false, readOnlySpaces(acme, other))
	for arguments, want := range map[string]string{
		`{"space":"other.backlog.com"}`:                      other,
		`{"space":"ACME"}`:                                   acme,
		`{"issue":"` + other + `/view/A-1"}`:                 other,
		`{"issue":"A-1"}`:                                    "Pass `space` as one of: acme.backlog.jp, other.backlog.com",
		`{"issue":"https://third.backlog.jp/view/A-1"}`:      "nothing was requested",
		`{"space":"acme","issue":"` + other + `/view/A-1"}`:  "nothing was requested",
		`{"space":"third","issue":"` + other + `/view/A-1"}`: "nothing was requested",
	} {
		if result, _ := call(t, calls, "where", arguments); !strings.Contains(result.Text, want) || result.IsError == strings.HasPrefix(want, "https") {
			t.Errorf("%s: %s", arguments, result.Text)
		}
	}
	if schema := calls.List(t.Context(), pipeline.Filter{})[0].InputSchema(); !strings.Contains(string(schema), `"enum":["acme.backlog.jp","other.backlog.com"]`) {
		t.Errorf("schema %s", schema)
	}
	if result, _ := call(t, pipelineWith(t, false, readOnlySpaces(acme)), "where", `{"space":"other"}`); !result.IsError {
		t.Errorf("with one space, `space` was ignored: %s", result.Text)
	}
}

func TestEnvironmentNarrowsAStoredSpaceAndNeverWidensIt(t *testing.T) {
	app, secret, shop := backlog.Project{ID: 1, Key: "APP"}, backlog.Project{ID: 2, Key: "SECRET"}, backlog.Project{ID: 3, Key: "SHOP"}
	stored := func(current *settings.Settings) {
		current.Spaces = []settings.Space{{URL: acme, Access: settings.Access{Level: settings.Ask, Projects: map[int64]settings.Level{secret.ID: settings.Hidden}}}}
	}
	for name, c := range map[string]struct{ address, access, projects, want string }{
		"no variables":         {"", "", "", "ask hidden ask"},
		"wider":                {"", "write", "APP,SECRET,SHOP", "ask hidden ask"},
		"narrower":             {"", "read", "app", "read hidden hidden"},
		"the same space again": {"ACME.backlog.jp", "write", "", "ask hidden ask"},
		"another space":        {other, "", "", "read read read"},
		"another, writable":    {other, "write", "SHOP", "hidden hidden write"},
	} {
		pipeline := pipelineWith(t, false, stored)
		if c.address != "" {
			t.Setenv(settings.URLVariable, c.address)
			t.Setenv(settings.KeyVariable, "key")
		}
		t.Setenv(settings.AccessVariable, c.access)
		t.Setenv(settings.ProjectsVariable, c.projects)
		state, err := pipeline.Spaces().State()
		if err != nil || len(state.Spaces) != 1 {
			t.Fatalf("%s: %+v, %v", name, state, err)
		}
		space := state.Spaces[0]
		if got := space.Level(app).String() + " " + space.Level(secret).String() + " " + space.Level(shop).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAMistypedToolToLeaveOutIsAnError(t *testing.T) {
	calls := pipelineWith(t, true, func(*settings.Settings) {})
	if err := calls.CheckFilter(pipeline.Filter{Ignore: []string{"CRASH", "chnage"}}); err == nil || !strings.Contains(err.Error(), "chnage") {
		t.Errorf("got %v", err)
	}
	if err := calls.CheckFilter(pipeline.Filter{Ignore: []string{"team_take"}, Packages: []string{"team"}}); err != nil {
		t.Errorf("a custom tool may come later: %v", err)
	}
}

func TestAProjectHiddenDuringACallIsNotShown(t *testing.T) {
	for level, shown := range map[settings.Level]bool{settings.Hidden: false, settings.Write: true} {
		calls := pipelineWith(t, true, func(*settings.Settings) {})
		slow := tool.Read(tool.Spec{Name: "slow"}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
			issue, err := call.Backlog.Issue(ctx, demo.SecretIssue)
			return issue.Summary, errors.Join(err, calls.store.Update(func(current *settings.Settings) error {
				current.DemoAccess.Projects = map[int64]settings.Level{demo.SecretProjectID: level}
				return nil
			}))
		})
		answer := calls.Run(t.Context(), pipeline.Caller{}, slow, nil)
		if strings.Contains(answer.Text, demo.SecretMarker) != shown || answer.IsError == shown {
			t.Errorf("%s: %s", level, answer.Text)
		}
	}
}
