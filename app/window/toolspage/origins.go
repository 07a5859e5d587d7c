//go:build !headless

package toolspage

import (
	"context"
	"errors"
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/script/web"
)

// originsRow shows the other servers that a package may reach, and those that it has tried to.
func (p *Page) originsRow(installed script.Package) ui.Object {
	network := installed.Network
	note := i18n.T("It can send requests only to the servers listed here.")
	if len(network.Allowed) == 0 {
		note = i18n.T("It can reach nothing but Backlog.")
	}
	add := ui.NewButton(i18n.T("Allow a server…"), func() { p.askForOrigin(installed) }).Quiet()
	rows := []ui.Object{ui.Setting(i18n.T("Other servers"), note, add)}
	for _, origin := range network.Allowed {
		remove := ui.NewButton(i18n.T("Remove"), func() { p.deny(installed, origin) }).Quiet()
		rows = append(rows, ui.Row(10, ui.ToneIcon(ui.Good), ui.Grow(ui.Body(string(origin))), remove))
	}
	offer := func(origin web.Origin, message string) {
		rows = append(rows, ui.Notice(ui.Warn, "", message,
			ui.NewButton(i18n.T("Allow…"), func() { p.askToAllow(installed, origin) }),
			ui.NewButton(i18n.T("Dismiss"), func() { p.deny(installed, origin) })))
	}
	for _, origin := range network.Unconfirmed {
		offer(origin, i18n.T("The former version could reach %s. This one cannot until you allow it.", origin))
	}
	for _, origin := range network.Refused {
		if !slices.Contains(network.Unconfirmed, origin) {
			offer(origin, i18n.T("It tried to reach %s, and was refused.", origin))
		}
	}
	return ui.Column(6, rows...)
}

func (p *Page) deny(installed script.Package, origin web.Origin) {
	p.save(func(context.Context) error { return p.library.Deny(installed.Name, origin) })
}

func (p *Page) save(work func(context.Context) error) {
	p.shell.Attempt(i18n.T("The setting was not saved"), work, p.scanPackages)
}

func (p *Page) askForOrigin(installed script.Package) {
	input := ui.NewInput("https://hooks.slack.com", "")
	var origin web.Origin
	fields := ui.Field(i18n.T("The server's address"), input)
	p.shell.Form(i18n.T("Allow a server"), fields, i18n.T("Next"), func() func(context.Context) error {
		typed := input.Text
		return func(context.Context) (err error) {
			origin, err = p.checkOrigin(typed)
			return err
		}
	}, func() { p.askToAllow(installed, origin) })
}

// checkOrigin runs off the UI thread.
func (p *Page) checkOrigin(typed string) (web.Origin, error) {
	origin, err := p.library.CheckOrigin(typed)
	switch {
	case errors.Is(err, script.ErrSpaceHost):
		return "", words.Error(i18n.T("That is your Backlog space. Custom tools reach it only within your access levels."))
	case err != nil:
		return "", words.Error(i18n.T("Enter an address such as https://hooks.slack.com."))
	}
	return origin, nil
}

func (p *Page) askToAllow(installed script.Package, origin web.Origin) {
	var secrets []string
	for _, secret := range installed.Secrets {
		if slices.Contains(installed.SecretsFor(origin), secret.Key) {
			secrets = append(secrets, secret.Title)
		}
	}
	risk := i18n.T("“%s” can then send anything that it can read in Backlog to %s: issues, comments, pages and files.", installed.Title, origin)
	body := ui.Column(8,
		ui.Body(risk),
		ui.Strong(i18n.T("Allow this only if you trust both.")),
		ui.When(!origin.IsEncrypted(), ui.Notice(ui.Warn, "", i18n.T("What is sent there is not encrypted."))),
		ui.When(origin.IsLocal(), ui.Notice(ui.Warn, "", i18n.T("That server is on this computer or its private network."))),
		ui.When(len(secrets) > 0, ui.Note(i18n.T("These secrets go there: %s", words.List(secrets)))))
	p.shell.Ask(shell.Narrow, i18n.T("Allow this server?"), body, i18n.T("Allow"), (*ui.Button).Primary, func() {
		p.save(func(context.Context) error {
			if _, err := p.checkOrigin(string(origin)); err != nil { // one taken from a secret has not been checked
				return err
			}
			return p.library.Allow(installed.Name, origin)
		})
	})
}
