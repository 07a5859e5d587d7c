//go:build !headless

package settingspage

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/doctor"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
)

func (p *Page) diagnosis(s *state.Scope) ui.Object {
	var checks []doctor.Check // nil while they run
	run := func() {
		checks = nil
		state.Background(p.Shell.Loop, func(ctx context.Context) ([]doctor.Check, error) {
			return doctor.Run(ctx, p.Host), nil
		}, func(found []doctor.Check, _ error) { checks = worstFirst(found) })
	}
	run()
	return shell.Live(s, func() []doctor.Check { return checks }, func(checks []doctor.Check) ui.Object {
		if checks == nil {
			return ui.Notice(ui.Neutral, i18n.T("Checking…"), i18n.T("The keychain, the network, your key, the port and each AI client."))
		}
		again := ui.NewButton(i18n.T("Check again"), func() {
			run()
			p.Shell.Redraw()
		})
		return p.report(checks, again.WithIcon(theme.ViewRefreshIcon()))
	})
}

func worstFirst(checks []doctor.Check) []doctor.Check {
	return slices.SortedStableFunc(slices.Values(checks), func(a, b doctor.Check) int { return cmp.Compare(b.Status, a.Status) })
}

func (p *Page) report(checks []doctor.Check, actions ...ui.Object) ui.Object {
	verdict := [...]string{i18n.T("Everything works"), i18n.T("It works, but something needs a look"), i18n.T("Something does not work")}
	worst := checks[0].Status
	var rows []ui.Object
	for _, check := range checks {
		rows = append(rows, p.checkRow(check))
	}
	return ui.Column(14, ui.Notice(checkTone(worst), verdict[worst], "", actions...), ui.Table(rows...))
}

func checkTone(status doctor.Status) ui.Tone { return [...]ui.Tone{ui.Good, ui.Warn, ui.Bad}[status] }

func (p *Page) checkRow(check doctor.Check) ui.Object {
	if detail, fix, ok := i18n.Finding(check.Code, check.Subject); ok {
		check.Detail, check.Fix = detail, fix
	}
	finding := ui.Column(1,
		ui.Body(check.Detail),
		ui.When(check.Fix != "", ui.Note(check.Fix)),
		ui.When(check.Cause != "", ui.Note(i18n.T("Technical details: %s", check.Cause))))
	return ui.Row(12, ui.ToneIcon(checkTone(check.Status)), ui.Grow(finding), ui.When(check.Status != doctor.OK, p.shortcut(check)))
}

// shortcut leads to the page on which a finding is mended, if there is one.
func (p *Page) shortcut(check doctor.Check) ui.Object {
	if check.Topic == "client" {
		return ui.NewButton(i18n.T("Clients"), func() { p.Shell.Open(place.Clients.Top()) })
	}
	tabs := map[string]place.Place{"key": place.Spaces, "proxy": place.Network, "port": place.Network, "login": place.General}
	tab, ok := tabs[check.Topic]
	return ui.When(ok, ui.NewButton(i18n.T("Settings"), func() { p.Shell.Open(tab) }))
}
