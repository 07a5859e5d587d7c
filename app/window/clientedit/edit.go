//go:build !headless

package clientedit

import (
	"context"
	"errors"
	"strings"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
)

// edit is a change to a client's config file, which is explained before it is made.
type edit struct {
	client       state.Client
	overHTTP     bool
	title, label string
	// effect says in words what will happen.
	effect string
	note   ui.Object
	plan   func(clients.Entry) (clients.Edit, error)
	// first, if set, must succeed before the file is touched. Its remarks are shown afterwards.
	first func(context.Context) (remarks []string, err error)
}

// Repair brings a client's entry up to date.
func (e *Editor) Repair(clientID string) {
	for _, client := range e.Clients.All {
		if client.ID == clientID {
			e.add(client, client.Status.HTTP)
		}
	}
}

func (e *Editor) add(client state.Client, overHTTP bool) {
	change := edit{
		client: client, overHTTP: overHTTP, plan: client.PlanAdd,
		title:  i18n.T("Add Backlog to %s", client.Name),
		label:  i18n.T("Add"),
		effect: i18n.T("%s will be able to use Backlog, as far as your access levels allow. Your API key stays in the keychain.", client.Name),
	}
	if overHTTP {
		change.note = ui.Notice(ui.Accent, "", i18n.T("Over HTTP, the client works only while this app is running."))
	}
	switch client.Status.State {
	case clients.Moved:
		change.title, change.label = i18n.T("Repair the entry in %s", client.Name), i18n.T("Repair")
		change.effect = i18n.T("%s will reach this app again, as it is set up now.", client.Name)
	case clients.Taken:
		change.plan, change.label = client.PlanOverwrite, i18n.T("Replace")
		change.note = ui.Notice(ui.Warn, "", i18n.T("This replaces another server that is named “backlog”."))
	default:
	}
	e.preview(change)
}

func (e *Editor) remove(client state.Client) {
	e.preview(edit{
		client: client,
		title:  i18n.T("Remove Backlog from %s", client.Name),
		label:  i18n.T("Remove"),
		effect: i18n.T("%s will no longer be able to use Backlog.", client.Name),
		plan:   func(clients.Entry) (clients.Edit, error) { return client.PlanRemove() },
	})
}

func (e *Editor) replaceNulab(client state.Client) {
	spaces := client.Status.Nulab.Spaces()
	var domains []string
	for _, space := range spaces {
		domains = append(domains, space.Domain)
	}
	e.preview(edit{
		client: client, plan: client.PlanReplaceNulab,
		title: i18n.T("Move %s from Nulab's server", client.Name),
		label: i18n.T("Move"),
		effect: i18n.T("The API key for %s is tested and moved into the keychain, unless the space already has one that works. Neither the file nor its backup keeps it. A new space starts read-only.",
			words.List(domains)),
		first: func(ctx context.Context) ([]string, error) { return e.adoptKeys(ctx, spaces) },
	})
}

// adoptKeys runs off the UI thread. Its remarks are about the keys that were not stored.
func (e *Editor) adoptKeys(ctx context.Context, spaces []clients.NulabSpace) (remarks []string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, state.BacklogTimeout)
	defer cancel()
	for _, space := range spaces {
		adopted, err := e.Spaces.Adopt(ctx, space.Domain, space.APIKey)
		host := backlog.Host(adopted.URL)
		switch {
		case backlog.KindOf(err) == backlog.BadKey:
			return nil, words.Error(i18n.T("The file's API key for %s no longer works. Connect the space with a new key, then move again.", space.Domain))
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

func (e *Editor) preview(change edit) {
	current := e.Settings.Stored()
	state.Background(e.Shell.Loop, func(ctx context.Context) (clients.Edit, error) {
		entry, err := e.Clients.Entry(ctx, current, change.overHTTP)
		if err != nil {
			return clients.Edit{}, err
		}
		return change.plan(entry)
	}, func(planned clients.Edit, err error) {
		switch {
		case err != nil:
			e.failed(change, err)
		case planned.Unchanged:
			e.Clients.Scan()
			e.Shell.Toast(i18n.T("The file is already as it should be."))
		default:
			body := ui.Column(10,
				ui.Body(change.effect),
				ui.Note(i18n.T("Only the entry for Backlog in its config file changes. Everything else in it stays as it is.")),
				change.note,
				quitFirst(change.client),
				ui.Disclosure(i18n.T("Show the change to the file"), fileChange(planned)))
			e.Shell.Ask(shell.Wide, change.title, body, change.label, (*ui.Button).Primary, func() { e.apply(change, planned) })
		}
	})
}

// quitFirst warns of a client that writes its file anew when it quits.
func quitFirst(client state.Client) ui.Object {
	return ui.When(client.AfterEdit == clients.QuitAndReopen,
		ui.Notice(ui.Warn, "", i18n.T("Quit %s first (its tray icon too), or it may undo this change.", client.Name)))
}

func fileChange(planned clients.Edit) ui.Object {
	diff := ui.NewTextView()
	diff.Set(ui.Patch(planned.Diff))
	return ui.Column(8,
		ui.Code(planned.Path),
		ui.Height(220, ui.Sheet(diff.List)),
		ui.When(planned.Backup != "", ui.Note(i18n.T("A backup is kept as %s", planned.Backup))))
}

func (e *Editor) apply(change edit, planned clients.Edit) {
	state.Background(e.Shell.Loop, func(ctx context.Context) (remarks []string, err error) {
		if change.first != nil {
			if remarks, err = change.first(ctx); err != nil {
				return nil, err
			}
		}
		return remarks, change.client.Apply(planned, e.Log)
	}, func(remarks []string, err error) {
		e.Clients.Scan()
		hint := words.AfterEdit(change.client.Client)
		switch {
		case err != nil:
			e.failed(change, err)
		case len(remarks) > 0:
			e.Shell.Inform(i18n.T("Saved."), ui.Body(strings.Join(append(remarks, hint), "\n")))
		default:
			e.Shell.Toast(i18n.T("Saved.") + " " + hint)
		}
	})
}

func (e *Editor) failed(change edit, err error) {
	_, fileFault := errors.AsType[*clients.FileError](err)
	byHand := ui.NewButton(i18n.T("Copy config"), func() { e.copyConfig(change.client, change.overHTTP) })
	e.Shell.Inform(i18n.T("The file was left as it is"), shell.ErrorNotice(ui.Bad, err),
		ui.When(fileFault && !errors.Is(err, clients.ErrChanged), byHand))
}
