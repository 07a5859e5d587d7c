//go:build !headless

package window

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/settings"
)

// header is the switch, the state in words, and every problem with its fix.
func (w *window) header(s *state.Scope) ui.Object {
	current := w.state.Settings
	power := ui.NewSwitch(current.On, current.Switch).Large()
	summary, meaning := ui.Heading("").OneLine(), ui.Note("").OneLine()
	state.OnChange(s, func() bool { return current.On && current.Err == nil }, power.Set)
	state.OnChange(s, func() bool { return current.Err == nil }, power.SetEnabled)
	state.OnChange(s, current.Summary, summary.Set)
	state.OnChange(s, func() string { return current.Meaning(w.state.Projects) }, meaning.Set)

	demo := shell.Live(s, current.ServesDemo, func(demo bool) ui.Object {
		return ui.When(demo, ui.Badge(ui.Warn, i18n.T("Demo")))
	})
	return ui.Backed(ui.ColorSurface, ui.Pad(13, 24, ui.Column(10,
		ui.Row(14, power, ui.Grow(ui.Column(0, summary, meaning)), demo, w.allowButton(s)),
		w.approvals.Banner(s, func() bool { return w.current == place.Review }),
		shell.Live(s, w.state.Problems, w.problemList),
		w.setupReminder(s))))
}

func (w *window) allowButton(s *state.Scope) ui.Object {
	current := w.state.Settings
	type limits struct{ readOnly, forNow bool }
	return shell.Live(s, func() limits {
		return limits{current.On && len(current.Spaces) > 0 && current.HighestLevel() <= settings.Read, current.Stored().ReadOnly}
	}, func(now limits) ui.Object {
		if now.forNow {
			return ui.NewButton(i18n.T("Allow changes again"), func() { current.HoldReadOnly(false) })
		}
		return ui.When(now.readOnly, ui.NewButton(i18n.T("Allow changes…"), func() { w.Open(place.Spaces) }))
	})
}

func (w *window) problemList(problems []state.Problem) ui.Object {
	const most = 2 // the page keeps its room; the next shows once one is mended
	var rows []ui.Object
	for _, problem := range problems[:min(len(problems), most)] {
		var buttons []ui.Object
		for _, fix := range problem.Fixes {
			buttons = append(buttons, w.fixButton(fix, problem.Subject))
		}
		tone := ui.Warn
		if problem.Severe {
			tone = ui.Bad
		}
		rows = append(rows, ui.Notice(tone, problem.Title, problem.Detail, buttons...))
	}
	return ui.When(len(rows) > 0, ui.Column(6, rows...))
}

func (w *window) setupReminder(s *state.Scope) ui.Object {
	current := w.state.Settings
	return shell.Live(s, func() bool {
		return current.Err == nil && len(current.Spaces) == 0 && w.current != place.Setup
	}, func(needed bool) ui.Object {
		start := ui.NewButton(i18n.T("Get started"), func() { w.Open(place.Setup.Top()) })
		return ui.When(needed, ui.Notice(ui.Accent, "", i18n.T("No Backlog space is connected."), start))
	})
}
