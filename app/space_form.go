//go:build !headless

package app

import (
	"context"
	"net/url"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/space"
)

// spaceForm takes a space's address and API key, tests them and stores them.
type spaceForm struct {
	app          *app
	fields       ui.Object
	connect      *ui.Button
	address, key *ui.Input
	allowHTTP    *ui.Switch
	message      ui.Slot
	// resized and connected are for a dialog that holds the form.
	resized, connected func()
}

func (a *app) newSpaceForm(address string) *spaceForm {
	f := &spaceForm{app: a, message: ui.NewSlot(), resized: func() {}, connected: func() {},
		address: ui.NewInput("acme.backlog.jp", address), key: ui.NewInput(i18n.T("Paste the key here"), "")}
	f.connect = ui.NewButton(i18n.T("Connect"), f.submit).Primary()
	f.key.Password = true
	f.key.OnSubmitted = func(string) { f.connect.Tapped(nil) }
	f.address.OnSubmitted = func(string) { a.window.focus(f.key) }

	f.allowHTTP = ui.NewSwitch(strings.HasPrefix(address, "http://"), func(bool) {})
	plain := ui.NewSlot()
	f.key.OnChanged = func(string) { f.say(nil) }
	f.address.OnChanged = func(text string) {
		f.say(nil)
		spaceURL, _ := backlog.ParseSpaceURL(text, true)
		if isPlain := strings.HasPrefix(spaceURL, "http://"); isPlain != plain.Box.Visible() {
			plain.Set(ui.When(isPlain, ui.Setting(i18n.T("Allow plain HTTP"),
				i18n.T("The key then travels unencrypted. Only for a Backlog inside your company's network."), f.allowHTTP)))
			f.resized()
		}
	}
	f.address.OnChanged(address)
	f.fields = ui.Column(10,
		ui.Field(i18n.T("Your space's address, or the link of any of its pages"), f.address), plain.Box,
		ui.Field(i18n.T("API key (in Backlog: Personal Settings, API, Submit)"),
			ui.Row(8, ui.Grow(f.key), ui.NewButton(i18n.T("Get a key in Backlog"), f.openKeyPage))),
		f.message.Box)
	return f
}

func (f *spaceForm) say(err error) {
	if err == nil {
		f.message.Set(nil)
	} else {
		f.message.Set(errorNotice(err))
	}
	f.resized()
}

func (f *spaceForm) spaceURL() (string, error) {
	spaceURL, err := backlog.ParseSpaceURL(f.address.Text, true)
	if err != nil {
		return "", worded(i18n.T("Enter the space's whole address as the browser shows it, such as acme.backlog.jp or acme.backlog.com."))
	}
	if strings.HasPrefix(spaceURL, "http://") && !f.allowHTTP.On() {
		return "", worded(i18n.T("Plain HTTP would send the API key unencrypted. Use https://, or allow it with the switch."))
	}
	return spaceURL, nil
}

func (f *spaceForm) openKeyPage() {
	spaceURL, err := f.spaceURL()
	if f.say(err); err != nil {
		f.app.window.focus(f.address)
	} else if page, err := url.Parse(backlog.APIKeyPage(spaceURL)); err == nil {
		f.app.openURL(page)
	}
}

func (f *spaceForm) submit() {
	spaceURL, err := f.spaceURL()
	if _, keyErr := backlog.ParseAPIKey(f.key.Text); err == nil && keyErr != nil {
		err = worded(i18n.T("Paste the API key. It is one long run of letters and digits."))
	}
	if f.say(err); err != nil {
		return
	}
	key := f.key.Text
	f.connect.Disable()
	f.connect.SetLabel(i18n.T("Testing…"))
	f.resized()
	background(f.app, func(ctx context.Context) (space.Account, error) {
		ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
		defer cancel()
		return f.app.host.Spaces.Login(ctx, spaceURL, key, true)
	}, func(account space.Account, err error) {
		f.connect.Enable()
		f.connect.SetLabel(i18n.T("Connect"))
		if f.say(err); err == nil {
			f.app.reload()
			f.connected()
			if f.app.window.current != setupPage {
				f.app.window.toast(i18n.T("Hello, %s. You are connected to %s.", account.User, backlog.Host(account.URL)))
			}
		}
	})
}

// askForSpace opens the form for a new space or, given its address, for a new key.
func (a *app) askForSpace(address string) {
	form := a.newSpaceForm(address)
	var dialog *ui.Dialog
	dialog = a.dialog(580, i18n.T("Connect your Backlog space"), form.fields, ui.NewButton(i18n.T("Cancel"), func() { dialog.Close() }), form.connect)
	form.resized, form.connected = dialog.Fit, dialog.Close
	if address == "" {
		a.window.focus(form.address)
	} else {
		a.window.focus(form.key)
	}
}
