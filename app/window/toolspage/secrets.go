//go:build !headless

package toolspage

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/script/web"
)

// secretRow says whether a secret is set and where it goes. Its value is never shown.
func (p *Page) secretRow(installed script.Package, secret script.Secret) ui.Object {
	badge, label := ui.Badge(ui.Neutral, i18n.T("Not set")), i18n.T("Enter…")
	switch {
	case secret.FromVariable:
		badge = ui.Badge(ui.Accent, i18n.T("From the environment"))
	case secret.IsSet:
		badge, label = ui.Badge(ui.Good, i18n.T("In the keychain")), i18n.T("Replace…")
	case secret.Required:
		badge = ui.Badge(ui.Warn, i18n.T("Not set"))
	}
	destination := i18n.T("It is sent nowhere until a server is allowed for it.")
	if secret.Origin != "" {
		destination = i18n.T("It is sent only to %s.", secret.Origin)
	}
	remove := ui.NewButton(i18n.T("Remove"), func() {
		p.shell.ConfirmLoss(i18n.T("Remove %s?", secret.Title), i18n.T("It is deleted from the keychain."), i18n.T("Remove"), func() {
			p.save(func(ctx context.Context) error { return p.library.SetSecret(ctx, installed.Name, secret.Key, "") })
		})
	})
	return ui.Setting(secret.Title, destination,
		badge,
		p.destinationMenu(installed, secret),
		ui.When(!secret.FromVariable, ui.NewButton(label, func() { p.askForSecret(installed, secret) })),
		ui.When(secret.IsSet && !secret.FromVariable, remove.Quiet()))
}

// destinationMenu shows only where there is a choice.
func (p *Page) destinationMenu(installed script.Package, secret script.Secret) ui.Object {
	var items []*fyne.MenuItem
	for _, origin := range installed.Network.Allowed {
		if origin != secret.Origin {
			items = append(items, fyne.NewMenuItem(string(origin), func() {
				p.save(func(context.Context) error { return p.library.ChooseSecretOrigin(installed.Name, secret.Key, origin) })
			}))
		}
	}
	return ui.When(len(items) > 0, ui.Menu(i18n.T("Send to"), items...))
}

func (p *Page) askForSecret(installed script.Package, secret script.Secret) {
	input := ui.NewInput("", "")
	input.Password = true
	fields := ui.Column(8,
		ui.When(secret.Description != "", ui.Body(secret.Description)),
		input,
		ui.Note(i18n.T("It is kept in the keychain. Neither the script nor an AI client can read it.")))
	p.shell.Form(secret.Title, fields, i18n.T("Save"), func() func(context.Context) error {
		value := input.Text
		return func(ctx context.Context) error {
			if strings.TrimSpace(value) == "" {
				return words.Error(i18n.T("Paste the secret first."))
			}
			return p.library.SetSecret(ctx, installed.Name, secret.Key, value)
		}
	}, func() {
		p.scanPackages()
		p.offerOriginOf(installed.Name, input.Text)
	})
}

// offerOriginOf asks about the server of a secret that is an address, such as a webhook's, which is useless without it.
func (p *Page) offerOriginOf(name, secret string) {
	origin, isAddress := web.OriginOfAddress(strings.TrimSpace(secret))
	if !isAddress {
		return
	}
	state.Background(p.shell.Loop, func(context.Context) (script.Package, error) {
		return p.library.Package(name)
	}, func(installed script.Package, err error) {
		if err == nil && !slices.Contains(installed.Network.Allowed, origin) {
			p.askToAllow(installed, origin)
		}
	})
}
