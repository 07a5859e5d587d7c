//go:build !headless

package toolspage

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/script"
	"backlog-mcp/settings"
)

// scanPackages loads the custom tools. That runs scripts, so it is only for a user who is looking at them.
func (p *Page) scanPackages() {
	p.scans++
	scan := p.scans
	state.Background(p.shell.Loop, func(context.Context) ([]script.Package, error) {
		return p.library.Packages(), nil
	}, func(found []script.Package, _ error) {
		if scan == p.scans {
			p.packages, p.loaded = found, scan
		}
	})
}

func (p *Page) customTools(s *state.Scope) ui.Object {
	type causes struct {
		readings int
		refusal  string
	}
	state.OnChange(s, func() causes { return causes{p.settings.Readings, p.lastRefusedRequest()} }, func(causes) { p.scanPackages() })
	sources := append([]*fyne.MenuItem{
		fyne.NewMenuItem(i18n.T("From a folder…"), func() { p.shell.PickFolder(p.addPackage) }),
		fyne.NewMenuItem(i18n.T("From a zip file…"), func() { p.shell.PickFile(i18n.T("Choose a zip file"), ".zip", p.addPackage) }),
		fyne.NewMenuItemSeparator(),
	}, p.exampleItems()...)
	actions := ui.Row(8,
		ui.NewButton(i18n.T("New…"), p.askForNewPackage).WithIcon(theme.ContentAddIcon()).Primary(),
		ui.Menu(i18n.T("Add a package"), sources...),
		ui.Spacer(),
		ui.NewButton(i18n.T("Open folder"), func() { p.shell.OpenFolder(p.library.Dir()) }).Quiet())
	intro := i18n.T("Your team's own tools, written in JavaScript. They follow the same access levels, and an edit takes effect when you save it.")
	return ui.Column(12, ui.Note(intro), actions, shell.Nested(s, func() int { return p.loaded }, p.packageCards))
}

// lastRefusedRequest is the id of the newest call that tried a server that is not allowed, or "".
func (p *Page) lastRefusedRequest() string {
	const lookBack = 20
	for _, call := range p.calls.Newest(lookBack) {
		if call.Facts().Reason == "origin" {
			return call.ID
		}
	}
	return ""
}

func (p *Page) packageCards(loaded int, s *state.Scope) ui.Object {
	switch {
	case loaded == 0:
		return ui.Note(i18n.T("Loading…"))
	case len(p.packages) == 0:
		advice := i18n.T("Drop a package's folder or zip file on this window, or start a new one from a template.")
		examples := ui.Menu(i18n.T("Add an example"), p.exampleItems()...)
		return ui.Sheet(ui.Empty(theme.FolderOpenIcon(), i18n.T("No custom tools yet"), advice, examples))
	}
	var cards []ui.Object
	for _, installed := range p.packages {
		cards = append(cards, p.packageCard(s, installed))
	}
	return ui.Column(14, cards...)
}

func (p *Page) packageCard(s *state.Scope, installed script.Package) ui.Object {
	name := installed.Name
	head := ui.Row(14,
		p.enabledSwitch(s, func(s *settings.Settings) *[]string { return &s.DisabledPackages }, name),
		ui.Grow(ui.Column(0, ui.Heading(installed.Title).OneLine(), ui.Note(strings.TrimSpace(name+"  "+installed.Version)).OneLine())),
		ui.When(len(installed.Settings) > 0, ui.NewButton(i18n.T("Settings…"), func() { p.editValues(installed) })),
		ui.Menu(i18n.T("Manage"),
			fyne.NewMenuItem(i18n.T("Open folder"), func() { p.shell.OpenFolder(installed.Dir) }),
			fyne.NewMenuItem(i18n.T("Remove…"), func() { p.removePackage(name) })))
	problems := ui.Notice(ui.Bad, i18n.T("Not everything could be loaded"), strings.Join(installed.Problems, "\n"))
	rules := i18n.T("It has workflow rules (%s). They do not run here; only its tools do.", words.List(installed.Rules))
	rows := []ui.Object{ui.Column(8,
		head,
		ui.When(installed.Description != "", ui.Note(installed.Description)),
		ui.When(len(installed.Problems) > 0, problems),
		ui.When(len(installed.Rules) > 0, ui.Notice(ui.Neutral, "", rules)),
		ui.When(len(installed.Warnings) > 0, ui.Disclosure(i18n.T("Warnings for its author"), ui.Note(strings.Join(installed.Warnings, "\n")))))}
	for _, info := range installed.Tools {
		rows = append(rows, p.toolRow(s, info.Tool))
	}
	for _, secret := range installed.Secrets {
		rows = append(rows, p.secretRow(installed, secret))
	}
	return ui.Table(append(rows, p.originsRow(installed), p.holdersRow(s, installed))...)
}

func (p *Page) holdersRow(s *state.Scope, installed script.Package) ui.Object {
	return shell.Live(s, func() []string { return p.editor.Holders(installed.Name) }, func(holders []string) ui.Object {
		choose := func() { p.editor.OfferPackage(installed.Name, installed.Title, nil) }
		if len(holders) == 0 {
			offer := ui.NewButton(i18n.T("Offer it…"), choose).Primary()
			return ui.Setting(i18n.T("AI clients"), i18n.T("No client is offered these tools yet."), offer)
		}
		return ui.Setting(i18n.T("AI clients"), words.List(holders), ui.NewButton(i18n.T("Change…"), choose))
	})
}
