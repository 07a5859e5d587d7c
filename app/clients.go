//go:build !headless

package app

import (
	"context"
	"errors"
	"slices"
	"sync"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/settings"
)

// clientInfo is an AI client with what its config file held at the last look.
type clientInfo struct {
	clients.Client
	status clients.Status
}

// clientView is all that a client's row depends on.
type clientView struct {
	status clients.Status
	seen   string
}

func (a *app) clientViews() (views []clientView) {
	for _, client := range a.clients {
		views = append(views, clientView{client.status, a.seenText(client)})
	}
	return views
}

func (a *app) seenText(client clientInfo) string {
	if seen, ok := client.LastSeen(a.lastSeen); ok {
		return i18n.T("Last seen %s", clock(seen))
	}
	return ""
}

// entry says how a client should reach this program. It runs off the UI thread.
func (a *app) entry(ctx context.Context, current settings.Settings, overHTTP bool) (clients.Entry, error) {
	entry, err := clients.LocalEntry(a.host.Store.Home(), current)
	entry.Demo, entry.HTTP = a.options.Demo, overHTTP
	if err == nil && overHTTP {
		entry.Token, err = a.host.Store.Token(ctx)
	}
	return entry, err
}

func (a *app) scanClients() {
	current := a.state.Settings
	a.scans++
	scan := a.scans
	background(a, func(ctx context.Context) (found []clientInfo, _ error) {
		entry, _ := a.entry(ctx, current, false) // Add and Copy report a program without a lasting path
		token := sync.OnceValues(func() (string, error) { return a.host.Store.Token(ctx) })
		for _, client := range clients.All() {
			status, _ := client.InspectWithToken(entry, token)
			found = append(found, clientInfo{client, status})
		}
		return found, nil
	}, func(found []clientInfo, _ error) {
		if scan == a.scans {
			a.clients = found
		}
	})
}

func (a *app) clientsPage(s *scope) ui.Object {
	a.scanClients()
	lists := live(s, a.clientViews, func([]clientView) ui.Object {
		var found, others []ui.Object
		for _, client := range a.clients {
			if client.status.Found || a.seenText(client) != "" {
				found = append(found, a.clientRow(client, true))
			} else {
				others = append(others, a.clientRow(client, true))
			}
		}
		if len(found) == 0 && a.clients != nil {
			found = append(found, ui.Note(i18n.T("None was found. Once you install one of those below, it shows here.")))
		}
		return ui.Column(10, ui.When(len(found) > 0, ui.Column(10, ui.Heading(i18n.T("On this computer")), ui.Table(found...))),
			ui.When(len(others) > 0, ui.Column(10, ui.Gap(), ui.Heading(i18n.T("Other clients")), ui.Table(others...))))
	})
	return ui.Page(pageTitle(i18n.T("Clients"),
		i18n.T("Add puts one entry into the client's config file, and shows you the change first. Your API key is never written there.")), lists)
}

func pageTitle(title, purpose string) ui.Object {
	return ui.Column(2, ui.Title(title), ui.Note(purpose))
}

func (a *app) clientRow(client clientInfo, withMenu bool) ui.Object {
	badge, note := a.clientState(client)
	status := client.status
	var warning string
	switch {
	case errors.Is(status.Warning, clients.ErrUTF16):
		warning = i18n.T("Its config file is saved as UTF-16, which it cannot read. Save it as UTF-8.")
	case errors.Is(status.Warning, clients.ErrBOM):
		warning = i18n.T("Its config file starts with a byte order mark, which it refuses. Save it as UTF-8 without BOM.")
	case errors.Is(status.Warning, clients.ErrNotStrict):
		warning = i18n.T("Its config file has comments or trailing commas, which it refuses. Take them out.")
	case status.Nulab != nil:
		warning = i18n.T("It has Nulab's server, with your API key in plain text.")
	}
	words := ui.Column(2, ui.Row(8, ui.Strong(client.Name), badge), ui.When(note != "", ui.Note(note)), ui.When(warning != "", ui.Note(warning).Toned(ui.Warn)))
	return ui.Row(8, ui.Grow(words), a.clientAction(client), ui.When(withMenu || status.State == clients.Unreadable, a.clientMenu(client)))
}

