//go:build !headless

// Package access sets what AI clients may do in a space and in each of its projects.
package access

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// tones gives each level its colour: the more it allows, the warmer.
var tones = []ui.Tone{settings.Hidden: ui.Neutral, settings.Read: ui.Good, settings.Ask: ui.Warn, settings.Write: ui.Bad}

// Editor makes the controls.
type Editor struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Projects *state.Projects
}

// CanEdit reports whether the settings hold a space's access. Otherwise the environment gives it.
func (e *Editor) CanEdit(space space.Served) bool {
	stored := e.Settings.Stored()
	return state.StoredAccess(&stored, space) != nil
}

// Of returns a space's access as it is stored.
func (e *Editor) Of(space space.Served) settings.Access {
	stored := e.Settings.Stored()
	if access := state.StoredAccess(&stored, space); access != nil {
		return *access
	}
	return space.Access
}

func (e *Editor) change(space space.Served, edit func(*settings.Access)) {
	e.Settings.Change(func(stored *settings.Settings) {
		if access := state.StoredAccess(stored, space); access != nil {
			edit(access)
		}
	})
}

// SpaceLevel is the choice of the level for a whole space.
func (e *Editor) SpaceLevel(s *state.Scope, space space.Served) ui.Object {
	type levels struct {
		level      settings.Level
		exceptions int
	}
	return shell.Live(s, func() levels {
		access := e.Of(space)
		return levels{access.Level, countExceptions(access)}
	}, func(now levels) ui.Object {
		choice := ui.TonedChoice(words.Levels(), tones, int(now.level), func(index int) {
			e.change(space, func(access *settings.Access) { access.Level = settings.Level(index) })
		})
		meaning := words.LevelMeaning(now.level)
		if now.level == settings.Read {
			meaning = i18n.T("AI clients can read, and change nothing. With “Ask first”, they can propose changes for you to approve.")
		}
		exceptions := ui.Badge(ui.Accent, i18n.T("Projects that differ: %d", now.exceptions))
		return ui.Column(6,
			ui.Strong(i18n.T("What AI clients may do")),
			ui.Row(12, choice, ui.When(now.exceptions > 0, exceptions)),
			ui.Note(meaning))
	})
}

func countExceptions(access settings.Access) (count int) {
	for _, level := range access.Projects {
		if level != access.Level {
			count++
		}
	}
	return count
}
