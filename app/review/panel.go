//go:build !headless

package review

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/settings"
)

// Desk is what the page, the dialog and the banner need to show and answer proposals.
type Desk struct {
	Shell     *shell.Shell
	Settings  *state.Settings
	Proposals *state.Proposals
}

// Panel follows one proposal: the question, then its progress, then what became of it.
type Panel struct {
	*Desk
	ID string
	// OnDone is called when nothing is left to tell. made is whether it was allowed and all of it was made.
	OnDone func(made bool)

	question *question // nil unless it is waiting
}

// Build returns a view that fills its height.
func (p *Panel) Build(s *state.Scope) ui.Object {
	type phase struct {
		state proposal.State
		since time.Time
	}
	return shell.Nested(s, func() phase {
		if open := p.Proposals.Find(p.ID); open != nil {
			return phase{open.State, open.Since}
		}
		return phase{}
	}, func(now phase, inner *state.Scope) ui.Object {
		p.question = nil
		switch now.state {
		case proposal.Waiting:
			p.question = newQuestion(p.Desk, p.Proposals.Find(p.ID))
			return p.question.build(inner)
		case proposal.Running:
			return p.running(inner)
		}
		return p.ending()
	})
}

// ending stays in sight only if a change failed, since the client may no longer be there to report it.
func (p *Panel) ending() ui.Object {
	slot := ui.NewSlot()
	state.Background(p.Shell.Loop, func(context.Context) (*proposal.Proposal, error) {
		return p.Proposals.Store.Get(p.ID)
	}, func(over *proposal.Proposal, err error) {
		if err != nil || !over.Approved {
			p.OnDone(false)
			return
		}
		var failures Text
		failures.AddFailures(over)
		if len(failures.Brief) == 0 {
			p.OnDone(over.State == proposal.Done)
			return
		}
		pane := NewPane()
		pane.Set(failures)
		done := ui.NewButton(i18n.T("Close"), func() { p.OnDone(false) }).Primary()
		slot.Set(ui.Column(10, ui.Heading(i18n.T("Not everything was changed")), ui.Note(Tally(over)),
			ui.Grow(ui.Sheet(pane.Content)), ui.Row(8, ui.Spacer(), done)))
	})
	return slot.Box
}

// heldBack says why allowed changes would not be made now, or is "".
func (d *Desk) heldBack(p *proposal.Proposal) string {
	if !d.Settings.On {
		return i18n.T("The switch is off. Nothing is changed until it is on again.")
	}
	served, err := d.Settings.Space(p.Space.URL)
	if err != nil {
		return "" // a client's own environment may connect it, and that client then makes the changes
	}
	isReadOnly := func(project change.Project) bool { return served.Level(project.Backlog()) < settings.Ask }
	if slices.ContainsFunc(p.Pending(), func(i int) bool { return slices.ContainsFunc(p.Changes[i].Projects(), isReadOnly) }) {
		return i18n.T("The access level no longer allows this. Nothing is changed until it is raised again.")
	}
	return ""
}

func (d *Desk) heldBackNotice(s *state.Scope, id string) ui.Object {
	// It is worked out only after a new reading, because a proposal may have a thousand changes.
	slot := ui.NewSlot()
	state.OnChange(s, func() int { return d.Settings.Readings }, func(int) {
		if open := d.Proposals.Find(id); open != nil {
			reason := d.heldBack(open)
			slot.Set(ui.When(reason != "", ui.Notice(ui.Warn, "", reason)))
		}
	})
	return slot.Box
}
