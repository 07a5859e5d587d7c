//go:build !headless

package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/review"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/access"
	"backlog-mcp/app/window/activitypage"
	"backlog-mcp/app/window/clientedit"
	"backlog-mcp/app/window/clientspage"
	"backlog-mcp/app/window/indexcard"
	"backlog-mcp/app/window/loginitem"
	"backlog-mcp/app/window/reviewpage"
	"backlog-mcp/app/window/settingspage"
	"backlog-mcp/app/window/setuppage"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/window/spaceform"
	"backlog-mcp/app/window/toolspage"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/host"
)

// pageEntry is a page with its link in the sidebar.
type pageEntry struct {
	id place.Page
	// key is the digit that opens it with Ctrl, or 0.
	key   int
	label func() string
	icon  func() fyne.Resource
	page  shell.Page
}

// parts is the pages, and what the frame itself uses of them.
type parts struct {
	pages     []pageEntry
	tools     *toolspage.Page
	spaces    *spaceform.Connector
	editor    *clientedit.Editor
	approvals *review.Dialog
}

// newParts gives each page the parts of the state that it needs, and no more.
func newParts(sh *shell.Shell, st *state.State, host *host.Host) parts {
	spaces := &spaceform.Connector{Shell: sh, Settings: st.Settings, Spaces: host.Spaces}
	editor := &clientedit.Editor{Shell: sh, Settings: st.Settings, Clients: st.Clients, Calls: st.Calls, Spaces: host.Spaces, Log: host.Log}
	levels := &access.Editor{Shell: sh, Settings: st.Settings, Projects: st.Projects}
	indexes := &indexcard.Card{Shell: sh, Settings: st.Settings, Projects: st.Projects, Indexes: st.Indexes}
	login := &loginitem.Item{Shell: sh, Settings: st.Settings, Clients: st.Clients}

	setup := &setuppage.Page{
		Shell: sh, Settings: st.Settings, Keys: st.Keys, Calls: st.Calls, Clients: st.Clients,
		Spaces: spaces, Editor: editor, Levels: levels, Index: indexes, Login: login,
	}
	activity := &activitypage.Page{
		Shell: sh, Calls: st.Calls, Log: host.Log, Proposals: host.Proposals, Commits: host.Commits, Pipeline: host.Pipeline,
	}
	desk := &review.Desk{Shell: sh, Settings: st.Settings, Proposals: st.Proposals}
	reviews := &reviewpage.Page{Desk: desk}
	clients := &clientspage.Page{Clients: st.Clients, Editor: editor, Login: login}
	tools := toolspage.New(sh, st.Settings, st.Calls, editor, host)
	settings := &settingspage.Page{
		Shell: sh, Settings: st.Settings, Preferences: st.Preferences, Keys: st.Keys, Host: host,
		Spaces: spaces, Levels: levels, Index: indexes, Login: login,
	}
	return parts{
		tools: tools, spaces: spaces, editor: editor, approvals: &review.Dialog{Desk: desk},
		pages: []pageEntry{
			{place.Setup, 0, func() string { return i18n.T("Get started") }, theme.HomeIcon, setup},
			{place.Activity, 1, func() string { return i18n.T("Activity") }, theme.HistoryIcon, activity},
			{place.Review, 5, reviews.Label, theme.ConfirmIcon, reviews},
			{place.Clients, 2, func() string { return i18n.T("Clients") }, theme.ComputerIcon, clients},
			{place.Tools, 3, func() string { return i18n.T("Tools") }, theme.GridIcon, tools},
			{place.Settings, 4, func() string { return i18n.T("Settings") }, theme.SettingsIcon, settings},
		},
	}
}

func (w *window) sidebar(s *state.Scope) ui.Object {
	type link struct {
		id      place.Page
		label   string
		icon    fyne.Resource
		current bool
	}
	links := shell.Live(s, func() (links []link) {
		for _, entry := range w.pages {
			if entry.id != place.Setup || w.offerSetup {
				links = append(links, link{entry.id, entry.label(), entry.icon(), entry.id == w.current})
			}
		}
		return links
	}, func(links []link) ui.Object {
		var buttons []ui.Object
		for _, link := range links {
			buttons = append(buttons, ui.NavButton(link.label, link.icon, link.current, func() { w.Open(link.id.Top()) }))
		}
		return ui.Column(4, buttons...)
	})
	brand := ui.Row(8, ui.Picture(appIcon(), 32), ui.Heading(words.AppName))
	about := ui.Pad(0, 6, ui.Column(0, ui.Note(w.version).OneLine(), ui.Note(i18n.T("Not a Nulab product"))))
	return ui.Width(190, ui.Backed(ui.ColorSidebar, ui.Pad(16, 12, ui.Column(20, ui.Pad(2, 4, brand), links, ui.Spacer(), about))))
}
