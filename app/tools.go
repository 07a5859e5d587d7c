//go:build !headless

package app

import (
	"cmp"
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

type toolsTab int

const (
	builtinTab toolsTab = iota
	customTab
)

func (a *app) toolsPage(s *scope) ui.Object {
	return tabbed(a, s, i18n.T("Tools"), &a.window.toolsTab,
		tab{i18n.T("Built-in"), a.builtinTools}, tab{i18n.T("Custom"), a.customTools})
}

func (a *app) builtinTools(s *scope) ui.Object {
	var reading, writing []ui.Object
	for _, builtin := range a.host.Pipeline.Builtin() {
		if builtin.Writes {
			writing = append(writing, a.toolRow(s, builtin))
		} else {
			reading = append(reading, a.toolRow(s, builtin))
		}
	}
	readOnly := live(s, func() bool { return a.highestLevel() <= settings.Read }, func(readOnly bool) ui.Object {
		return ui.When(readOnly, ui.Notice(ui.Accent, "", i18n.T("While everything is read-only, AI clients are not offered these."),
			ui.NewButton(i18n.T("Allow changes…"), func() { a.window.openSettings(spacesTab) })))
	})
	return ui.Column(10, ui.Note(i18n.T("Tools are what an AI client can do in Backlog. One that you switch off cannot be called by any client.")),
		ui.Heading(i18n.T("Tools that read")), ui.Table(reading...), ui.Gap(),
		ui.Heading(i18n.T("Tools that make changes")), readOnly, ui.Table(writing...))
}

func (a *app) toolRow(s *scope, offered tool.Tool) ui.Object {
	toggle := listSwitch(a, s, func(s *settings.Settings) *[]string { return &s.DisabledTools }, offered.Name, false)
	words := ui.Column(0, ui.Body(toolPurpose(offered)).OneLine(), ui.Note(offered.Name).OneLine())
	return ui.Row(14, toggle, ui.Grow(words), ui.When(offered.Package != "" && offered.Writes, ui.Badge(ui.Warn, i18n.T("May make changes"))),
		ui.NewButton(i18n.T("Try"), func() { a.openTrial(offered) }).Quiet())
}

// listSwitch puts a name into a list of the settings or takes it out. It is on while being in the list equals onIfListed.
func listSwitch(a *app, s *scope, list func(*settings.Settings) *[]string, name string, onIfListed bool) *ui.Switch {
	toggle := ui.NewSwitch(false, func(on bool) {
		a.change(func(s *settings.Settings) { *list(s) = withMember(*list(s), name, on == onIfListed) })
	})
	onChange(s, func() bool { return slices.Contains(*list(&a.state.Settings), name) == onIfListed }, toggle.Set)
	return toggle
}

// toolPurpose says what a tool is for. A built-in tool's own description is written for a model.
func toolPurpose(offered tool.Tool) string {
	return cmp.Or(builtinPurpose(offered.Name), offered.Title, offered.Description)
}
