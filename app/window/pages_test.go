//go:build !headless

package window

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/autostart"
	"backlog-mcp/app/link"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

const readIssue = `{"issue":"APP-3"}`

func TestFirstStartWithTheDemo(t *testing.T) {
	r := newRig(t)
	config := r.write(".cursor/mcp.json", "{\"mcpServers\": {}}\n")
	r.open().press("Connect")
	r.see("Enter the space's whole address")
	r.fillIn("", "acme.backlog.jp")
	r.seeNo("Enter the space's whole address")
	r.press("Try the demo without an account")
	r.see("On, read-only, demo space")

	r.pressAfter("Cursor", "Add…")
	r.see("Cursor will be able to use Backlog")
	r.seeNo(`"backlog": {`)
	r.press("Show the change to the file")
	r.see(`"backlog": {`)
	if saved, _ := os.ReadFile(config); strings.Contains(string(saved), "backlog") {
		t.Fatal("the file changed before the user agreed")
	}
	r.press("Add")
	r.see("Added, not seen yet")
	r.see("Waiting for the first call")
	r.must(r.host.Log.NoteClient("cursor-vscode", "stdio"))
	r.see("Connected")
	r.call("cursor-vscode", "get_issue", readIssue)()
	r.see("Cursor reached Backlog")
	r.seeNo("Remove…")

	r.press("Clients")
	r.pressAfter("Cursor", "Remove…")
	r.see("Remove Backlog from Cursor")
	r.press("Remove")
	r.see("Not added")
	r.pressAfter("Cursor", "Add…")
	r.see("Add Backlog to Cursor")
	r.press("Add")
	r.see("Added, not seen yet")

	r.press("Settings", "Leave the demo", "Get started")
	r.see("Not connected yet")
	r.seeNo("It works")
}

func TestRepairOfAMovedProgram(t *testing.T) {
	r := newRig(t)
	r.write(".cursor/mcp.json", `{"mcpServers": {"backlog": {"command": "/gone/backlog-mcp", "args": ["stdio"]}}}`)
	r.open().see("Cursor cannot connect")
	r.press("Repair…", "Repair")
	r.seeNo("Cursor cannot connect")
}

func TestARepairKeepsAClientsOwnPackages(t *testing.T) {
	r := newRig(t)
	r.write(".backlog-mcp/tools/mine/manifest.json", `{"name": "mine"}`)
	config := r.write(".cursor/mcp.json", `{"mcpServers": {"backlog": {"command": "/gone/backlog-mcp", "args": ["stdio", "--custom-tool-packages=mine,other"]}}}`)
	r.store(func(s *settings.Settings) { s.ClientPackages = []string{"third"} })
	r.open().press("Clients", "Repair…", "Repair")
	r.see("Added, not seen yet")
	r.press("Tools", "Custom")
	r.press("Change…")
	r.tick("Which AI clients may use its tools?")
	r.press("Save")
	r.see("No client is offered these tools yet.")
	if saved, _ := os.ReadFile(config); !strings.Contains(string(saved), `"--custom-tool-packages=other"`) {
		t.Errorf("the file holds %s", saved)
	}
}

func TestAccessPerProject(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Allow changes…", "Ask first")
	r.see("On, asks before changes, demo space")
	r.pressAfter(demo.SecretProject, "As the space (Ask first)")
	r.choose(1)
	r.see("Some projects have less access")
	if result := r.call("zed", "get_issue", `{"issue":"SECRET-1"}`)(); !result.IsError {
		t.Errorf("a hidden project was read: %s", result.Text)
	}
	r.pressAfter(demo.SecretProject, "Hidden")
	r.choose(0)
	r.awaitSetting("the project to follow its space", func(s settings.Settings) bool { return len(s.DemoAccess.Projects) == 0 })
}

