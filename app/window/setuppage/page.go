//go:build !headless

// Package setuppage leads from first start to a working AI client.
package setuppage

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/access"
	"backlog-mcp/app/window/clientedit"
	"backlog-mcp/app/window/indexcard"
	"backlog-mcp/app/window/loginitem"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/window/spaceform"
)

// Page is the Get started page.
type Page struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Keys     *state.Keys
	Calls    *state.Calls
	Clients  *state.Clients

	Spaces *spaceform.Connector
	Editor *clientedit.Editor
	Levels *access.Editor
	Index  *indexcard.Card
	Login  *loginitem.Item
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, _ string) ui.Object {
	intro := i18n.T("Four steps, about a minute. It starts read-only, and your API key stays in this computer's keychain.")
	return ui.Page(
		ui.Column(2, ui.Title(i18n.T("Let your AI assistant use Backlog")), ui.Note(intro)),
		p.connectStep(s), p.projectsStep(s), p.Login.Offer(s), p.clientStep(s), p.firstCallStep(s))
}

// step keeps its note and action beside the title, so that all steps fit the window.
type step struct {
	number      string
	done        bool
	title, note string
	action      ui.Object
}

func (s step) with(content ...ui.Object) ui.Object {
	const indent = 42
	label := ui.Column(0, ui.Heading(s.title), ui.When(s.note != "", ui.Note(s.note)))
	head := ui.Row(14, ui.Step(s.number, s.done), ui.Grow(label), s.action)
	body := ui.Column(8, content...)
	indented := ui.Row(0, ui.Width(indent, ui.Layers()), ui.Grow(body))
	return ui.Sheet(ui.Pad(10, 17, ui.Column(8, head, ui.When(len(body.Objects) > 0, indented))))
}
