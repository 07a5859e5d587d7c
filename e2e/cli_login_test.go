package e2e

import (
	"io/fs"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

func TestLoginAndLogoutReachARunningServer(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	client := home.Stdio()
	client.Call("get_issue", reviewIssueArgs).WantError(t, "No Backlog space")
	home.MustRun("off")

	home.RunInput("mistyped\n", "login", stand.URL).Want(t, 1, "refused this API key")
	home.RunInput("", "login", stand.URL).Want(t, 1, "empty")
	if spaces := home.Settings().Spaces; len(spaces) > 0 {
		t.Fatalf("a refused key stored %+v", spaces)
	}
	home.Login(stand.URL, demo.APIKey).Want(t, 0, demo.MyName, "On, read-only")
	harness.WantText(t, client.MustCall("get_issue", reviewIssueArgs).Text, reviewIssueSummary)

	home.MustRun("access", "hidden", demo.SecretProject)
	home.Login(stand.URL, demo.ColleagueAPIKey).Want(t, 0, demo.ColleagueName, "some projects differ")
	harness.WantText(t, client.MustCall("get_issues", harness.Args{"assignee": "me"}).Text, demo.ColleagueName)

	stored := home.Settings().Spaces
	home.Run("logout").Want(t, 0, "Removed")
	client.Call("get_issue", reviewIssueArgs).WantError(t, "No Backlog space")
	home.Run("logout").Want(t, 0, "No space")
	// With the space put back by hand, only the keychain could still supply its key.
	home.Update(func(s *settings.Settings) { s.Spaces = stored })
	client.Call("get_issue", reviewIssueArgs).WantError(t, "no API key is stored")
}

func TestLoginTakesTheAddressAndKeyAsPasted(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	for _, address := range []string{stand.Host, "HTTPS://" + stand.Host + "/", stand.URL + "/dashboard", " " + stand.URL + "/view/APP-3#comment-1\u3000"} {
		home.RunInput("\ufeff "+demo.APIKey+" \r\n", "login", address).Want(t, 0, demo.MyName)
	}
	home.RunInput(stand.URL+"\r\n\r\n"+demo.APIKey, "login").Want(t, 0, demo.MyName)
	if spaces := home.Settings().Spaces; len(spaces) != 1 || spaces[0].URL != stand.URL {
		t.Errorf("the settings hold %+v", spaces)
	}
}

func TestPlainHTTPNeedsItsFlag(t *testing.T) {
	t.Parallel()
	space := demo.New(demo.Options{Prefix: "/backlog"})
	plain := httptest.NewServer(space)
	defer plain.Close()
	home := harness.NewHome(t, harness.NewSession(t).Env()...)
	home.RunInput(demo.APIKey, "login", plain.URL+"/backlog").Want(t, 1, "--allow-http")
	if space.Stats().Requests > 0 {
		t.Error("the key was sent unencrypted")
	}
	home.RunInput(demo.APIKey, "login", plain.URL+"/backlog", "--allow-http").Want(t, 0, demo.MyName)
	home.Run("call", "get_issue", reviewIssueJSON).Want(t, 0, reviewIssueSummary)
}

func TestAKeyGoesOnlyToItsOwnSpace(t *testing.T) {
	t.Parallel()
	first, home, _ := userWithKeychain(t)
	second := demotest.Start(t, demo.Options{})
	home.Login(first.URL, demo.APIKey)
	read := func(stand *demotest.Stand) harness.Output {
		return home.Run("call", "get_issue", `{"issue":"`+stand.URL+`/view/APP-3"}`)
	}
	read(second).Want(t, 1)
	home.With(settings.URLVariable+"="+second.URL).Run("call", "get_issue", reviewIssueJSON).Want(t, 1, "set both")
	home.Update(func(s *settings.Settings) { s.Spaces[0].URL = second.URL })
	read(second).Want(t, 1, "no API key is stored")
	if second.Stats().Requests > 0 {
		t.Fatal("a request went to a space that has no key")
	}

	home.Login(first.URL, demo.APIKey)
	home.Login(second.URL, demo.ColleagueAPIKey)
	home.Run("call", "get_issue", reviewIssueJSON).Want(t, 1, first.Host, second.Host)
	home.Run("logout").Want(t, 1, first.Host, second.Host)
	home.MustRun("logout", first.Host)
	read(first).Want(t, 1)
	read(second).Want(t, 0, reviewIssueSummary)
}

func TestWithNoUsableKeychainTheVariablesAreNamed(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*harness.Home, *harness.Session) *harness.Home{
		"no bus": func(home *harness.Home, _ *harness.Session) *harness.Home { return home.Without(harness.BusVariable) },
		"a bus that has gone": func(home *harness.Home, _ *harness.Session) *harness.Home {
			return home.With(harness.BusVariable + "=unix:path=" + filepath.Join(home.UserDir, "gone"))
		},
		"locked": func(home *harness.Home, session *harness.Session) *harness.Home {
			session.LockKeyring()
			return home
		},
		"waiting for its password": func(home *harness.Home, session *harness.Session) *harness.Home {
			session.IgnorePasswordPrompts()
			session.LockKeyring()
			return home
		},
	} {
		t.Run(name, func(t *testing.T) {
			stand, home, session := userWithKeychain(t)
			home.Login(stand.URL, demo.APIKey)
			home = spoil(home, session)
			client := home.Stdio()
			if len(client.Tools()) == 0 {
				t.Error("no tools are listed")
			}
			// These wait side by side, since each may take the keychain's whole deadline.
			awaitCall, serve, logout := client.Begin("get_issue", reviewIssueArgs), home.Start("serve", "--port", "0"), home.Start("logout")
			home.RunInput(demo.ColleagueAPIKey, "login", stand.URL).Want(t, 1, "keychain", settings.URLVariable, settings.KeyVariable)
			awaitCall().WantError(t, "keychain", settings.URLVariable, settings.KeyVariable)
			serve.Wait().Want(t, 1, "keychain", settings.TokenVariable)
			logout.Wait().Want(t, 1, "still stored")

			if files := home.FilesContaining(demo.ColleagueAPIKey); len(files) > 0 {
				t.Errorf("the key fell back to %v", files)
			}
			home.With(stand.Env()...).Run("call", "get_issue", reviewIssueJSON).Want(t, 0, reviewIssueSummary)
		})
	}
}