func TestProjectsAreHiddenAtFirstStartSeveralAtOnce(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Hide projects…")
	r.see(demo.SecretProject)
	r.tick("")
	r.press("Set their level")
	r.choose(1)
	r.awaitSetting("every project to be hidden", func(s settings.Settings) bool { return len(s.DemoAccess.Projects) > 3 })
	if answer := r.call("zed", "get_issue", readIssue)(); !answer.IsError {
		t.Errorf("a hidden project was read: %s", answer.Text)
	}
}

func TestAWritableProjectComesFirstAndIsNamed(t *testing.T) {
	r := demoRig(t, settings.Read)
	projects, err := r.host.Spaces.Projects(r.ctx, demo.URL)
	r.must(err)
	first, last := projects[0], projects[len(projects)-1]
	r.store(func(s *settings.Settings) { s.DemoAccess.Projects = map[int64]settings.Level{last.ID: settings.Write} })
	r.see("On, read-only except in one project")
	r.see(last.Key + ": Read and write")
	r.press("Settings")
	r.see(first.Name)
	if shown := r.text(); strings.Index(shown, last.Name) > strings.Index(shown, first.Name) {
		t.Errorf("the exception is not first:\n%s", shown)
	}

	r.state.Settings.HoldReadOnly(true)
	r.see("On, read-only for now")
	r.press("Allow changes again")
	r.see(last.Key + ": Read and write")
}

func TestSizeAndThemeAreRemembered(t *testing.T) {
	r := newRig(t)
	path := r.write(".backlog-mcp/window.json", `{"version":1,"width":1200,"height":800,"theme":"dark","has_closed":true}`)
	r.open()
	if size, theme := r.rememberedSize(), r.shell.Toolkit.Settings().Theme(); size != fyne.NewSize(1200, 800) || theme != (ui.Theme{Variant: "dark"}) {
		t.Errorf("it opened at %v with %v", size, theme)
	}
	r.press("Settings", "General", "Light")
	r.shell.Native.Resize(fyne.NewSize(950, 600))
	r.close()
	r.await("the window to leave", func() bool { return r.leaving })
	if saved, _ := os.ReadFile(path); !strings.Contains(string(saved), `"width":950,"height":600,"theme":"light"`) {
		t.Errorf("the file holds %s", saved)
	}
}

func TestGeneralAndNetworkSettings(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.store(func(s *settings.Settings) { s.UploadFolders = []string{r.user} })
	r.press("Settings", "General")
	r.pressAfter(r.user, "Remove")
	r.awaitSetting("no upload folder", func(s settings.Settings) bool { return len(s.UploadFolders) == 0 })
	if runtime.GOOS == "linux" { // elsewhere this would reach the developer's own login items
		r.flip("Start at login")
		r.await("the login item", autostart.Enabled)
	}

	r.press("Network")
	r.fillIn("Port", "80")
	r.pressAfter("Port", "Save")
	r.see("A port is a number")
	r.press("Close")
	r.fillIn("Proxy", "ｐｒｏｘｙ.example.com:8080 ")
	r.pressAfter("Proxy", "Save")
	r.awaitSetting("the proxy", func(s settings.Settings) bool { return strings.HasSuffix(s.Proxy, "proxy.example.com:8080") })

	r.press("General", "日本語")
	r.see("オン・読み取り専用・デモスペース")
	r.press("診断")
	r.see("このサーバーを追加したAIクライアントがまだありません。")
}

func TestBusyPortOffersAFreeOne(t *testing.T) {
	r := newRig(t)
	_, busy := harness.BusyPort(t)
	r.store(func(s *settings.Settings) { s.Port = busy })
	r.open().link.Publish(link.Status{HasIcon: true, Opens: 1, BusyPort: busy})
	r.press("Use a free port")
	r.awaitSetting("a new port", func(s settings.Settings) bool { return s.Port > busy && !harness.Listening(s.Port) })
}

