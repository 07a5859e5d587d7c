//go:build !headless

package setuppage

import (
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/clientedit"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
)

func (p *Page) anyClientAdded() bool { return slices.ContainsFunc(p.Clients.All, state.Client.IsAdded) }

func (p *Page) anyClientReady() bool { return len(p.Calls.LastSeen) > 0 || p.anyClientAdded() }

// clientStep lists fewer clients as the user gets on, which brings the last step into sight.
func (p *Page) clientStep(s *state.Scope) ui.Object {
	type progress struct {
		clients                 []clientedit.View
		connected, ready, works bool
	}
	return shell.Live(s, func() progress {
		return progress{p.Editor.Views(), p.connected(), p.anyClientReady(), p.clientHasReached()}
	}, func(now progress) ui.Object {
		var rows []ui.Object
		for _, client := range p.Clients.All {
			isNext := now.connected && (!p.anyClientAdded() || client.IsAdded())
			// A key that Nulab's server holds can stand in for the first step.
			if client.Status.Found && !now.works && (isNext || client.Status.Nulab != nil) {
				rows = append(rows, p.Editor.Row(client, false))
			}
		}
		this := step{
			number: "3",
			done:   now.connected && now.ready,
			title:  i18n.T("Add it to your AI client"),
			note:   i18n.T("That is the app you chat in, such as Claude Desktop, Cursor or VS Code."),
			action: ui.When(now.connected, ui.NewButton(i18n.T("All clients"), func() { p.Shell.Open(place.Clients.Top()) })),
		}
		if now.connected && !now.works && len(rows) == 0 && now.clients != nil {
			this.note = i18n.T("No AI client was found on this computer. Install one, such as Claude Desktop, or pick yours from the full list.")
		}
		return this.with(ui.When(len(rows) > 0, ui.Table(rows...)))
	})
}

func (p *Page) clientHasReached() bool {
	call := p.lastClientCall()
	return call != nil && call.Facts().Outcome == activity.OK
}

// lastClientCall is a client's newest call that worked or, failing that, that ended.
func (p *Page) lastClientCall() (failed *feed.Call) {
	const lookBack = 50
	for _, call := range p.Calls.Newest(lookBack) {
		facts := call.Facts()
		switch {
		case facts.Kind == feed.Access, facts.Transport == activity.App.Transport, facts.Transport == "":
		case facts.Outcome == activity.Running:
		case facts.Outcome == activity.OK && p.connected() && facts.Demo == p.Settings.ServesDemo():
			return call
		case facts.Outcome != activity.OK && failed == nil:
			failed = call
		}
	}
	return failed
}

func (p *Page) firstCallStep(s *state.Scope) ui.Object {
	type arrival struct {
		call  *feed.Call
		ready bool
	}
	return shell.Live(s, func() arrival { return arrival{p.lastClientCall(), p.anyClientReady()} }, func(now arrival) ui.Object {
		call := now.call
		this := step{number: "4", title: i18n.T("Ask your assistant")}
		if call != nil && call.Facts().Outcome == activity.OK {
			this.done, this.title = true, i18n.T("It works")
			this.note = i18n.T("%s reached Backlog at %s.", call.Facts().Client, words.Clock(call.Time))
			this.action = ui.NewButton(i18n.T("See the activity"), func() { p.Shell.Open(place.Activity.Top()) }).Primary()
			return this.with()
		}
		if !now.ready && call == nil {
			this.note = i18n.T("Its first call will show here.")
			return this.with()
		}
		prompt := i18n.T("Which Backlog projects can you see?")
		this.note = i18n.T("Send it this: “%s”", prompt)
		this.action = ui.NewButton(i18n.T("Copy"), func() { p.Shell.Copy(prompt, i18n.T("Copied.")) }).WithIcon(theme.ContentCopyIcon())
		if call == nil {
			return this.with(ui.Notice(ui.Accent, "", i18n.T("Waiting for the first call…")))
		}
		facts := call.Facts()
		title := i18n.T("A call arrived but did not go through: %s", words.Outcome(facts.Outcome, facts.Reason))
		return this.with(ui.Notice(ui.Warn, title, words.Advice(facts.Reason)))
	})
}
