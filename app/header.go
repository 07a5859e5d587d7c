//go:build !headless

package app

import (
	"errors"
	"slices"
	"strings"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// header is the switch, the state in words, and every problem with its fix.
func (a *app) header(s *scope) ui.Object {
	power := ui.NewSwitch(a.state.On, a.switchTo).Large()
	state, meaning := ui.Heading("").OneLine(), ui.Note("").OneLine()
	onChange(s, func() bool { return a.state.On && a.stateErr == nil }, power.Set)
	onChange(s, func() bool { return a.stateErr == nil }, power.SetEnabled)
	onChange(s, a.stateText, state.Set)
	onChange(s, a.stateMeaning, meaning.Set)
	type extras struct{ demo, readOnly bool }
	shortcuts := live(s, func() extras {
		return extras{a.servesDemo(), a.state.On && len(a.state.Spaces) > 0 && a.highestLevel() <= settings.Read}
	}, func(now extras) ui.Object {
		return ui.Row(10, ui.When(now.demo, ui.Badge(ui.Warn, i18n.T("Demo"))),
			ui.When(now.readOnly, ui.NewButton(i18n.T("Allow changes…"), func() { a.window.openSettings(spacesTab) })))
	})
	notices := live(s, func() (words []problemWords) {
		for _, problem := range a.notices() {
			words = append(words, problem.problemWords)
		}
		return words
	}, func([]problemWords) ui.Object { return a.noticeList() })
	return ui.Backed(ui.ColorSurface, ui.Pad(13, 24, ui.Column(10, ui.Row(14, power, ui.Grow(ui.Column(0, state, meaning)), shortcuts), notices)))
}

func (a *app) noticeList() ui.Object {
	const most = 2 // the page keeps its room; the next shows once one is mended
	notices := a.notices()
	var rows []ui.Object
	for _, problem := range notices[:min(len(notices), most)] {
		var buttons []ui.Object
		for _, fix := range problem.fixes {
			buttons = append(buttons, ui.NewButton(fix.label, fix.do))
		}
		rows = append(rows, ui.Notice(problem.tone, problem.title, problem.detail, buttons...))
	}
	return ui.When(len(rows) > 0, ui.Column(6, rows...))
}

func (a *app) servesDemo() bool { return len(a.state.Spaces) > 0 && a.state.Spaces[0].Demo }

func (a *app) highestLevel() (highest settings.Level) {
	for _, space := range a.state.Spaces {
		highest = max(highest, space.Access.Highest())
	}
	return highest
}

func (a *app) stateText() string {
	spaces := a.state.Spaces
	switch {
	case a.stateErr != nil:
		return i18n.T("Not working")
	case !a.state.On:
		return i18n.T("Off")
	case len(spaces) == 0:
		return i18n.T("Not connected yet")
	}
	where := spaceName(spaces[0])
	if len(spaces) > 1 {
		where = i18n.T("%d spaces", len(spaces))
	}
	access := [...]string{i18n.T("everything hidden"), i18n.T("read-only"), i18n.T("asks before changes"), i18n.T("changes allowed")}
	return i18n.T("On, %s, %s", access[a.highestLevel()], where)
}

func (a *app) stateMeaning() string {
	highest := a.highestLevel()
	switch {
	case a.stateErr != nil || !a.state.On:
		return i18n.T("Every call from an AI client is refused. Nothing reaches Backlog.")
	case len(a.state.Spaces) == 0:
		return i18n.T("Connect your Backlog space so that AI clients can use it.")
	case highest > settings.Hidden && slices.ContainsFunc(a.state.Spaces, func(space space.Served) bool {
		return space.Access.Lowest() != highest || len(space.OnlyProjects) > 0
	}):
		return i18n.T("%s Some projects have less access.", levelMeaning(highest))
	}
	return levelMeaning(highest)
}

type problemWords struct {
	tone          ui.Tone
	title, detail string
}

type problem struct {
	problemWords
	fixes []fix
}

type fix struct {
	label string
	do    func()
}

// notices are the problems, and then what the user should merely know.
func (a *app) notices() []problem {
	notices := a.problems()
	var granted []string
	for _, given := range a.approvals.grants {
		granted = append(granted, i18n.T("%s may change %s without asking until %s.", text.Shorten(clientName(given.client), 40), given.where, given.until.Format("15:04")))
	}
	if len(granted) > 0 {
		notices = append(notices, problem{
			problemWords{ui.Accent, "", strings.Join(granted, "\n")},
			[]fix{{i18n.T("Ask again from now"), func() { a.approvals.endGrants(); a.redraw() }}},
		})
	}
	if a.stateErr == nil && len(a.state.Spaces) == 0 && a.window.current != setupPage {
		notices = append(notices, problem{
			problemWords{ui.Accent, "", i18n.T("No Backlog space is connected.")},
			[]fix{{i18n.T("Get started"), func() { a.window.open(setupPage) }}},
		})
	}
	return notices
}

// problems lists what keeps the app from working, worst first.
func (a *app) problems() (found []problem) {
	add := func(tone ui.Tone, title, detail string, fixes ...fix) {
		found = append(found, problem{problemWords{tone, title, detail}, fixes})
	}
	openHome := fix{i18n.T("Open folder"), func() { a.openFolder(a.host.Store.Home()) }}
	switch {
	case errors.Is(a.stateErr, settings.ErrNewer):
		add(ui.Bad, i18n.T("The settings are from a newer version"), i18n.T("Install the newer backlog-mcp. The file is left as it is."), openHome)
	case errors.Is(a.stateErr, settings.ErrUnreadable):
		add(ui.Bad, i18n.T("The settings file cannot be read"), a.stateErr.Error(), openHome, fix{i18n.T("Start afresh…"), a.startAfresh})
	case a.stateErr != nil:
		add(ui.Bad, i18n.T("An environment variable is wrong"), a.stateErr.Error())
	}
	for _, space := range a.state.Spaces {
		err := a.keys[space.URL].err
		if err == nil || !a.state.On || backlog.KindOf(err) == backlog.RateLimited {
			continue
		}
		reason := reasonOf(err)
		title := i18n.T("%s: %s", spaceName(space), reasonText(reason))
		if (reason == string(backlog.BadKey) || reason == reasonNoKey) && !space.FromEnv {
			add(ui.Bad, title, reasonAdvice(reason), fix{i18n.T("Enter a key…"), func() { a.askForSpace(space.URL) }})
		} else {
			add(ui.Warn, title, reasonAdvice(reason), fix{i18n.T("Try again"), func() { a.checkKey(space) }},
				fix{i18n.T("Diagnose"), func() { a.window.openSettings(doctorTab) }})
		}
	}
	if a.listenErr != nil {
		add(ui.Bad, i18n.T("Changes cannot be approved here"), a.listenErr.Error(), openHome)
	}
	if a.logErr != nil {
		add(ui.Warn, i18n.T("The activity log cannot be read"), a.logErr.Error(), openHome)
	}
	if a.endpoint.err != nil {
		add(ui.Warn, i18n.T("Port %d is in use by another program", a.endpoint.port), i18n.T("Only clients that connect over HTTP are affected."),
			fix{i18n.T("Try again"), func() { a.serveHTTP(); a.redraw() }}, fix{i18n.T("Use a free port"), a.useFreePort})
	}
	for _, client := range a.clients {
		status := client.status
		if status.State == clients.Moved && slices.Contains([]clients.Reason{clients.ProgramMissing, clients.OtherPort, clients.OtherToken}, status.Reason) {
			add(ui.Warn, i18n.T("%s cannot connect", client.Name), staleText(status.Reason), fix{i18n.T("Repair…"), func() { a.addClient(client, status.HTTP) }})
		}
	}
	return found
}
