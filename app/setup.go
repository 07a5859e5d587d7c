//go:build !headless

package app

import (
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// setupPage leads from first start to a working AI client in three steps.
func (a *app) setupPage(s *scope) ui.Object {
	a.window.offerSetup = true
	type connection struct {
		space space.Served
		user  string
	}
	connect := live(s, func() (now connection) {
		if len(a.state.Spaces) > 0 {
			now.space = a.state.Spaces[0]
			now.user = a.account(now.space).User
		}
		return now
	}, func(now connection) ui.Object { return a.connectStep(now.space, now.user) })

	type choice struct {
		clients          []clientView
		connected, works bool
	}
	pick := live(s, func() choice {
		return choice{a.clientViews(), len(a.state.Spaces) > 0, a.lastClientCall().Outcome == activity.OK}
	},
		func(now choice) ui.Object { return a.clientStep(now.connected, now.works) })

	type arrival struct {
		call  feed.Call
		ready bool
	}
	arrive := live(s, func() arrival { return arrival{a.lastClientCall(), a.anyClientReady()} },
		func(now arrival) ui.Object { return a.firstCallStep(now.call, now.ready) })

	return ui.Page(ui.Column(2, ui.Title(i18n.T("Let your AI assistant use Backlog")),
		ui.Note(i18n.T("Three steps, about a minute. It starts read-only, and your API key stays in this computer's keychain."))),
		connect, pick, arrive)
}

// step keeps its note and action beside the title, so that all three steps fit the window.
func step(number string, done bool, title, note string, action ui.Object, content ...ui.Object) ui.Object {
	const indent = 42
	head := ui.Row(14, ui.Step(number, done), ui.Grow(ui.Column(0, ui.Heading(title), ui.When(note != "", ui.Note(note)))), action)
	body := ui.Column(8, content...)
	return ui.Sheet(ui.Pad(12, 17, ui.Column(8, head, ui.When(len(body.Objects) > 0, ui.Row(0, ui.Width(indent, ui.Layers()), ui.Grow(body))))))
}

func (a *app) account(served space.Served) space.Account {
	if stored := a.state.Settings.Space(served.URL); stored != nil && !served.FromEnv {
		return space.Account{URL: served.URL, Space: stored.Name, User: stored.User}
	}
	return a.keys[served.URL].account
}

func (a *app) connectStep(space space.Served, user string) ui.Object {
	title := i18n.T("Connect your Backlog space")
	switch {
	case space.Demo:
		own := ui.NewButton(i18n.T("Connect my own space…"), func() { a.askForSpace("") })
		return step("1", true, title, i18n.T("You are using the demo space, which has sample projects."), ui.When(!a.options.Demo, own))
	case user != "":
		return step("1", true, title, i18n.T("Hello, %s. You are connected to %s.", user, spaceName(space)), nil)
	case space.URL != "":
		return step("1", true, title, i18n.T("You are connected to %s.", spaceName(space)), nil)
	}
	form := a.newSpaceForm("")
	demo := ui.NewButton(i18n.T("Try the demo without an account"), func() {
		a.change(func(s *settings.Settings) { s.UseDemo, s.On = true, true })
	}).Quiet()
	return step("1", false, title, "", nil, form.fields, ui.Row(8, form.connect, demo))
}

func (a *app) anyClientReady() bool {
	return len(a.lastSeen) > 0 || slices.ContainsFunc(a.clients, isAdded)
}

func isAdded(client clientInfo) bool { return client.status.State == clients.Added }

// clientStep lists fewer clients as the user gets on, which brings step 3 into sight.
func (a *app) clientStep(connected, works bool) ui.Object {
	picked := slices.ContainsFunc(a.clients, isAdded)
	var rows []ui.Object
	for _, client := range a.clients {
		// A key that Nulab's server holds can stand in for step 1.
		if client.status.Found && !works && (client.status.Nulab != nil || connected && (!picked || isAdded(client))) {
			rows = append(rows, a.clientRow(client, false))
		}
	}
	intro := i18n.T("That is the app you chat in, such as Claude Desktop, Cursor or VS Code.")
	if connected && !works && len(rows) == 0 && a.clients != nil {
		intro = i18n.T("No AI client was found on this computer. Install one, such as Claude Desktop, or pick yours from the full list.")
	}
	all := ui.NewButton(i18n.T("All clients"), func() { a.window.open(clientsPage) })
	return step("2", connected && a.anyClientReady(), i18n.T("Add it to your AI client"), intro, ui.When(connected, all),
		ui.When(len(rows) > 0, ui.Table(rows...)))
}

// lastClientCall is a client's newest call that worked or, failing that, that ended.
func (a *app) lastClientCall() (failed feed.Call) {
	const lookBack = 50
	for _, call := range a.calls.Newest(lookBack) {
		switch {
		case call.Client == windowClient || call.Outcome == activity.Running:
		case call.Outcome == activity.OK && (len(a.state.Spaces) == 0 || call.Demo != a.servesDemo()): // proves nothing about this space
		case call.Outcome == activity.OK:
			return call
		case failed.ID == "":
			failed = call
		}
	}
	return failed
}

func (a *app) firstCallStep(call feed.Call, ready bool) ui.Object {
	title := i18n.T("Ask your assistant")
	if call.Outcome == activity.OK {
		return step("3", true, i18n.T("It works"), i18n.T("%s called %s at %s.", clientName(call.Client), call.Tool, clock(call.Time)),
			ui.NewButton(i18n.T("See the activity"), func() { a.window.open(activityPage) }).Primary())
	}
	if !ready && call.ID == "" {
		return step("3", false, title, i18n.T("Its first call will show here."), nil)
	}
	prompt := i18n.T("Which Backlog projects can you see?")
	waiting := ui.Notice(ui.Accent, "", i18n.T("Waiting for the first call…"))
	if call.ID != "" {
		waiting = ui.Notice(ui.Warn, i18n.T("A call arrived but did not go through: %s", outcomeText(call.Entry)), reasonAdvice(call.Reason))
	}
	return step("3", false, title, i18n.T("Send it this: “%s”", prompt),
		ui.NewButton(i18n.T("Copy"), func() { a.copyText(prompt, i18n.T("Copied.")) }).WithIcon(theme.ContentCopyIcon()), waiting)
}
