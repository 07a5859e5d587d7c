//go:build !headless

package settingspage

import (
	"context"
	"strconv"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp"
	"backlog-mcp/settings"
)

func (p *Page) network(s *state.Scope) ui.Object {
	port := shell.Live(s, func() int { return p.Settings.Stored().Port }, func(port int) ui.Object {
		return ui.Setting(i18n.T("Port"), mcp.Endpoint(port), p.savedInput(100, "", strconv.Itoa(port), p.savePort))
	})
	proxy := shell.Live(s, func() string { return p.Settings.Stored().Proxy }, func(proxy string) ui.Object {
		return ui.Setting(i18n.T("Proxy"), i18n.T("Leave it empty unless your company's network needs one."),
			p.savedInput(260, "http://proxy.example.com:8080", proxy, p.saveProxy))
	})
	token := ui.Setting(i18n.T("Token"), i18n.T("The password that HTTP clients must send. It is kept in the keychain."),
		ui.NewButton(i18n.T("Copy"), p.copyToken).WithIcon(theme.ContentCopyIcon()),
		ui.NewButton(i18n.T("Renew…"), p.renewToken))
	purpose := i18n.T("Only for clients that you add over HTTP, and only on this computer. Most people never need it.")
	return ui.Column(10,
		ui.Heading(i18n.T("Reaching Backlog")), ui.Table(proxy), ui.Gap(),
		ui.Column(2, ui.Heading(i18n.T("HTTP for AI clients")), ui.Note(purpose)), ui.Table(port, token))
}

// savedInput is a text box with a Save button. save returns why the text is refused.
func (p *Page) savedInput(width float32, placeholder, saved string, save func(string) error) ui.Object {
	input := ui.NewInput(placeholder, saved)
	button := ui.NewButton(i18n.T("Save"), func() {
		if err := save(text.Tidy(input.Text)); err != nil {
			p.Shell.ShowError(i18n.T("The setting was not saved"), err)
		}
	})
	button.Disable()
	input.OnChanged = func(typed string) { button.SetEnabled(text.Tidy(typed) != saved) }
	input.OnSubmitted = func(string) { button.Tapped(nil) }
	return ui.Row(8, ui.Width(width, input), button)
}

func (p *Page) savePort(typed string) error {
	port, err := strconv.Atoi(typed)
	if err != nil || port < 1024 || port > 65535 {
		return words.Error(i18n.T("A port is a number from 1024 to 65535."))
	}
	p.Settings.Change(func(s *settings.Settings) { s.Port = port })
	return nil
}

func (p *Page) saveProxy(typed string) error {
	if _, err := backlog.ParseProxy(typed); err != nil {
		return words.Error(i18n.T("Write the proxy as http://proxy.example.com:8080."))
	}
	save := func(ctx context.Context) error { return p.Host.Spaces.SetProxy(ctx, typed) }
	p.Shell.Attempt(i18n.T("The setting was not saved"), save, func() {
		p.Settings.Reload()
		p.Shell.Toast(i18n.T("Saved."))
	})
	return nil
}

func (p *Page) copyToken() {
	state.Background(p.Shell.Loop, p.Host.Store.Token, func(token string, err error) {
		if err != nil {
			p.Shell.ShowError(i18n.T("Nothing was copied"), err)
			return
		}
		p.Shell.Copy(token, i18n.T("Copied."))
	})
}

func (p *Page) renewToken() {
	consequence := i18n.T("Clients that connect over HTTP stop working until you repair them under Clients.")
	p.Shell.ConfirmLoss(i18n.T("Renew the token?"), consequence, i18n.T("Renew"), func() {
		p.Shell.Attempt(i18n.T("The token was not renewed"), func(ctx context.Context) error {
			_, err := p.Host.Store.NewToken(ctx)
			return err
		}, func() { p.Shell.Toast(i18n.T("The token was renewed.")) })
	})
}
