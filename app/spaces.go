//go:build !headless

package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// projectsAtOnce keeps a space with hundreds of projects quick to open.
const projectsAtOnce = 20

func (a *app) spacesSettings(s *scope) ui.Object {
	return nested(s, func() (urls []string) {
		for _, space := range a.state.Spaces {
			urls = append(urls, space.URL)
		}
		return urls
	}, func(_ []string, inner *scope) ui.Object {
		add := ui.NewButton(i18n.T("Add a space…"), func() { a.askForSpace("") }).WithIcon(theme.ContentAddIcon())
		if len(a.state.Spaces) == 0 {
			return ui.Sheet(ui.Empty(theme.StorageIcon(), i18n.T("No space yet"), i18n.T("Connect your Backlog space so that AI clients can use it."), add.Primary()))
		}
		var cards []ui.Object
		for _, space := range a.state.Spaces {
			cards = append(cards, (&spaceCard{app: a, space: space, most: projectsAtOnce}).build(inner))
		}
		return ui.Column(14, append(cards, ui.When(!a.options.Demo && !a.state.Spaces[0].FromEnv, ui.Row(0, add)))...)
	})
}

// spaceCard sets the access of one space and of its projects.
type spaceCard struct {
	*app
	space    space.Served
	projects []backlog.Project
	loaded   bool
	err      error
	search   string
	most     int
}

// storedAccess is where the settings keep a space's access, or nil if only the environment names the space.
func storedAccess(stored *settings.Settings, space space.Served) *settings.Access {
	if space.Demo {
		return &stored.DemoAccess
	}
	if found := stored.Space(space.URL); found != nil {
		return &found.Access
	}
	return nil
}

func (c *spaceCard) access() settings.Access {
	return *cmp.Or(storedAccess(&c.state.Settings, c.space), &c.space.Access)
}

func (c *spaceCard) changeAccess(edit func(*settings.Access)) {
	space := c.space
	c.change(func(s *settings.Settings) {
		if access := storedAccess(s, space); access != nil {
			edit(access)
		}
	})
}

func (c *spaceCard) build(s *scope) ui.Object {
	head := live(s, func() space.Account { return c.account(c.space) }, c.head)
	if storedAccess(&c.state.Settings, c.space) == nil {
		return ui.Card(head, ui.Notice(ui.Accent, levelNames()[c.space.Access.Level],
			i18n.T("This space and its access come from environment variables, so they cannot be changed here.")))
	}
	level := live(s, func() settings.Level { return c.access().Level }, func(level settings.Level) ui.Object {
		choice := ui.Choice(levelNames(), int(level), func(index int) {
			c.changeAccess(func(access *settings.Access) { access.Level = settings.Level(index) })
		})
		meaning := levelMeaning(level)
		if level == settings.Read {
			meaning = i18n.T("AI clients can read, and change nothing. With “Ask first”, they can propose changes for you to approve.")
		}
		return ui.Column(6, ui.Strong(i18n.T("What AI clients may do")), ui.Row(0, choice), ui.Note(meaning))
	})
	narrowed := live(s, func() bool {
		active, _ := c.state.Space(c.space.URL)
		return active.Access.Highest() != c.access().Highest() || len(active.OnlyProjects) > 0
	}, func(narrowed bool) ui.Object {
		return ui.When(narrowed, ui.Notice(ui.Warn, "", i18n.T("Environment variables of this app override part of what is set here.")))
	})
	search := ui.NewInput(i18n.T("Find a project"), "")
	search.OnChanged = func(text string) { c.search = text; c.redraw() }
	c.loadProjects()
	return ui.Card(head, ui.Rule(), level, narrowed, ui.Rule(),
		ui.Row(12, ui.Grow(ui.Column(1, ui.Strong(i18n.T("Projects")), ui.Note(i18n.T("Any project can have a level of its own.")))), ui.Width(230, search)),
		live(s, c.listing, c.projectRows))
}