func TestUnreadableSettingsAreKept(t *testing.T) {
	r := demoRig(t, settings.Read)
	path := r.write(".backlog-mcp/settings.json", `{"version": 1, "on": tru`)
	r.see("The settings file cannot be read")
	r.press("Start afresh…")
	r.see(path + ".unreadable-")
	r.press("Cancel")
	if kept, _ := os.ReadFile(path); !strings.HasSuffix(string(kept), "tru") {
		t.Errorf("the file now holds %s", kept)
	}
}

// The keyring library keeps one bus for the life of the process, so only this test has a keychain.
func TestSpacesAndKeys(t *testing.T) {
	r := newRig(t)
	first, second := demotest.Start(t, demo.Options{}), demotest.Start(t, demo.Options{})
	setenv(t, append(harness.NewSession(t).Env(), "SSL_CERT_FILE="+first.CertFile))
	nulab := func(key string) string {
		return `{"mcpServers": {"backlog": {"command": "npx", "args": ["backlog-mcp-server"],
		"env": {"BACKLOG_DOMAIN": "` + first.Host + `", "BACKLOG_API_KEY": "` + key + `"}}}}`
	}
	config := r.write(".cursor/mcp.json", nulab(demo.APIKey))
	r.open().press("Move from Nulab's server…", "Move")
	r.see("Hello, " + demo.MyName)
	r.see("Added, not seen yet")
	if saved, _ := os.ReadFile(config); strings.Contains(string(saved), demo.APIKey) {
		t.Error("the client's file still has the key")
	}

	r.press("Turn on")
	r.await("the projects", func() bool { return r.state.Projects.Of(first.URL).Loaded })
	r.see("Issues: ")
	r.press("Manage")
	r.choose(0)
	r.see(demo.SecretProject)
	r.tick("Also the text in attachments of up to 10 MB")
	r.press("Save")
	r.see("Tick at least one project")
	r.tick("Every project that is not hidden, new ones too")
	r.press("Save")
	r.awaitSetting("one project in the index", func(s settings.Settings) bool { return len(s.Indexes[first.URL].Projects) == 1 })
	r.press("Manage")
	r.choose(1)
	r.press("Delete")
	r.awaitSetting("no index", func(s settings.Settings) bool { return len(s.Indexes) == 0 })

	r.write(".cursor/mcp.json", nulab(demo.ColleagueAPIKey))
	r.press("Clients", "Move from Nulab's server…", "Move")
	r.see("stays connected as " + demo.MyName)
	r.press("Close")

	r.press("Settings", "Add a space…")
	r.fillIn("", second.URL+"/view/APP-3")
	const keyLabel = "API key (in Backlog: Personal Settings, API, Submit)"
	r.fillIn(keyLabel, "wrongwrongwrongwrongwrong")
	r.press("Connect")
	r.see("API key refused")
	r.fillIn(keyLabel, demo.ColleagueAPIKey)
	r.press("Connect")
	r.see("On, read-only, 2 spaces")

	r.pressAfter(second.Host+", as "+demo.ColleagueName, "Read and write")
	r.awaitSetting("only the second space to be writable", func(s settings.Settings) bool {
		return s.Space(first.URL).Access.Level == settings.Read && s.Space(second.URL).Access.Level == settings.Write
	})
	r.press("Manage")
	r.choose(1)
	r.press("Disconnect")
	r.see("On, changes allowed, " + second.Host)

	second.Close()
	r.call("zed", "get_issue", readIssue)()
	r.see(second.Host + ": Cannot reach Backlog")
	r.press("Activity", "Settings")
	r.seeNo("Asking Backlog")
	r.seeNo("dial tcp")
}

func TestTheFullCheckGivesAReportToCopy(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Settings", "Diagnosis", "Run", "Copy the report")
	r.see("Copied.")
	if report := <-r.copied; !strings.Contains(report, "get_issues") || strings.Contains(report, r.user) {
		t.Errorf("the report is:\n%s", report)
	}
}
