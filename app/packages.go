//go:build !headless

package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// scanPackages loads the custom tools, which runs scripts, so only for a user who is looking at them.
func (a *app) scanPackages() {
	if w := a.window; !w.visible || w.current != toolsPage || w.toolsTab != customTab {
		return
	}
	a.packageScans++
	scan := a.packageScans
	background(a, func(context.Context) ([]script.Package, error) { return a.library.Packages(), nil }, func(found []script.Package, _ error) {
		if scan == a.packageScans {
			a.packages, a.packagesLoaded = found, scan
		}
	})
}

func (a *app) customTools(s *scope) ui.Object {
	a.scanPackages()
	actions := ui.Row(8,
		ui.NewButton(i18n.T("New…"), a.askForNewPackage).WithIcon(theme.ContentAddIcon()).Primary(),
		ui.Menu(i18n.T("Add a package"),
			fyne.NewMenuItem(i18n.T("From a folder…"), func() { a.pickFolder(a.addPackage) }),
			fyne.NewMenuItem(i18n.T("From a zip file…"), a.pickZip)),
		ui.Spacer(), ui.NewButton(i18n.T("Open folder"), func() { a.openFolder(a.library.Dir()) }).Quiet())
	cards := nested(s, func() int { return a.packagesLoaded }, func(loaded int, inner *scope) ui.Object {
		switch {
		case loaded == 0:
			return ui.Note(i18n.T("Loading…"))
		case len(a.packages) == 0:
			return ui.Sheet(ui.Empty(theme.FolderOpenIcon(), i18n.T("No custom tools yet"),
				i18n.T("Drop a package's folder or zip file on this window, or start a new one from a template."), nil))
		}
		var cards []ui.Object
		for _, installed := range a.packages {
			cards = append(cards, a.packageCard(inner, installed))
		}
		return ui.Column(14, cards...)
	})
	return ui.Column(12, ui.Note(i18n.T("Your team's own tools, written in JavaScript. They follow the same access levels, and an edit takes effect when you save it.")),
		actions, cards)
}

// otherChoices lists the clients whose config differs from a package's switch. That is no fault: each may have its own choice.
func (a *app) otherChoices(name string, offered bool) ui.Object {
	isThis := func(other string) bool { return text.Fold(other) == text.Fold(name) }
	var rows []ui.Object
	for _, client := range a.clients {
		held := client.status.Packages
		switch {
		case client.status.State != clients.Added || slices.Contains(held, pipeline.AllPackages) || slices.ContainsFunc(held, isThis) == offered:
		case offered:
			rows = append(rows, ui.Notice(ui.Warn, "", i18n.T("The config of %s does not name it yet.", client.Name),
				ui.NewButton(i18n.T("Add…"), func() { a.setPackages(client, append(slices.Clone(held), name)) })))
		default:
			rows = append(rows, ui.Notice(ui.Neutral, "", i18n.T("The config of %s names it.", client.Name),
				ui.NewButton(i18n.T("Remove…"), func() { a.setPackages(client, slices.DeleteFunc(slices.Clone(held), isThis)) })))
		}
	}
	return ui.When(len(rows) > 0, ui.Column(6, rows...))
}

func (a *app) packageCard(s *scope, installed script.Package) ui.Object {
	name := installed.Name
	head := ui.Row(14, listSwitch(a, s, func(s *settings.Settings) *[]string { return &s.DisabledPackages }, name, false),
		ui.Grow(ui.Column(0, ui.Heading(installed.Title).OneLine(), ui.Note(strings.TrimSpace(name+"  "+installed.Version)).OneLine())),
		ui.When(len(installed.Settings) > 0, ui.NewButton(i18n.T("Settings…"), func() { a.editValues(installed) })),
		ui.Menu(i18n.T("Manage"),
			fyne.NewMenuItem(i18n.T("Open folder"), func() { a.openFolder(installed.Dir) }),
			fyne.NewMenuItem(i18n.T("Remove…"), func() { a.removePackage(name) })))
	rows := []ui.Object{ui.Column(8, head, ui.When(installed.Description != "", ui.Note(installed.Description)),
		ui.When(len(installed.Problems) > 0, ui.Notice(ui.Bad, i18n.T("Not everything could be loaded"), strings.Join(installed.Problems, "\n"))))}
	for _, info := range installed.Tools {
		rows = append(rows, a.toolRow(s, info.Tool))
	}
	offer := ui.Row(14, listSwitch(a, s, func(s *settings.Settings) *[]string { return &s.ClientPackages }, name, true),
		ui.Grow(ui.Setting(i18n.T("Offer it to AI clients"), i18n.T("A client sees a package only once its config names it."))))
	type choices struct {
		clients []clientView
		offered bool
	}
	others := live(s, func() choices {
		return choices{a.clientViews(), slices.Contains(a.state.Settings.ClientPackages, name)}
	},
		func(now choices) ui.Object { return a.otherChoices(name, now.offered) })
	return ui.Table(append(rows, ui.Column(8, offer, others))...)
}

