//go:build !headless

package app

import (
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/settings"
)

func TestEveryBuiltinToolHasWords(t *testing.T) {
	i18n.UseJapanese(true)
	defer i18n.UseJapanese(false)
	for _, builtin := range catalog.Tools() {
		if builtinPurpose(builtin.Name) == "" {
			t.Errorf("builtinPurpose lacks %s", builtin.Name)
		}
		for _, field := range argumentFields(builtin.InputSchema()) {
			if label, _, _ := i18n.Argument(builtin.Name, field.label); label == "" {
				t.Errorf("arguments.ja.json lacks %s of %s", field.label, builtin.Name)
			}
		}
	}
}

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
	if result := r.call("zed", first, `{}`)(); reasonOf(result.Err) != "tool_off" {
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
	r.addDropped([]fyne.URI{storage.NewFileURI(filepath.Dir(manifest))})
	r.press("Add")
	r.see("team_greet")

	r.press("Settings…")
	r.fillIn("How often", "many")
	r.press("Save")
	r.see("nothing was saved")
	r.fillIn("How often", "2")
	r.press("Save")
	r.flip("team_greet")
	r.awaitSetting("the package to be offered", func(s settings.Settings) bool { return slices.Equal(s.ClientPackages, []string{"team"}) })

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

func TestArgumentsFromAForm(t *testing.T) {
	fields := argumentFields([]byte(`{"required":["a"],"properties":{"z":{"type":"array"},"n":{"type":["integer","null"]},"a":{"type":"string"},"e":{}}}`))
	if len(fields) != 4 || fields[0].label != "a" || fields[1].label != "z" {
		t.Fatalf("the fields are %+v", fields)
	}
	got := string(encodeArguments(fields, map[string]string{"a": "[1]", "z": ` ["x"]`, "n": "3", "e": " "}))
	if want := `{"a":"[1]","n":"3","z":["x"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := string(encodeArguments(fields, map[string]string{"z": "未対応、処理中, In Progress"})); got != `{"z":["未対応","処理中","In Progress"]}` {
		t.Errorf("a typed list gave %s", got)
	}
}
