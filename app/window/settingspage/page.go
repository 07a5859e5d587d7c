//go:build !headless

// Package settingspage is the Settings page: spaces and access, general, network and diagnosis.
package settingspage

import (
	"cmp"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/access"
	"backlog-mcp/app/window/indexcard"
	"backlog-mcp/app/window/loginitem"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/window/spaceform"
	"backlog-mcp/mcp/host"
)

// Page is the Settings page.
type Page struct {
	Shell       *shell.Shell
	Settings    *state.Settings
	Preferences *state.Preferences
	Keys        *state.Keys
	Host        *host.Host

	Spaces *spaceform.Connector
	Levels *access.Editor
	Index  *indexcard.Card
	Login  *loginitem.Item

	tab     string
	checkup *checkup
}

// Build implements shell.Page.
func (p *Page) Build(s *state.Scope, tab string) ui.Object {
	p.tab = cmp.Or(tab, p.tab)
	return p.Shell.Tabbed(s, i18n.T("Settings"), &p.tab,
		shell.Tab{Item: place.Spaces.Item, Label: i18n.T("Spaces and access"), Build: p.spaces},
		shell.Tab{Item: place.General.Item, Label: i18n.T("General"), Build: p.general},
		shell.Tab{Item: place.Network.Item, Label: i18n.T("Network"), Build: p.network},
		shell.Tab{Item: place.Diagnosis.Item, Label: i18n.T("Diagnosis"), Build: p.diagnosis})
}