func (a *app) pickZip() {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			a.showError(i18n.T("That cannot be opened"), err)
		} else if file != nil {
			_ = file.Close() // it was only read
			a.addPackage(filepath.FromSlash(file.URI().Path()))
		}
	}, a.window.native)
	picker.SetFilter(storage.NewExtensionFileFilter([]string{".zip"}))
	a.showPicker(i18n.T("Choose a zip file"), picker)
}

// addDropped asks first, because a file can land on the window by accident.
func (a *app) addDropped(dropped []fyne.URI) {
	var paths []string
	for _, uri := range dropped {
		paths = append(paths, filepath.FromSlash(uri.Path()))
	}
	if len(paths) == 0 {
		return
	}
	a.confirm(i18n.T("Add as custom tools?"), ui.Column(8, ui.Code(strings.Join(paths, "\n")),
		ui.Body(i18n.T("Add only packages that you trust. They can read and change Backlog as far as your access levels allow."))), i18n.T("Add"), func() {
		for _, path := range paths {
			a.addPackage(path)
		}
	})
}

func (a *app) addPackage(path string) {
	background(a, func(ctx context.Context) (script.Package, error) { return a.library.Add(ctx, path) }, func(added script.Package, err error) {
		if err != nil {
			a.showError(i18n.T("The package was not added"), err)
			return
		}
		a.window.toolsTab = customTab
		a.window.open(toolsPage)
		if added.Replaced != "" {
			a.inform(i18n.T("Added %s.", added.Title), ui.Body(i18n.T("The version that it replaces is kept in %s", added.Replaced)))
		} else {
			a.window.toast(i18n.T("Added %s.", added.Title))
		}
	})
}

func (a *app) removePackage(name string) {
	a.confirmLoss(i18n.T("Remove %s?", name), i18n.T("Its files and settings are moved to %s", a.library.RemovedDir()), i18n.T("Remove"), func() {
		a.attempt(i18n.T("The package was not removed"), func(context.Context) error { return a.library.Remove(name) }, a.scanPackages)
	})
}

func (a *app) askForNewPackage() {
	name := ui.NewInput("my-team", "")
	builtins := a.host.Pipeline.Builtin()
	templates := []string{i18n.T("A small example")}
	for _, builtin := range builtins {
		templates = append(templates, i18n.T("A copy of %s", builtin.Name))
	}
	var from *tool.Tool
	template := ui.Select(templates, 0, func(index int) {
		if from = nil; index > 0 {
			from = &builtins[index-1]
		}
	})
	fields := ui.Column(10, ui.Field(i18n.T("Name, in lower-case letters, digits and hyphens"), name), ui.Field(i18n.T("Start from"), template))
	submit := a.form(i18n.T("New custom tool package"), fields, i18n.T("Create"), func() func(context.Context) error {
		typed, original := text.Tidy(name.Text), from
		return func(ctx context.Context) error {
			if pack.CheckName(typed) != nil {
				return worded(i18n.T("That cannot be a package's name. Use lower-case letters, digits and hyphens, as in my-team."))
			}
			_, err := a.library.New(ctx, typed, original)
			return err
		}
	}, func() {
		a.scanPackages()
		a.window.toast(i18n.T("Created. Open its folder to edit the script."))
	})
	name.OnSubmitted = func(string) { submit.Tapped(nil) }
	a.window.focus(name)
}

func (a *app) editValues(installed script.Package) {
	background(a, func(context.Context) (map[string]string, error) { return a.library.Values(installed.Name) }, func(values map[string]string, err error) {
		if err != nil {
			a.showError(i18n.T("That cannot be opened"), err)
			return
		}
		var fields []ui.Object
		for _, setting := range installed.Settings {
			fields = append(fields, valueField{
				label: setting.Title, about: setting.Description, kind: setting.Type,
				fallback: setting.Default, choices: setting.Choices, required: setting.Required,
			}.build(values, setting.Key, nil))
		}
		a.form(installed.Title, ui.Column(12, fields...), i18n.T("Save"), func() func(context.Context) error {
			typed := map[string]string{}
			for _, setting := range installed.Settings {
				typed[setting.Key] = values[setting.Key]
			}
			return func(context.Context) error { return a.library.SetValues(installed.Name, typed) }
		}, func() { a.window.toast(i18n.T("Saved.")) })
	})
}
