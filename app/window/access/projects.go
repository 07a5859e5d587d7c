//go:build !headless

package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// projectsAtOnce keeps a space with hundreds of projects quick to open.
const projectsAtOnce = 20

// asTheSpace is the first option of a project's level. The levels follow it.
const asTheSpace = 0

// projectList sets the levels of one space's projects, one by one or several at once.
type projectList struct {
	*Editor
	space space.Served
	// first is the projects that had a level of their own when the list opened. Rows stay put while they are edited.
	first  map[int64]settings.Level
	search string
	most   int
	picked map[int64]bool
}

// ProjectList lists a space's projects, those with a level of their own first.
func (e *Editor) ProjectList(s *state.Scope, space space.Served) ui.Object {
	l := &projectList{Editor: e, space: space, first: e.Of(space).Projects, most: projectsAtOnce, picked: map[int64]bool{}}
	e.Projects.Load(space.URL)
	search := ui.NewInput(i18n.T("Find a project"), "")
	search.OnChanged = func(text string) {
		l.search = text
		e.Shell.Redraw()
	}
	all := ui.NewCheck(false, l.pickAll)
	state.OnChange(s, l.allPicked, all.Set)
	count := shell.Live(s, func() int { return len(l.picked) }, l.pickedActions)
	return ui.Column(8, ui.Row(10, all, ui.Grow(count), ui.Width(230, search)), shell.Nested(s, l.listing, l.rows))
}

func (l *projectList) matches() []backlog.Project {
	search := text.Fold(l.search)
	matches := slices.DeleteFunc(slices.Clone(l.Projects.Of(l.space.URL).All), func(project backlog.Project) bool {
		return search != "" && !strings.Contains(text.Fold(project.Key+project.Name), search)
	})
	rank := func(project backlog.Project) int {
		if level, own := l.first[project.ID]; own {
			return int(level)
		}
		return -1
	}
	slices.SortStableFunc(matches, func(a, b backlog.Project) int { return cmp.Compare(rank(b), rank(a)) })
	return matches
}

// pickAll takes every project that the search finds, also those behind "Show more".
func (l *projectList) pickAll(picked bool) {
	clear(l.picked)
	if picked {
		for _, project := range l.matches() {
			l.picked[project.ID] = true
		}
	}
	l.Shell.Redraw()
}

func (l *projectList) allPicked() bool {
	return len(l.picked) > 0 && !slices.ContainsFunc(l.matches(), func(project backlog.Project) bool { return !l.picked[project.ID] })
}

func (l *projectList) pickedActions(count int) ui.Object {
	if count == 0 {
		hint := i18n.T("Any project can have a level of its own. Tick several to set them at once.")
		return ui.Column(1, ui.Strong(i18n.T("Projects")), ui.Note(hint))
	}
	var items []*fyne.MenuItem
	for option, label := range append([]string{i18n.T("As the space")}, words.Levels()...) {
		items = append(items, fyne.NewMenuItem(label, func() {
			l.setLevel(slices.Collect(maps.Keys(l.picked)), option)
			l.pickAll(false)
		}))
	}
	return ui.Row(12, ui.Strong(i18n.T("Selected: %d", count)), ui.Menu(i18n.T("Set their level"), items...))
}

type listing struct {
	shown  []backlog.Project
	more   int
	access settings.Access
	loaded bool
	err    error
}

func (l *projectList) listing() listing {
	list, matches := l.Projects.Of(l.space.URL), l.matches()
	shown := matches[:min(len(matches), l.most)]
	return listing{shown, len(matches) - len(shown), l.Of(l.space), list.Loaded, list.Err}
}

func (l *projectList) rows(now listing, s *state.Scope) ui.Object {
	switch {
	case !now.loaded:
		return ui.Note(i18n.T("Asking Backlog for the projects…"))
	case now.err != nil:
		return shell.ErrorNotice(ui.Warn, now.err, ui.NewButton(i18n.T("Try again"), func() {
			l.Projects.Load(l.space.URL)
			l.Shell.Redraw()
		}))
	case len(now.shown) == 0:
		return ui.Note(i18n.T("No project was found."))
	}
	var rows []ui.Object
	for _, project := range now.shown {
		rows = append(rows, l.row(s, project, now.access))
	}
	more := ui.NewButton(i18n.T("Show more (%d left)", now.more), func() {
		l.most += projectsAtOnce
		l.Shell.Redraw()
	})
	return ui.Column(6, append(rows, ui.When(now.more > 0, ui.Row(0, more.Quiet())))...)
}

func (l *projectList) row(s *state.Scope, project backlog.Project, access settings.Access) ui.Object {
	pick := ui.NewCheck(false, func(picked bool) {
		if picked {
			l.picked[project.ID] = true
		} else {
			delete(l.picked, project.ID)
		}
		l.Shell.Redraw()
	})
	state.OnChange(s, func() bool { return l.picked[project.ID] }, pick.Set)

	options := append([]string{i18n.T("As the space (%s)", words.Level(access.Level))}, words.Levels()...)
	level, own := access.Projects[project.ID]
	current := asTheSpace
	if own {
		current = int(level) + 1
	}
	choice := ui.Select(options, current, func(option int) { l.setLevel([]int64{project.ID}, option) })
	if own {
		choice.Tinted(tones[level])
	}
	return ui.Row(10, pick,
		ui.Width(110, ui.Note(project.Key).OneLine()),
		ui.Grow(ui.Body(project.Name).OneLine()),
		ui.When(project.Archived, ui.Badge(ui.Neutral, i18n.T("Archived"))),
		ui.Width(270, choice))
}

func (l *projectList) setLevel(projects []int64, option int) {
	l.change(l.space, func(access *settings.Access) {
		if access.Projects == nil {
			access.Projects = map[int64]settings.Level{}
		}
		for _, id := range projects {
			if option == asTheSpace {
				delete(access.Projects, id)
			} else {
				access.Projects[id] = settings.Level(option - 1)
			}
		}
	})
}
