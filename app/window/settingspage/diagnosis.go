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

// checkup is one run of the doctor's checks.
type checkup struct {
	full        bool
	done, total int
	// checks is nil while they run.
	checks []doctor.Check
	cancel context.CancelFunc
}

// startCheckup ends the one before. Closing the window does not wait for it, since it only reads.
func (p *Page) startCheckup(full bool) {
	if p.checkup != nil {
		p.checkup.cancel()
	}
	ctx, cancel := context.WithCancel(p.Shell.Context())
	run := &checkup{full: full, cancel: cancel}
	p.checkup = run
	p.Shell.Go(func(context.Context) {
		var found []doctor.Check
		if full {
			found = doctor.RunFull(ctx, p.Host, func(done, total int) {
				p.Shell.Post(func() { run.done, run.total = done, total })
			})
		} else {
			found = doctor.Run(ctx, p.Host)
		}
		p.Shell.Post(func() { run.checks = found })
	})
}

func (p *Page) diagnosis(s *state.Scope) ui.Object {
	if p.checkup == nil || !p.checkup.full { // a full one takes long enough to be worth keeping
		p.startCheckup(false)
	}
	type stage struct {
		full   bool
		checks []doctor.Check
	}
	return shell.Nested(s, func() stage { return stage{p.checkup.full, p.checkup.checks} }, func(now stage, inner *state.Scope) ui.Object {
		switch {
		case now.checks == nil && now.full:
			return p.fullProgress(inner)
		case now.checks == nil:
			return ui.Notice(ui.Neutral, i18n.T("Checking…"), i18n.T("The keychain, the network, your key, the port and each AI client."))
		}
		again := p.checkButton(i18n.T("Check again"), false).WithIcon(theme.ViewRefreshIcon())
		return p.report(worstFirst(now.checks), again, p.fullCheckRow())
	})
}

func (p *Page) checkButton(label string, full bool) *ui.Button {
	return ui.NewButton(label, func() {
		p.startCheckup(full)
		p.Shell.Redraw()
	})
}

func (p *Page) fullProgress(s *state.Scope) ui.Object {
	meter := ui.NewMeter()
	state.OnChange(s, func() [2]int { return [2]int{p.checkup.done, p.checkup.total} }, func(now [2]int) { meter.Set(now[0], now[1]) })
	return ui.Card(ui.Setting(i18n.T("Checking…"), i18n.T("This can take a minute or two."), p.checkButton(i18n.T("Cancel"), false)), meter)
}

// fullCheckRow offers the full check or, after it, its report.
func (p *Page) fullCheckRow() ui.Object {
	if !p.checkup.full {
		purpose := i18n.T("Tries every reading tool on your space. It changes nothing.")
		return ui.Setting(i18n.T("Full check"), purpose, p.checkButton(i18n.T("Run"), true))
	}
	report := doctor.Report(p.checkup.checks)
	copyReport := ui.NewButton(i18n.T("Copy the report"), func() { p.Shell.Copy(report, i18n.T("Copied.")) })
	privacy := i18n.T("The report holds no name, key, address or text from your space, so it can go into a bug report.")
	return ui.Setting(i18n.T("Full check"), privacy, copyReport.WithIcon(theme.ContentCopyIcon()))
}

func worstFirst(checks []doctor.Check) []doctor.Check {
	return slices.SortedStableFunc(slices.Values(checks), func(a, b doctor.Check) int { return cmp.Compare(b.Status, a.Status) })
}

func (p *Page) report(checks []doctor.Check, again, fullCheck ui.Object) ui.Object {
	verdict := [...]string{i18n.T("Everything works"), i18n.T("It works, but something needs a look"), i18n.T("Something does not work")}
	worst := checks[0].Status
	var rows []ui.Object
	for _, check := range checks {
		rows = append(rows, p.checkRow(check))
	}
	return ui.Column(14, ui.Notice(checkTone(worst), verdict[worst], "", again), ui.Table(fullCheck), ui.Table(rows...))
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
