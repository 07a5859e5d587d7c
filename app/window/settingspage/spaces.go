//go:build !headless

package settingspage

import (
	"cmp"
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

func (p *Page) spaces(s *state.Scope) ui.Object {
	return shell.Nested(s, func() (urls []string) {
		for _, served := range p.Settings.Spaces {
			urls = append(urls, served.URL)
		}
		return urls
	}, func(_ []string, inner *state.Scope) ui.Object {
		spaces := p.Settings.Spaces
		add := ui.NewButton(i18n.T("Add a space…"), func() { p.Spaces.Ask("") }).WithIcon(theme.ContentAddIcon())
		if len(spaces) == 0 {
			advice := i18n.T("Connect your Backlog space so that AI clients can use it.")
			return ui.Sheet(ui.Empty(theme.StorageIcon(), i18n.T("No space yet"), advice, add.Primary()))
		}
		var cards []ui.Object
		for _, served := range spaces {
			cards = append(cards, p.spaceCard(inner, served))
		}
		canAdd := !p.Settings.OnlyDemo && !spaces[0].FromEnv
		return ui.Column(14, append(cards, ui.When(canAdd, ui.Row(0, add)))...)
	})
}

func (p *Page) spaceCard(s *state.Scope, served space.Served) ui.Object {
	head := shell.Live(s, func() space.Account { return p.Keys.Account(served) }, func(account space.Account) ui.Object {
		return p.spaceHead(served, account)
	})
	if !p.Levels.CanEdit(served) {
		fixed := i18n.T("This space and its access come from environment variables, so they cannot be changed here.")
		return ui.Card(head, ui.Notice(ui.Accent, words.Level(served.Access.Level), fixed), ui.Rule(), p.Index.Build(s, served))
	}
	overridden := shell.Live(s, func() bool {
		active, _ := p.Settings.Space(served.URL)
		lowered := active.Access.Highest() != p.Levels.Of(served).Highest() && !p.Settings.Stored().ReadOnly
		return lowered || len(active.OnlyProjects) > 0
	}, func(overridden bool) ui.Object {
		return ui.When(overridden, ui.Notice(ui.Warn, "", i18n.T("Environment variables of this app override part of what is set here.")))
	})
	return ui.Card(head, ui.Rule(),
		p.Levels.SpaceLevel(s, served), overridden, p.Login.Offer(s), ui.Rule(),
		p.Index.Build(s, served), ui.Rule(),
		p.Levels.ProjectList(s, served))
}

func (p *Page) spaceHead(served space.Served, account space.Account) ui.Object {
	head := func(title, about string, action ui.Object) ui.Object {
		return ui.Row(8, ui.Grow(ui.Column(0, ui.Heading(title).OneLine(), ui.Note(about).OneLine())), action)
	}
	if served.Demo {
		leave := ui.NewButton(i18n.T("Leave the demo"), func() {
			p.Settings.Change(func(s *settings.Settings) { s.UseDemo = false })
		})
		return head(i18n.T("Demo space"), i18n.T("Sample projects, with no account and no network."), ui.When(!p.Settings.OnlyDemo, leave))
	}
	host := words.Space(served)
	about := host
	if account.User != "" {
		about = i18n.T("%s, as %s", host, account.User)
	}
	actions := ui.Menu(i18n.T("Manage"),
		fyne.NewMenuItem(i18n.T("Enter a new API key…"), func() { p.Spaces.Ask(served.URL) }),
		fyne.NewMenuItem(i18n.T("Disconnect…"), func() { p.disconnect(served) }))
	return head(cmp.Or(account.Space, host), about, ui.When(!served.FromEnv, actions))
}

func (p *Page) disconnect(served space.Served) {
	consequence := i18n.T("Its API key and access levels are deleted from this computer. Nothing changes in Backlog.")
	p.Shell.ConfirmLoss(i18n.T("Disconnect %s?", words.Space(served)), consequence, i18n.T("Disconnect"), func() {
		logout := func(ctx context.Context) error { return p.Host.Spaces.Logout(ctx, served.URL) }
		p.Shell.Attempt(i18n.T("The space is still connected"), logout, p.Settings.Reload)
	})
}
