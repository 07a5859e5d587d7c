//go:build !headless

package toolspage

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/examples"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/tool"
)

// AddDropped asks first, because a file can land on the window by accident.
func (p *Page) AddDropped(dropped []fyne.URI) {
	var paths []string
	for _, uri := range dropped {
		paths = append(paths, filepath.FromSlash(uri.Path()))
	}
	if len(paths) == 0 {
		return
	}
	warning := i18n.T("Add only packages that you trust. They can read and change Backlog as far as your access levels allow.")
	body := ui.Column(8, ui.Code(strings.Join(paths, "\n")), ui.Body(warning))
	p.shell.Confirm(i18n.T("Add as custom tools?"), body, i18n.T("Add"), func() {
		for _, path := range paths {
			p.addPackage(path)
		}
	})
}

func (p *Page) addPackage(path string) {
	state.Background(p.shell.Loop, func(ctx context.Context) (script.Package, error) { return p.library.Add(ctx, path) }, p.added)
}

// added goes straight on to the clients, since a package is of no use until one has it.
func (p *Page) added(added script.Package, err error) {
	if err != nil {
		advice := ui.Body(i18n.T("A package is a folder or zip file with a manifest.json and at least one tool that loads."))
		p.shell.Inform(i18n.T("The package was not added"), ui.Column(8, advice, shell.ErrorNotice(ui.Bad, err)))
		return
	}
	p.shell.Open(place.CustomTools)
	title := i18n.T("Added %s.", added.Title)
	lostServers := i18n.T("Its code is new, so allow its servers again if you still trust it. They are listed on its card.")
	kept := ui.When(added.Replaced != "", ui.Column(8,
		ui.When(len(added.Network.Unconfirmed) > 0, ui.Notice(ui.Warn, "", lostServers)),
		ui.Note(i18n.T("The version that it replaces is kept in %s", added.Replaced))))
	if kept != nil && len(p.editor.Holders(added.Name)) > 0 {
		p.shell.Inform(title, kept)
		return
	}
	p.editor.OfferPackage(added.Name, title, kept)
}

func (p *Page) exampleItems() (items []*fyne.MenuItem) {
	folders, _ := examples.Packages.ReadDir(".") // it is built in
	for _, folder := range folders {
		name := folder.Name()
		var manifest struct{ Title string }
		data, _ := examples.Packages.ReadFile(name + "/manifest.json")
		if json.Unmarshal(data, &manifest) != nil {
			continue
		}
		items = append(items, fyne.NewMenuItem(i18n.T("Example: %s", cmp.Or(manifest.Title, name)), func() {
			state.Background(p.shell.Loop, func(ctx context.Context) (script.Package, error) { return p.addExample(ctx, name) }, p.added)
		}))
	}
	return items
}

// addExample runs off the UI thread.
func (p *Page) addExample(ctx context.Context, name string) (script.Package, error) {
	files, err := fs.Sub(examples.Packages, name)
	if err != nil {
		return script.Package{}, err
	}
	temporary, err := os.MkdirTemp("", "backlog-mcp-example")
	if err != nil {
		return script.Package{}, err
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	folder := filepath.Join(temporary, name)
	if err := os.CopyFS(folder, files); err != nil {
		return script.Package{}, err
	}
	return p.library.Add(ctx, folder)
}

func (p *Page) removePackage(name string) {
	consequence := i18n.T("Its files and settings are moved to %s", p.library.RemovedDir())
	p.shell.ConfirmLoss(i18n.T("Remove %s?", name), consequence, i18n.T("Remove"), func() {
		p.shell.Attempt(i18n.T("The package was not removed"), func(context.Context) error { return p.library.Remove(name) }, p.scanPackages)
	})
}

func (p *Page) askForNewPackage() {
	name := ui.NewInput("my-team", "")
	labels, templates := []string{i18n.T("A small example")}, []*tool.Tool{nil}
	for _, builtin := range p.pipeline.Builtin() {
		labels, templates = append(labels, i18n.T("A copy of %s", builtin.Name)), append(templates, &builtin)
	}
	chosen := 0
	fields := ui.Column(10,
		ui.Field(i18n.T("Name, in lower-case letters, digits and hyphens"), name),
		ui.Field(i18n.T("Start from"), ui.Select(labels, chosen, func(index int) { chosen = index })))
	p.shell.Form(i18n.T("New custom tool package"), fields, i18n.T("Create"), func() func(context.Context) error {
		typed, template := text.Tidy(name.Text), templates[chosen]
		return func(ctx context.Context) error { return p.createPackage(ctx, typed, template) }
	}, func() {
		p.scanPackages()
		p.shell.Toast(i18n.T("Created. Open its folder to edit the script."))
	})
}

// createPackage runs off the UI thread.
func (p *Page) createPackage(ctx context.Context, name string, template *tool.Tool) error {
	if pack.CheckName(name) != nil {
		return words.Error(i18n.T("That cannot be a package's name. Use lower-case letters, digits and hyphens, as in my-team."))
	}
	if p.library.CheckNames([]string{name}) == nil {
		return words.Error(i18n.T("There is a package of that name already."))
	}
	_, err := p.library.New(ctx, name, template)
	return err
}
