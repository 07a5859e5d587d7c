//go:build !headless

// Package toolspage is the Tools page: the built-in tools, packages of custom ones, and a form to try any of them.
package toolspage

import (
	"cmp"
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/clientedit"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// Page is the Tools page.
type Page struct {
	shell    *shell.Shell
	settings *state.Settings
	calls    *state.Calls
	editor   *clientedit.Editor
	pipeline *pipeline.Pipeline
	library  *script.Library

	tab      string
	packages []script.Package
	// loaded is the scan that packages came from, or 0. Only the latest of the scans counts.
	scans, loaded int
}

// New returns the page.
func New(sh *shell.Shell, current *state.Settings, calls *state.Calls, editor *clientedit.Editor, host *host.Host) *Page {
	return &Page{shell: sh, settings: current, calls: calls, editor: editor, pipeline: host.Pipeline, library: host.Scripts}
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, tab string) ui.Object {
	p.tab = cmp.Or(tab, p.tab)
	return p.shell.Tabbed(s, i18n.T("Tools"), &p.tab,
		shell.Tab{Item: place.BuiltinTools.Item, Label: i18n.T("Built-in"), Build: p.builtinTools},
		shell.Tab{Item: place.CustomTools.Item, Label: i18n.T("Custom"), Build: p.customTools})
}

func (p *Page) builtinTools(s *state.Scope) ui.Object {
	var reading, writing []ui.Object
	for _, builtin := range p.pipeline.Builtin() {
		if builtin.Writes {
			writing = append(writing, p.toolRow(s, builtin))
		} else {
			reading = append(reading, p.toolRow(s, builtin))
		}
	}
	readOnly := shell.Live(s, func() bool { return p.settings.HighestLevel() <= settings.Read }, func(readOnly bool) ui.Object {
		allow := ui.NewButton(i18n.T("Allow changes…"), func() { p.shell.Open(place.Spaces) })
		return ui.When(readOnly, ui.Notice(ui.Accent, "", i18n.T("While everything is read-only, AI clients are not offered these."), allow))
	})
	return ui.Column(10,
		ui.Note(i18n.T("Tools are what an AI client can do in Backlog. One that you switch off cannot be called by any client.")),
		ui.Heading(i18n.T("Tools that read")), ui.Table(reading...), ui.Gap(),
		ui.Heading(i18n.T("Tools that make changes")), readOnly, ui.Table(writing...))
}

func (p *Page) toolRow(s *state.Scope, offered tool.Tool) ui.Object {
	return ui.Row(14,
		p.enabledSwitch(s, func(s *settings.Settings) *[]string { return &s.DisabledTools }, offered.Name),
		ui.Grow(ui.Column(0, ui.Body(purpose(offered)).OneLine(), ui.Note(offered.Name).OneLine())),
		ui.When(offered.Package != "" && offered.Writes, ui.Badge(ui.Warn, i18n.T("May make changes"))),
		ui.NewButton(i18n.T("Try"), func() { p.openTrial(offered) }).Quiet())
}

// enabledSwitch is on unless a name is in one of the settings' lists of what is disabled.
func (p *Page) enabledSwitch(s *state.Scope, disabled func(*settings.Settings) *[]string, name string) *ui.Switch {
	toggle := ui.NewSwitch(false, func(on bool) {
		p.settings.Change(func(s *settings.Settings) { *disabled(s) = state.WithMember(*disabled(s), name, !on) })
	})
	state.OnChange(s, func() bool {
		stored := p.settings.Stored()
		return !slices.Contains(*disabled(&stored), name)
	}, toggle.Set)
	return toggle
}

// purpose says what a tool is for. A built-in tool's own description is written for a model.
func purpose(offered tool.Tool) string {
	return cmp.Or(i18n.Purpose(offered.Name, offered.Purpose), offered.Title, offered.Description)
}
