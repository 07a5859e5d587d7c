//go:build !headless

// Package loginitem is "Start at login": its switch, and the offer of it when something needs the app.
package loginitem

import (
	"context"
	"slices"

	"backlog-mcp/app/autostart"
	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/settings"
)

// Item is the app's entry among the programs that start at login.
type Item struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Clients  *state.Clients

	known, enabled bool
	// reads counts the looks at the entry, so that a switch whose change failed moves back.
	reads int
}

// Switch turns it on and off.
func (i *Item) Switch(s *state.Scope) ui.Object {
	i.read(nil)
	toggle := ui.NewSwitch(false, i.set)
	state.OnChange(s, func() int { return i.reads }, func(int) { toggle.Set(i.enabled) })
	return toggle
}

// Offer shows while something needs the app and it does not start by itself.
func (i *Item) Offer(s *state.Scope) ui.Object {
	i.read(nil)
	return shell.Live(s, i.need, func(need string) ui.Object {
		accept := ui.NewButton(i18n.T("Start at login"), func() { i.set(true) })
		return ui.When(need != "", ui.Notice(ui.Accent, "", need, accept))
	})
}

func (i *Item) need() string {
	overHTTP := func(client state.Client) bool { return client.IsAdded() && client.Status.HTTP }
	switch {
	case !i.known || i.enabled || i.Settings.ServesDemo():
		return ""
	case slices.ContainsFunc(i.Clients.All, overHTTP):
		return i18n.T("A client connects over HTTP, which works only while this app is running.")
	case i.Settings.HighestLevel() >= settings.Ask:
		return i18n.T("This app has to be running to ask you about a change.")
	case i.Settings.HasIndex():
		return i18n.T("While this app is running, the search index fills and stays current between your chats.")
	}
	return ""
}

func (i *Item) set(on bool) {
	i.read(func() error {
		executable, err := clients.Executable()
		if err != nil {
			return err
		}
		return autostart.Set(on, executable)
	})
}

// read looks at the entry, after making a change if one is given.
func (i *Item) read(change func() error) {
	state.InOrder(i.Shell.Loop, func(context.Context) (enabled bool, err error) {
		if change != nil {
			err = change()
		}
		return autostart.Enabled(), err
	}, func(enabled bool, err error) {
		i.known, i.enabled = true, enabled
		i.reads++
		if err != nil {
			i.Shell.ShowError(i18n.T("The setting was not saved"), err)
		}
	})
}
