//go:build !headless

package setuppage

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// space is the first space, or the zero one.
func (p *Page) space() space.Served {
	if len(p.Settings.Spaces) == 0 {
		return space.Served{}
	}
	return p.Settings.Spaces[0]
}

func (p *Page) connected() bool { return len(p.Settings.Spaces) > 0 }

func (p *Page) connectStep(s *state.Scope) ui.Object {
	type connection struct{ url, user string }
	return shell.Live(s, func() connection {
		return connection{p.space().URL, p.Keys.Account(p.space()).User}
	}, func(now connection) ui.Object {
		space := p.space()
		this := step{number: "1", done: p.connected(), title: i18n.T("Connect your Backlog space")}
		switch {
		case !p.connected():
			form := p.Spaces.NewForm("")
			demo := ui.NewButton(i18n.T("Try the demo without an account"), func() {
				p.Settings.Change(func(s *settings.Settings) { s.UseDemo, s.On = true, true })
			})
			return this.with(form.Fields, ui.Row(8, form.Connect, demo.Quiet()))
		case space.Demo:
			this.note = i18n.T("You are using the demo space, which has sample projects.")
			this.action = ui.When(!p.Settings.OnlyDemo, ui.NewButton(i18n.T("Connect my own space…"), func() { p.Spaces.Ask("") }))
		case now.user != "":
			this.note = i18n.T("Hello, %s. You are connected to %s.", now.user, words.Space(space))
		default:
			this.note = i18n.T("You are connected to %s.", words.Space(space))
		}
		return this.with()
	})
}

// projectsStep comes before any client is added, so that a project can be hidden before it is ever read.
func (p *Page) projectsStep(s *state.Scope) ui.Object {
	type view struct {
		url  string
		open bool
	}
	open := false
	return shell.Nested(s, func() view { return view{p.space().URL, open} }, func(_ view, inner *state.Scope) ui.Object {
		space := p.space()
		this := step{number: "2", done: p.connected(), title: i18n.T("Choose what it may see")}
		if !p.connected() {
			this.note = i18n.T("You can hide projects before anything is read.")
			return this.with()
		}
		this.note = i18n.T("AI clients can read every project that you can, unless you hide it.")
		label := i18n.T("Hide projects…")
		if open {
			label = i18n.T("Close")
		}
		this.action = ui.When(p.Levels.CanEdit(space), ui.NewButton(label, func() {
			open = !open
			p.Shell.Redraw()
		}))
		var list ui.Object
		if open {
			list = p.Levels.ProjectList(inner, space)
		}
		return this.with(list, ui.When(!space.Demo, ui.Column(8, ui.Rule(), p.Index.Build(inner, space))))
	})
}
