//go:build !headless

package app

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/doctor"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
)

func (a *app) doctorSettings(s *scope) ui.Object {
	var checks []doctor.Check // nil while they run
	run := func() {
		checks = nil
		background(a, func(ctx context.Context) ([]doctor.Check, error) { return doctor.Run(ctx, a.host), nil }, func(found []doctor.Check, _ error) {
			checks = slices.SortedStableFunc(slices.Values(found), func(a, b doctor.Check) int { return cmp.Compare(b.Status, a.Status) })
		})
	}
	run()
	return live(s, func() []doctor.Check { return checks }, func(checks []doctor.Check) ui.Object {
		if checks == nil {
			return ui.Notice(ui.Neutral, i18n.T("Checking…"), i18n.T("The keychain, the network, your key, the port and each AI client."))
		}
		verdict := [...]string{i18n.T("Everything works"), i18n.T("It works, but something needs a look"), i18n.T("Something does not work")}
		worst := checks[0].Status
		var rows []ui.Object
		for _, check := range checks {
			rows = append(rows, a.checkRow(check))
		}
		again := ui.NewButton(i18n.T("Check again"), func() { run(); a.redraw() }).WithIcon(theme.ViewRefreshIcon())
		return ui.Column(14, ui.Notice(checkTone(worst), verdict[worst], "", again), ui.Table(rows...))
	})
}

func checkTone(status doctor.Status) ui.Tone { return [...]ui.Tone{ui.Good, ui.Warn, ui.Bad}[status] }

func (a *app) checkRow(check doctor.Check) ui.Object {
	if detail, fix, ok := i18n.Finding(check.Code, check.Subject); ok {
		check.Detail, check.Fix = detail, fix
	}
	words := ui.Column(1, ui.Body(check.Detail), ui.When(check.Fix != "", ui.Note(check.Fix)), ui.When(check.Cause != "", ui.Note(check.Cause)))
	return ui.Row(12, ui.ToneIcon(checkTone(check.Status)), ui.Grow(words), ui.When(check.Status != doctor.OK, a.checkShortcut(check)))
}

// checkShortcut leads to the page on which a finding is mended, if there is one.
func (a *app) checkShortcut(check doctor.Check) ui.Object {
	if check.Topic == "client" {
		return ui.NewButton(i18n.T("Clients"), func() { a.window.open(clientsPage) })
	}
	tab, ok := map[string]settingsTab{"key": spacesTab, "proxy": networkTab, "port": networkTab, "login": generalTab}[check.Topic]
	return ui.When(ok, ui.NewButton(i18n.T("Settings"), func() { a.window.openSettings(tab) }))
}