func (c *spaceCard) head(account space.Account) ui.Object {
	if c.space.Demo {
		leave := ui.NewButton(i18n.T("Leave the demo"), func() { c.change(func(s *settings.Settings) { s.UseDemo = false }) })
		return ui.Row(8, ui.Grow(ui.Column(0, ui.Heading(i18n.T("Demo space")), ui.Note(i18n.T("Sample projects, with no account and no network.")))),
			ui.When(!c.options.Demo, leave))
	}
	host := spaceName(c.space)
	about := host
	if account.User != "" {
		about = i18n.T("%s, as %s", host, account.User)
	}
	actions := ui.Menu(i18n.T("Manage"),
		fyne.NewMenuItem(i18n.T("Enter a new API key…"), func() { c.askForSpace(c.space.URL) }),
		fyne.NewMenuItem(i18n.T("Disconnect…"), c.disconnect))
	return ui.Row(8, ui.Grow(ui.Column(0, ui.Heading(cmp.Or(account.Space, host)).OneLine(), ui.Note(about).OneLine())), ui.When(!c.space.FromEnv, actions))
}

func (c *spaceCard) disconnect() {
	c.confirmLoss(i18n.T("Disconnect %s?", spaceName(c.space)),
		i18n.T("Its API key and access levels are deleted from this computer. Nothing changes in Backlog."), i18n.T("Disconnect"), func() {
			c.attempt(i18n.T("The space is still connected"), func(ctx context.Context) error { return c.host.Spaces.Logout(ctx, c.space.URL) }, c.reload)
		})
}

func (c *spaceCard) loadProjects() {
	c.loaded, c.err = false, nil
	background(c.app, func(ctx context.Context) ([]backlog.Project, error) {
		ctx, cancel := context.WithTimeout(ctx, backlogTimeout)
		defer cancel()
		return c.host.Spaces.Projects(ctx, c.space.URL)
	}, func(projects []backlog.Project, err error) {
		c.projects, c.err, c.loaded = projects, err, true
		c.noteContact(c.space.URL, err != nil)
	})
}

type projectListing struct {
	shown  []backlog.Project
	more   int
	access settings.Access
	loaded bool
	err    error
}

func (c *spaceCard) listing() projectListing {
	search := text.Fold(c.search)
	matches := slices.DeleteFunc(slices.Clone(c.projects), func(project backlog.Project) bool {
		return !strings.Contains(text.Fold(project.Key+project.Name), search)
	})
	shown := matches[:min(len(matches), c.most)]
	return projectListing{shown, len(matches) - len(shown), c.access(), c.loaded, c.err}
}

func (c *spaceCard) projectRows(now projectListing) ui.Object {
	switch {
	case !now.loaded:
		return ui.Note(i18n.T("Asking Backlog for the projects…"))
	case now.err != nil:
		summary, detail := explain(now.err)
		return ui.Notice(ui.Warn, summary, detail, ui.NewButton(i18n.T("Try again"), func() { c.loadProjects(); c.redraw() }))
	case len(now.shown) == 0:
		return ui.Note(i18n.T("No project was found."))
	}
	options := append([]string{i18n.T("As the space (%s)", levelNames()[now.access.Level])}, levelNames()...)
	var rows []ui.Object
	for _, project := range now.shown {
		current := 0
		if level, own := now.access.Projects[project.ID]; own {
			current = int(level) + 1
		}
		level := ui.Select(options, current, func(index int) { c.setProjectLevel(project.ID, index-1) })
		rows = append(rows, ui.Row(10, ui.Width(110, ui.Note(project.Key).OneLine()), ui.Grow(ui.Body(project.Name).OneLine()),
			ui.When(project.Archived, ui.Badge(ui.Neutral, i18n.T("Archived"))), ui.When(current > 0, ui.Badge(ui.Accent, i18n.T("Own level"))), ui.Width(270, level)))
	}
	more := ui.NewButton(i18n.T("Show more (%d left)", now.more), func() { c.most += projectsAtOnce; c.redraw() }).Quiet()
	return ui.Column(6, append(rows, ui.When(now.more > 0, ui.Row(0, more)))...)
}

// setProjectLevel takes a negative level for "as the space".
func (c *spaceCard) setProjectLevel(id int64, level int) {
	c.changeAccess(func(access *settings.Access) {
		if level < 0 {
			delete(access.Projects, id)
			return
		}
		if access.Projects == nil {
			access.Projects = map[int64]settings.Level{}
		}
		access.Projects[id] = settings.Level(level)
	})
}