func (a *app) clientState(client clientInfo) (badge ui.Object, note string) {
	status, seen := client.status, a.seenText(client)
	switch {
	case status.State == clients.Unreadable:
		return ui.Badge(ui.Bad, i18n.T("Config unreadable")), i18n.T("The file is left alone. Copy the config and paste it in by hand.") + "\n" + status.Err.Error()
	case status.State == clients.Moved:
		return ui.Badge(ui.Warn, i18n.T("Needs repair")), staleText(status.Reason)
	case status.State == clients.Taken && status.Nulab == nil:
		return ui.Badge(ui.Warn, i18n.T("Name taken")), i18n.T("It has another server named “backlog”.")
	case status.State != clients.Added:
		return ui.When(status.Found, ui.Badge(ui.Neutral, i18n.T("Not added"))), seen
	case status.Disabled:
		return ui.Badge(ui.Warn, i18n.T("Disabled")), i18n.T("Enable “backlog” in the MCP settings of %s.", client.Name)
	case seen == "":
		return ui.Badge(ui.Accent, i18n.T("Added, not seen yet")), hintText(client.Client)
	case status.HTTP:
		seen += " (HTTP)"
	}
	return ui.Badge(ui.Good, i18n.T("Connected")), seen
}

func (a *app) clientAction(client clientInfo) ui.Object {
	status := client.status
	add := func() { a.addClient(client, status.HTTP && status.State == clients.Moved) }
	switch {
	case status.State == clients.Unreadable:
		return nil
	case status.Nulab != nil && !a.options.Demo:
		return ui.NewButton(i18n.T("Move from Nulab's server…"), func() { a.replaceNulab(client) }).Primary()
	case status.State == clients.Added:
		return ui.NewButton(i18n.T("Remove…"), func() { a.removeClient(client) })
	case status.State == clients.Moved:
		return ui.NewButton(i18n.T("Repair…"), add).Primary()
	case status.State == clients.Taken:
		return ui.NewButton(i18n.T("Replace…"), add)
	case status.Found:
		return ui.NewButton(i18n.T("Add…"), add).Primary()
	}
	return ui.NewButton(i18n.T("Add…"), add)
}

func (a *app) clientMenu(client clientInfo) ui.Object {
	state := client.status.State
	editable := state != clients.Unreadable
	item := func(offered bool, label string, action func()) *fyne.MenuItem {
		if !offered {
			return nil
		}
		return fyne.NewMenuItem(label, action)
	}
	items := []*fyne.MenuItem{
		item(true, i18n.T("Copy config"), func() { a.copySnippet(client.Client, false) }),
		item(client.HTTP, i18n.T("Copy config for HTTP"), func() { a.copySnippet(client.Client, true) }),
		item(editable && client.HTTP && !client.status.HTTP, i18n.T("Add over HTTP…"), func() { a.addClient(client, true) }),
		item(editable && (client.status.HTTP || client.status.Nulab != nil && state != clients.Added), i18n.T("Add over stdio…"), func() { a.addClient(client, false) }),
		item(state == clients.Moved || state == clients.Added && client.status.Nulab != nil, i18n.T("Remove…"), func() { a.removeClient(client) }),
	}
	return ui.Menu(i18n.T("Copy, more"), slices.DeleteFunc(items, func(item *fyne.MenuItem) bool { return item == nil })...)
}

func (a *app) copySnippet(client clients.Client, overHTTP bool) {
	current := a.state.Settings
	background(a, func(ctx context.Context) (string, error) {
		entry, err := a.entry(ctx, current, overHTTP)
		if err != nil {
			return "", err
		}
		return client.Snippet(entry)
	}, func(snippet string, err error) {
		switch {
		case err != nil:
			a.showError(i18n.T("Nothing was copied"), err)
		case overHTTP:
			a.copyText(snippet, i18n.T("Copied the config for %s. It holds the HTTP token, so keep it private.", client.Name))
		default:
			a.copyText(snippet, i18n.T("Copied the config for %s.", client.Name))
		}
	})
}

func staleText(reason clients.Reason) string {
	return map[clients.Reason]string{
		clients.ProgramMissing: i18n.T("It starts this program from a place where it no longer is."),
		clients.OtherProgram:   i18n.T("It starts another copy of this program."),
		clients.OtherHome:      i18n.T("It uses another settings folder."),
		clients.OtherPort:      i18n.T("It connects to another port."),
		clients.OtherToken:     i18n.T("It has an old HTTP token."),
		clients.OtherDemo:      i18n.T("Only one of it and this app uses the demo space."),
	}[reason]
}

func hintText(client clients.Client) string {
	return map[clients.Hint]string{
		clients.QuitAndReopen: i18n.T("Quit %s fully (its tray icon too), then open it again.", client.Name),
		clients.NewSession:    i18n.T("Start a new %s session.", client.Name),
		clients.Restart:       i18n.T("Restart %s.", client.Name),
		clients.Refresh:       i18n.T("Press Refresh in the MCP panel of %s.", client.Name),
		clients.Trust:         i18n.T("%s notices the change by itself, and may ask whether you trust the server.", client.Name),
		clients.Live:          i18n.T("%s notices the change by itself.", client.Name),
	}[client.AfterEdit]
}
