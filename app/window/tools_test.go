//go:build !headless

package window

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"

	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/settings"
)

func TestTryAndSwitchOffABuiltinTool(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Tools")
	r.pressAfter("get_issue", "Try")
	r.fillIn("issue", "app-3")
	r.press("Run")
	r.see(`"key": "APP-3"`)

	r.press("Tools")
	r.flip("Tools that read")
	first := catalog.Tools()[0].Name
	r.awaitSetting("the tool to be off", func(s settings.Settings) bool { return slices.Equal(s.DisabledTools, []string{first}) })
	if result := r.call("zed", first, `{}`)(); words.ReasonOf(result.Err) != "tool_off" {
		t.Errorf("a tool that is off gave %s", result.Text)
	}
}

func TestCustomPackageFromDropToRemoval(t *testing.T) {
	r := demoRig(t, settings.Read)
	manifest := r.write("team/manifest.json", `{"name": "team", "title": "Team tools"}`)
	r.write("team/settings.json", `{"properties": {"times": {"type": "integer", "title": "How often"}}}`)
	r.write("team/greet.js", `exports.aiTool = {name: 'greet', description: 'Greets.', annotations: {readOnlyHint: true},
		inputSchema: {type: 'object', properties: {who: {type: 'string'}}},
		execute: (ctx) => { console.log('about to greet'); return ctx.arguments.who.repeat(ctx.settings.times); }};`)
	r.tools.AddDropped([]fyne.URI{storage.NewFileURI(filepath.Dir(manifest))})
	r.press("Add")
	r.see("Which AI clients may use its tools?")
	r.press("Save")
	r.awaitSetting("the package to be offered", func(s settings.Settings) bool { return slices.Equal(s.ClientPackages, []string{"team"}) })
	r.see("team_greet")

	r.press("Settings…")
	r.fillIn("How often", "many")
	r.press("Save")
	r.see("“How often” takes a whole number")
	r.fillIn("How often", "２")
	r.press("Save")
	r.seeNo("How often")

	r.press("Try")
	r.fillIn("who", "ミカ")
	r.press("Run")
	r.see("ミカミカ")
	r.see("about to greet")

	r.press("Tools")
	r.see("team_greet")
	r.write(".backlog-mcp/tools/team/greet.js", "exports.aiTool = {\n  name: ,\n}")
	r.see("greet.js:2")
	r.press("Manage")
	r.choose(1)
	r.press("Remove")
	r.see("No custom tools yet")
}

func TestNewPackageFromATemplate(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Tools", "Custom", "New…")
	r.fillIn("", "../out")
	r.press("Create")
	r.see("cannot be a package's name")
	find(r, "", func(input *ui.Input) bool { return input.Text == "../out" }).SetText("mine")
	r.press("Create")
	r.see("mine_issue_summary")
}

func TestAnExampleReachesEveryClientInOneStep(t *testing.T) {
	r := newRig(t)
	config := r.write(".cursor/mcp.json", `{"mcpServers": {}}`)
	r.store(func(s *settings.Settings) { s.UseDemo = true })
	r.open().pressAfter("Cursor", "Add…")
	r.see("Add Backlog to Cursor")
	r.press("Add")
	r.see("Added, not seen yet")
	r.press("Tools", "Custom", "Add an example")
	r.choose(0)
	r.see("Which AI clients may use its tools?")
	r.press("Save")
	r.see("Change…")
	if saved, _ := os.ReadFile(config); !strings.Contains(string(saved), "--custom-tool-packages=") {
		t.Errorf("the file holds %s", saved)
	}
}

func TestEnterInTheFormRunsNothing(t *testing.T) {
	r := demoRig(t, settings.Write)
	r.press("Tools")
	r.pressAfter("add_issue", "Try")
	input := r.surface.Focused().(*ui.Input)
	input.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	r.see("Not run yet")
	input.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyReturn, Modifier: fyne.KeyModifierShortcutDefault})
	r.see("Failed")
}

func TestTheWheelOverATextBoxScrollsTheForm(t *testing.T) {
	r := demoRig(t, settings.Read)
	r.press("Tools")
	r.pressAfter("get_issues", "Try")
	input := find(r, "", func(*ui.Input) bool { return true })
	position := func() fyne.Position { return r.shell.Toolkit.Driver().AbsolutePositionForObject(input) }
	before := position()
	test.Scroll(r.surface, before.AddXY(20, 15), 0, -30)
	if after := position(); after.Y != before.Y-30 {
		t.Errorf("the box moved from %v to %v", before, after)
	}
}

func TestARefusedServerIsOfferedAndAllowed(t *testing.T) {
	var requests atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer service.Close()
	r := demoRig(t, settings.Read)
	r.write(".backlog-mcp/tools/team/manifest.json", `{"name": "team"}`)
	r.write(".backlog-mcp/tools/team/settings.json", `{"properties": {"token": {"type": "string", "format": "secret", "title": "Chat token"}}}`)
	r.write(".backlog-mcp/tools/team/ping.js", `const http = require('@jetbrains/youtrack-scripting-api/http');
		exports.aiTool = {name: 'ping', description: 'Pings.', annotations: {readOnlyHint: true},
		execute: () => new http.Connection('`+service.URL+`').getSync('/').code};`)
	ping := func() { r.host.Pipeline.Call(r.ctx, state.WindowCaller(), "team_ping", []byte(`{}`)) }
	r.press("Tools", "Custom")
	r.see("It can reach nothing but Backlog.")
	ping()
	r.see("It tried to reach " + service.URL)
	r.press("Allow…")
	r.see("not encrypted")
	r.see("These secrets go there: Chat token")
	r.press("Allow")
	r.see("It is sent only to " + service.URL)
	ping()
	r.pressAfter(service.URL, "Remove")
	r.see("It can reach nothing but Backlog.")
	ping()
	if requests.Load() != 1 {
		t.Errorf("the service got %d requests", requests.Load())
	}

	r.press("Allow a server…")
	r.fillIn("", "not an address")
	r.press("Next")
	r.see("Enter an address such as")
}
