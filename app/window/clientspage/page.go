//go:build !headless

// Package clientspage lists the AI clients, those on this computer first.
package clientspage

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/clientedit"
	"backlog-mcp/app/window/loginitem"
	"backlog-mcp/app/window/shell"
)

// Page is the Clients page.
type Page struct {
	Clients *state.Clients
	Editor  *clientedit.Editor
	Login   *loginitem.Item
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, _ string) ui.Object {
	p.Clients.Scan()
	purpose := i18n.T("Add puts one entry into the client's config file, and shows you the change first. Your API key is never written there.")
	return ui.Page(
		ui.Column(2, ui.Title(i18n.T("Clients")), ui.Note(purpose)),
		p.Login.Offer(s),
		shell.Live(s, p.Editor.Views, func([]clientedit.View) ui.Object { return p.lists() }))
}

func (p *Page) lists() ui.Object {
	if p.Clients.All == nil {
		return nil
	}
	var found, others []ui.Object
	for _, client := range p.Clients.All {
		if client.Status.Found || p.Editor.LastSeen(client) != "" {
			found = append(found, p.Editor.Row(client, true))
		} else {
			others = append(others, p.Editor.Row(client, true))
		}
	}
	if len(found) == 0 {
		found = append(found, ui.Note(i18n.T("None was found. Once you install one of those below, it shows here.")))
	}
	return ui.Column(10,
		ui.Heading(i18n.T("On this computer")), ui.Table(found...),
		ui.When(len(others) > 0, ui.Column(10, ui.Gap(), ui.Heading(i18n.T("Other clients")), ui.Table(others...))))
}
