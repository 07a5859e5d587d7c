//go:build !headless

// Package clientedit shows an AI client's state, and edits its config file after saying what will happen.
package clientedit

import (
	"errors"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/space"
)

// Editor makes the rows and the dialogs.
type Editor struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Clients  *state.Clients
	Calls    *state.Calls
	Spaces   *space.Registry
	Log      *activity.Log
}

// View is all that a client's row depends on.
type View struct {
	status clients.Status
	seen   string
}

// Views differs whenever a row would.
func (e *Editor) Views() (views []View) {
	for _, client := range e.Clients.All {
		views = append(views, View{client.Status, e.LastSeen(client)})
	}
	return views
}

// LastSeen says when a client last connected, or is "".
func (e *Editor) LastSeen(client state.Client) string {
	if seen, ok := client.LastSeen(e.Calls.LastSeen); ok {
		return i18n.T("Last seen %s", words.Clock(seen))
	}
	return ""
}

// Row is a client with its state and the next thing to do.
func (e *Editor) Row(client state.Client, withMenu bool) ui.Object {
	badge, note := e.describe(client)
	warning := warningAbout(client.Status)
	about := ui.Column(2,
		ui.Row(8, ui.Strong(client.Name), badge),
		ui.When(note != "", ui.Note(note)),
		ui.When(warning != "", ui.Note(warning).Toned(ui.Warn)))
	return ui.Row(8, ui.Grow(about), e.action(client), ui.When(withMenu || client.Status.State == clients.Unreadable, e.menu(client)))
}

func warningAbout(status clients.Status) string {
	switch {
	case errors.Is(status.Warning, clients.ErrUTF16):
		return i18n.T("Its config file is saved as UTF-16, which it cannot read. Save it as UTF-8.")
	case errors.Is(status.Warning, clients.ErrBOM):
		return i18n.T("Its config file starts with a byte order mark, which it refuses. Save it as UTF-8 without BOM.")
	case errors.Is(status.Warning, clients.ErrNotStrict):
		return i18n.T("Its config file has comments or trailing commas, which it refuses. Take them out.")
	case status.Nulab != nil:
		return i18n.T("It has Nulab's server, with your API key in plain text.")
	}
	return ""
}

func (e *Editor) describe(client state.Client) (badge ui.Object, note string) {
	status, seen := client.Status, e.LastSeen(client)
	switch {
	case status.State == clients.Unreadable:
		note = i18n.T("The file is left alone. Copy the config and paste it in by hand.")
		return ui.Badge(ui.Bad, i18n.T("Config unreadable")), note + "\n" + words.Technical(status.Err)
	case status.State == clients.Moved:
		return ui.Badge(ui.Warn, i18n.T("Needs repair")), words.Stale(status.Reason)
	case status.State == clients.Taken && status.Nulab == nil:
		return ui.Badge(ui.Warn, i18n.T("Name taken")), i18n.T("It has another server named “backlog”.")
	case status.State != clients.Added:
		return ui.When(status.Found, ui.Badge(ui.Neutral, i18n.T("Not added"))), seen
	case status.Disabled:
		return ui.Badge(ui.Warn, i18n.T("Disabled")), i18n.T("Enable “backlog” in the MCP settings of %s.", client.Name)
	case seen == "":
		return ui.Badge(ui.Accent, i18n.T("Added, not seen yet")), words.AfterEdit(client.Client)
	case status.HTTP:
		seen += " (HTTP)"
	}
	return ui.Badge(ui.Good, i18n.T("Connected")), seen
}

func (e *Editor) action(client state.Client) ui.Object {
	status := client.Status
	add := func() { e.add(client, false) }
	switch {
	case status.State == clients.Unreadable:
		return nil
	case status.Nulab != nil && !e.Settings.OnlyDemo:
		return ui.NewButton(i18n.T("Move from Nulab's server…"), func() { e.replaceNulab(client) }).Primary()
	case status.State == clients.Added:
		return ui.NewButton(i18n.T("Remove…"), func() { e.remove(client) })
	case status.State == clients.Moved:
		return ui.NewButton(i18n.T("Repair…"), func() { e.Repair(client.ID) }).Primary()
	case status.State == clients.Taken:
		return ui.NewButton(i18n.T("Replace…"), add)
	case status.Found:
		return ui.NewButton(i18n.T("Add…"), add).Primary()
	}
	return ui.NewButton(i18n.T("Add…"), add)
}

func (e *Editor) menu(client state.Client) ui.Object {
	status := client.Status
	var items []*fyne.MenuItem
	offer := func(offered bool, label string, action func()) {
		if offered {
			items = append(items, fyne.NewMenuItem(label, action))
		}
	}
	editable, hasNulab := status.State != clients.Unreadable, status.Nulab != nil
	offer(true, i18n.T("Copy config"), func() { e.copyConfig(client, false) })
	offer(client.HTTP, i18n.T("Copy config for HTTP"), func() { e.copyConfig(client, true) })
	offer(editable && client.HTTP && !status.HTTP, i18n.T("Add over HTTP…"), func() { e.add(client, true) })
	offer(editable && (status.HTTP || hasNulab && !client.IsAdded()), i18n.T("Add over stdio…"), func() { e.add(client, false) })
	offer(status.State == clients.Moved || client.IsAdded() && hasNulab, i18n.T("Remove…"), func() { e.remove(client) })
	return ui.Menu(i18n.T("More"), items...)
}

func (e *Editor) copyConfig(client state.Client, overHTTP bool) {
	e.Clients.Snippet(client.Client, overHTTP, func(snippet, confirmation string, err error) {
		if err != nil {
			e.Shell.ShowError(i18n.T("Nothing was copied"), err)
			return
		}
		e.Shell.Copy(snippet, confirmation)
	})
}
