//go:build !headless

// Package indexcard turns a space's local index on and off, and shows what it holds.
package indexcard

import (
	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Card makes the view, for Get started and for Settings.
type Card struct {
	Shell    *shell.Shell
	Settings *state.Settings
	Projects *state.Projects
	Indexes  *state.Indexes
}

// Build returns the view for one space.
func (c *Card) Build(s *state.Scope, served space.Served) ui.Object {
	title := i18n.T("Search index")
	if served.Demo {
		return ui.Setting(title, i18n.T("The demo space has one, in memory."))
	}
	c.Indexes.Read()
	return shell.Nested(s, func() bool {
		_, isOn := c.Settings.IndexOf(served)
		return isOn
	}, func(isOn bool, inner *state.Scope) ui.Object {
		if isOn {
			return c.running(inner, title, served)
		}
		offer := i18n.T("Keeps an encrypted copy of the visible projects on this computer, so that AI clients can search everything and ask about the past.")
		contract := i18n.T("Check first that your company and its contract with Nulab allow a copy.")
		turnOn := ui.NewButton(i18n.T("Turn on"), func() { c.Indexes.TurnOn(served.URL, settings.Index{}) })
		return ui.Setting(title, offer+"\n"+contract, turnOn)
	})
}

// running changes its texts in place, so that the menu survives each reading.
func (c *Card) running(s *state.Scope, title string, served space.Served) ui.Object {
	status := func() state.IndexStatus {
		status, _ := c.Indexes.Of(served.URL)
		return status
	}
	c.Projects.Of(served.URL) // asks for them now, for the dialog that chooses among them
	holdings, meter := ui.Note(""), ui.NewMeter()
	state.OnChange(s, func() string { return describe(status(), c.Settings.On) }, holdings.Set)
	state.OnChange(s, func() [2]int { return [2]int{status().Done, status().Left} }, func(now [2]int) { meter.Set(now[0], now[0]+now[1]) })
	progress := shell.Live(s, func() bool { return status().IsComplete() }, func(complete bool) ui.Object { return ui.When(!complete, meter) })
	type trouble struct {
		err     error
		problem string
	}
	troubles := shell.Live(s, func() trouble { return trouble{status().Err, status().Problem} }, func(now trouble) ui.Object {
		if now.err != nil {
			return shell.ErrorNotice(ui.Warn, now.err, ui.NewButton(i18n.T("Try again"), c.Indexes.Read))
		}
		stalled := ui.Notice(ui.Warn, i18n.T("Part of it could not be fetched. It is tried again later."), i18n.T("Technical details: %s", now.problem))
		return ui.When(now.problem != "", stalled)
	})
	_, isStored := c.Settings.Stored().Indexes[served.URL] // otherwise the environment has turned it on
	actions := ui.Menu(i18n.T("Manage"),
		fyne.NewMenuItem(i18n.T("Choose what it keeps…"), func() { c.choose(served) }),
		fyne.NewMenuItem(i18n.T("Turn off and delete…"), func() { c.askToDelete(served) }))
	return ui.Column(8, ui.Row(12, ui.Grow(ui.Column(1, ui.Body(title), holdings)), ui.When(isStored, actions)), progress, troubles)
}

func describe(status state.IndexStatus, switchedOn bool) string {
	items := status.Items
	held := words.List([]string{
		i18n.T("Issues: %s", i18n.Number(items[index.Issue])),
		i18n.T("comments: %s", i18n.Number(status.Comments)),
		i18n.T("pages: %s", i18n.Number(items[index.Wiki]+items[index.Document])),
		words.Size(int(status.Bytes)),
	})
	switch {
	case status.IsComplete():
		return held + "\n" + i18n.T("Complete. Last compared with Backlog: %s", words.Clock(status.Checked))
	case !switchedOn:
		return held + "\n" + i18n.T("It waits while the switch is off.")
	}
	return held + "\n" + i18n.T("Being filled: %s. What it holds can be searched already.", status.Progress())
}

func (c *Card) askToDelete(served space.Served) {
	consequence := i18n.T("The copy is deleted from this computer. Nothing changes in Backlog, and searches go back to Backlog's own.")
	c.Shell.ConfirmLoss(i18n.T("Turn the index off?"), consequence, i18n.T("Delete"), func() { c.Indexes.TurnOff(served.URL) })
}
