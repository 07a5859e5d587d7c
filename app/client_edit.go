//go:build !headless

package app

import (
	"context"
	"errors"
	"strings"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
)

// clientEdit is a change to a client's config file, which is shown before it is made.
type clientEdit struct {
	client       clientInfo
	overHTTP     bool
	title, label string
	note         ui.Object
	plan         func(clients.Entry) (clients.Edit, error)
	// first, if set, must succeed before the file is touched. Its remarks are shown afterwards.
	first func(context.Context) (remarks []string, err error)
}

func (a *app) addClient(client clientInfo, overHTTP bool) {
	edit := clientEdit{client: client, overHTTP: overHTTP, plan: client.PlanAdd, title: i18n.T("Add Backlog to %s", client.Name), label: i18n.T("Add")}
	if overHTTP {
		edit.note = ui.Notice(ui.Accent, "", i18n.T("Over HTTP, the client works only while this app is running."))
	}
	switch client.status.State {
	case clients.Moved:
		edit.title, edit.label = i18n.T("Repair the entry in %s", client.Name), i18n.T("Repair")
	case clients.Taken:
		edit.plan, edit.label = client.PlanOverwrite, i18n.T("Replace")
		edit.note = ui.Notice(ui.Warn, "", i18n.T("This replaces another server that is named “backlog”."))
	default:
	}
	a.preview(edit)
}

func (a *app) setPackages(client clientInfo, packages []string) {
	a.preview(clientEdit{client: client, overHTTP: client.status.HTTP, title: i18n.T("Change the custom tools of %s", client.Name), label: i18n.T("Save"),
		plan: func(entry clients.Entry) (clients.Edit, error) {
			entry.Packages, entry.KeepPackages = packages, false
			return client.PlanAdd(entry)
		}})
}

func (a *app) removeClient(client clientInfo) {
	a.preview(clientEdit{client: client, title: i18n.T("Remove Backlog from %s", client.Name), label: i18n.T("Remove"),
		plan: func(clients.Entry) (clients.Edit, error) { return client.PlanRemove() }})
}

func (a *app) replaceNulab(client clientInfo) {
	spaces := client.status.Nulab.Spaces()
	var domains []string
	for _, space := range spaces {
		domains = append(domains, space.Domain)
	}
	a.preview(clientEdit{
		client: client, plan: client.PlanReplaceNulab, title: i18n.T("Move %s from Nulab's server", client.Name), label: i18n.T("Move"),
		note: ui.Notice(ui.Accent, "", i18n.T("The API key for %s is tested and moved into the keychain, unless the space already has one that works. Neither the file nor its backup keeps it. A new space starts read-only.",
			strings.Join(domains, ", "))),
		first: func(ctx context.Context) ([]string, error) { return a.adoptKeys(ctx, spaces) },
	})
}

// adoptKeys runs off the UI thread. Its remarks are about the keys that were not stored.
func (a *app) adoptKeys(ctx context.Context, spaces []clients.NulabSpace) (remarks []string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
	defer cancel()
	for _, space := range spaces {
		adopted, err := a.host.Spaces.Adopt(ctx, space.Domain, space.APIKey)
		switch host := backlog.Host(adopted.URL); {
		case backlog.KindOf(err) == backlog.BadKey:
			return nil, worded(i18n.T("The file's API key for %s no longer works. Connect the space with a new key, then move again.", space.Domain))
		case err != nil:
			return nil, err
		case adopted.Refused:
			remarks = append(remarks, i18n.T("The file's API key for %s no longer works. The space stays connected as %s.", host, adopted.User))
		case adopted.Kept:
			remarks = append(remarks, i18n.T("%s stays connected as %s, with the key that it had. The file's key was not stored.", host, adopted.User))
		}
	}
	return remarks, nil
}

func (a *app) preview(edit clientEdit) {
	current := a.state.Settings
	background(a, func(ctx context.Context) (clients.Edit, error) {
		entry, err := a.entry(ctx, current, edit.overHTTP)
		if err != nil {
			return clients.Edit{}, err
		}
		return edit.plan(entry)
	}, func(planned clients.Edit, err error) {
		switch {
		case err != nil:
			a.editFailed(edit, err)
		case planned.Unchanged:
			a.scanClients()
			a.window.toast(i18n.T("The file is already as it should be."))
		default:
			a.ask(wideDialog, edit.title, editBody(edit, planned), edit.label, (*ui.Button).Primary, func() { a.applyEdit(edit, planned) })
		}
	})
}

func editBody(edit clientEdit, planned clients.Edit) ui.Object {
	diff := ui.NewTextView()
	diff.Set(ui.Patch(planned.Diff))
	// Such a client writes its file anew when it quits.
	quitFirst := ui.Notice(ui.Warn, "", i18n.T("Quit %s first (its tray icon too), or it may undo this change.", edit.client.Name))
	return ui.Column(10, edit.note, ui.When(edit.client.AfterEdit == clients.QuitAndReopen, quitFirst),
		ui.Field(i18n.T("This file changes"), ui.Code(planned.Path)),
		ui.Height(250, ui.Sheet(diff.List)),
		ui.When(planned.Backup != "", ui.Note(i18n.T("A backup is kept as %s", planned.Backup))))
}

func (a *app) applyEdit(edit clientEdit, planned clients.Edit) {
	background(a, func(ctx context.Context) (remarks []string, err error) {
		if edit.first != nil {
			if remarks, err = edit.first(ctx); err != nil {
				return nil, err
			}
		}
		return remarks, edit.client.Apply(planned, a.host.Log)
	}, func(remarks []string, err error) {
		a.scanClients()
		switch hint := hintText(edit.client.Client); {
		case err != nil:
			a.editFailed(edit, err)
		case len(remarks) > 0:
			a.inform(i18n.T("Saved."), ui.Body(strings.Join(append(remarks, hint), "\n")))
		default:
			a.window.toast(i18n.T("Saved.") + " " + hint)
		}
	})
}

func (a *app) editFailed(edit clientEdit, err error) {
	_, fileFault := errors.AsType[*clients.FileError](err)
	byHand := ui.NewButton(i18n.T("Copy config"), func() { a.copySnippet(edit.client.Client, edit.overHTTP) })
	a.inform(i18n.T("The file was left as it is"), errorNotice(err), ui.When(fileFault && !errors.Is(err, clients.ErrChanged), byHand))
}
