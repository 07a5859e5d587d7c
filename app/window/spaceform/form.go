//go:build !headless

// Package spaceform takes a space's address and API key, tests them and stores them.
package spaceform

import (
	"context"
	"net/url"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/space"
)

// Connector makes the form, for a page or as a dialog.
type Connector struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Spaces   *space.Registry
}

// Form is the fields and the button that submits them.
type Form struct {
	Fields  ui.Object
	Connect *ui.Button

	connector      *Connector
	address, key   *ui.Input
	allowHTTP      *ui.Switch
	plain, message ui.Slot
	// resized and connected are for a dialog that holds the form.
	resized   func()
	connected func(space.Account)
}

// NewForm returns the form with an address filled in, which may be "".
func (c *Connector) NewForm(address string) *Form {
	f := &Form{
		connector: c,
		address:   ui.NewInput("acme.backlog.jp", address),
		key:       ui.NewInput(i18n.T("Paste the key here"), ""),
		allowHTTP: ui.NewSwitch(strings.HasPrefix(address, "http://"), func(bool) {}),
		plain:     ui.NewSlot(),
		message:   ui.NewSlot(),
		resized:   func() {},
		connected: func(space.Account) {},
	}
	f.Connect = ui.NewButton(i18n.T("Connect"), f.submit).Primary()
	f.key.Password = true
	f.key.OnSubmitted = func(string) { f.Connect.Tapped(nil) }
	f.key.OnChanged = func(string) { f.say(nil) }
	f.address.OnSubmitted = func(string) { c.Shell.Focus(f.key) }
	f.address.OnChanged = f.addressChanged
	f.addressChanged(address)
	keyRow := ui.Row(8, ui.Grow(f.key), ui.NewButton(i18n.T("Get a key in Backlog"), f.openKeyPage))
	f.Fields = ui.Column(10,
		ui.Field(i18n.T("Your space's address, or the link of any of its pages"), f.address),
		f.plain.Box,
		ui.Field(i18n.T("API key (in Backlog: Personal Settings, API, Submit)"), keyRow),
		f.message.Box)
	return f
}

// Ask opens the form for a new space or, given its address, for a new key.
func (c *Connector) Ask(address string) {
	form := c.NewForm(address)
	var dialog *ui.Dialog
	cancel := ui.NewButton(i18n.T("Cancel"), func() { dialog.Close() })
	dialog = c.Shell.Dialog(580, i18n.T("Connect your Backlog space"), form.Fields, cancel, form.Connect)
	form.resized = dialog.Fit
	form.connected = func(account space.Account) {
		dialog.Close()
		c.Shell.Toast(i18n.T("Hello, %s. You are connected to %s.", account.User, backlog.Host(account.URL)))
	}
	if address == "" {
		c.Shell.Focus(form.address)
	} else {
		c.Shell.Focus(form.key)
	}
}

func (f *Form) addressChanged(typed string) {
	spaceURL, _ := backlog.ParseSpaceURL(typed, true)
	isPlain := strings.HasPrefix(spaceURL, "http://")
	if isPlain != f.plain.Box.Visible() {
		risk := i18n.T("The key then travels unencrypted. Only for a Backlog inside your company's network.")
		f.plain.Set(ui.When(isPlain, ui.Setting(i18n.T("Allow plain HTTP"), risk, f.allowHTTP)))
	}
	f.say(nil)
}

// say shows an error, or for nil takes the last one away.
func (f *Form) say(err error) {
	if err == nil {
		f.message.Set(nil)
	} else {
		f.message.Set(shell.ErrorNotice(ui.Bad, err))
	}
	f.resized()
}

func (f *Form) spaceURL() (string, error) {
	spaceURL, err := backlog.ParseSpaceURL(f.address.Text, true)
	if err != nil {
		return "", words.Error(i18n.T("Enter the space's whole address as the browser shows it, such as acme.backlog.jp or acme.backlog.com."))
	}
	if strings.HasPrefix(spaceURL, "http://") && !f.allowHTTP.On() {
		return "", words.Error(i18n.T("Plain HTTP would send the API key unencrypted. Use https://, or allow it with the switch."))
	}
	return spaceURL, nil
}

func (f *Form) openKeyPage() {
	spaceURL, err := f.spaceURL()
	f.say(err)
	if err != nil {
		f.connector.Shell.Focus(f.address)
		return
	}
	if page, err := url.Parse(backlog.APIKeyPage(spaceURL)); err == nil {
		f.connector.Shell.OpenURL(page)
	}
}

func (f *Form) submit() {
	key := f.key.Text
	spaceURL, err := f.spaceURL()
	if _, keyErr := backlog.ParseAPIKey(key); err == nil && keyErr != nil {
		err = words.Error(i18n.T("Paste the API key. It is one long run of letters and digits."))
	}
	f.say(err)
	if err != nil {
		return
	}
	f.Connect.Disable()
	f.Connect.SetLabel(i18n.T("Testing…"))
	f.resized()
	state.Background(f.connector.Shell.Loop, func(ctx context.Context) (space.Account, error) {
		ctx, cancel := context.WithTimeout(ctx, state.BacklogTimeout)
		defer cancel()
		return f.connector.Spaces.Login(ctx, spaceURL, key, true)
	}, func(account space.Account, err error) {
		f.Connect.Enable()
		f.Connect.SetLabel(i18n.T("Connect"))
		f.say(err)
		if err == nil {
			f.connector.Settings.Reload()
			f.connected(account)
		}
	})
}