func TestTheGeneratedTokenIsSharedAndInNoFile(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	home.Login(stand.URL, demo.APIKey)
	port := harness.FreePort(t)
	home.Update(func(s *settings.Settings) { s.Port = port })
	server := home.Start("serve")
	entry := home.MustRun("config", "cursor", "--http")
	token := regexp.MustCompile(`Bearer ([\w-]{22,})`).FindStringSubmatch(entry)
	if token == nil {
		t.Fatalf("no token of 128 bits in %s", entry)
	}
	server.Await("the port", func() bool { return harness.Listening(port) })
	harness.HTTP(t, harness.Endpoint(port), token[1], harness.Identity{}).MustCall("get_issue", reviewIssueArgs)
	if files := home.FilesContaining(token[1]); len(files) > 0 || strings.Contains(server.Stderr(), token[1]) {
		t.Errorf("the token is in %v or in: %s", files, server.Stderr())
	}
}

func TestTheKeyIsInNoFileOrOutput(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	var printed []string
	run := func(args ...string) { printed = append(printed, home.RunInput(demo.APIKey, args...).Text()) }
	run("login", stand.URL, demo.APIKey) // as an argument, by mistake
	run("login", stand.URL)
	client := home.Stdio()
	client.MustCall("get_issue", reviewIssueArgs)
	for _, fault := range []demo.Fault{
		{Kind: demo.EchoHTML},
		{Kind: demo.EchoHTML, Status: 200},
		{Kind: demo.EchoHTML, Status: 403},
		{Kind: demo.Reply, Status: 400, Body: `{"errors":[{"message":"bad key ` + demo.APIKey + `","code":7,"moreInfo":"` + demo.APIKey + `"}]}`},
	} {
		stand.Inject(fault)
		result := client.Call("get_issue", reviewIssueArgs)
		result.WantError(t)
		printed = append(printed, result.Text)
		run("login", stand.URL)
		stand.ClearFaults()
	}
	run("status")
	run("access")
	run("log")
	run("log", "--json")
	run("config", "claude-code")
	run("config", "cursor", "--install")

	for _, text := range append(printed, client.Process.Stderr()) {
		if strings.Contains(text, demo.APIKey) {
			t.Errorf("the key was printed: %s", text)
		}
	}
	if files := home.FilesContaining(demo.APIKey); len(files) > 0 {
		t.Errorf("the key is in %v", files)
	}
	stopOn(t, filepath.Walk(home.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}
