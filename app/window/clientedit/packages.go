//go:build !headless

package clientedit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

func sameName(name string) func(string) bool {
	return func(other string) bool { return text.Fold(other) == text.Fold(name) }
}

func takesAll(client state.Client) bool {
	return slices.Contains(client.Status.Packages, pipeline.AllPackages)
}

func has(client state.Client, name string) bool {
	return takesAll(client) || slices.ContainsFunc(client.Status.Packages, sameName(name))
}

// Holders names the clients that are offered a package of custom tools.
func (e *Editor) Holders(name string) (holders []string) {
	for _, client := range e.Clients.All {
		if client.IsAdded() && has(client, name) {
			holders = append(holders, client.Name)
		}
	}
	return holders
}

// OfferPackage asks in one dialog which clients get a package, and edits all their files.
// For a package that none has yet, all are ticked.
func (e *Editor) OfferPackage(name, title string, note ui.Object) {
	later := slices.Contains(e.Settings.Stored().ClientPackages, name)
	isNew := len(e.Holders(name)) == 0 && !later
	later = later || isNew
	wanted := map[string]bool{}
	rows := []ui.Object{note, ui.Body(i18n.T("Which AI clients may use its tools?"))}
	for _, client := range e.Clients.All {
		if !client.IsAdded() {
			continue
		}
		wanted[client.ID] = isNew || has(client, name)
		check := ui.NewCheck(wanted[client.ID], func(checked bool) { wanted[client.ID] = checked })
		check.SetEnabled(!takesAll(client))
		rows = append(rows, ui.Row(10, check, ui.Body(client.Name)), quitFirst(client))
	}
	rows = append(rows,
		ui.Row(10, ui.NewCheck(later, func(checked bool) { later = checked }), ui.Body(i18n.T("Clients that you add later"))),
		ui.Note(i18n.T("The package's name goes into each client's config file. A backup is kept.")))
	e.Shell.Ask(shell.Narrow, title, ui.Column(10, rows...), i18n.T("Save"), (*ui.Button).Primary, func() {
		e.Settings.Change(func(s *settings.Settings) { s.ClientPackages = state.WithMember(s.ClientPackages, name, later) })
		e.setHolders(name, wanted)
	})
}

func (e *Editor) setHolders(name string, wanted map[string]bool) {
	current, all := e.Settings.Stored(), e.Clients.All
	state.Background(e.Shell.Loop, func(ctx context.Context) (hints []string, failures error) {
		for _, client := range all {
			want, asked := wanted[client.ID]
			if !asked || takesAll(client) || want == has(client, name) {
				continue
			}
			packages := slices.DeleteFunc(slices.Clone(client.Status.Packages), sameName(name))
			if want {
				packages = append(packages, name)
			}
			failures = errors.Join(failures, e.setPackages(ctx, current, client, packages))
			hints = append(hints, words.AfterEdit(client.Client))
		}
		return hints, failures
	}, func(hints []string, err error) {
		e.Clients.Scan()
		if err != nil {
			e.Shell.ShowError(i18n.T("The file was left as it is"), err)
			return
		}
		e.Shell.Toast(strings.Join(append([]string{i18n.T("Saved.")}, hints...), " "))
	})
}

// setPackages runs off the UI thread.
func (e *Editor) setPackages(ctx context.Context, current settings.Settings, client state.Client, packages []string) error {
	entry, err := e.Clients.Entry(ctx, current, client.Status.HTTP)
	if err != nil {
		return err
	}
	entry.Packages, entry.KeepPackages = packages, false
	planned, err := client.PlanAdd(entry)
	if err != nil {
		return err
	}
	return client.Apply(planned, e.Log)
}
