//go:build !headless

package review

import (
	"errors"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// progress counts a proposal's changes by what became of them.
type progress struct{ made, failed, leftOut, needless, left int }

func progressOf(p *proposal.Proposal) (counts progress) {
	for i, c := range p.Changes {
		switch outcome := p.Outcome(i); {
		case outcome.Result == change.Denied:
			counts.leftOut++
		case outcome.Result == change.Done:
			counts.made++
		case isFailure(outcome):
			counts.failed++
		case outcome.IsSettled(), c.DoesNothing():
			counts.needless++
		default:
			counts.left++
		}
	}
	return counts
}

func isFailure(outcome change.Outcome) bool {
	return outcome.Error != "" || outcome.Result == change.Partial
}

// Tally says what became of a proposal's changes, as "Made: 28, Failed: 1, Left out: 1" does.
func Tally(p *proposal.Proposal) string {
	var parts []string
	add := func(label string, count int) {
		if count > 0 {
			parts = append(parts, i18n.T("%s: %s", label, i18n.Number(count)))
		}
	}
	counts := progressOf(p)
	add(i18n.T("Made"), counts.made)
	add(i18n.T("Failed"), counts.failed)
	add(i18n.T("Left out"), counts.leftOut)
	add(i18n.T("Already so"), counts.needless)
	add(i18n.T("Not made"), counts.left)
	return words.List(parts)
}

// AddFailures appends each change of a proposal that went wrong, and why.
func (t *Text) AddFailures(p *proposal.Proposal) {
	for i, c := range p.Changes {
		outcome := p.Outcome(i)
		if !isFailure(outcome) {
			continue
		}
		t.AddLine(ui.HeadingLine, sentence.Heading(c))
		t.AddLine(ui.RemovedLine, failureWords(outcome))
		// The record has the cause as the client was told it, in English.
		t.AddLine(ui.LabelLine, outcome.Error)
	}
}

func failureWords(outcome change.Outcome) string {
	var unsaved []string
	for _, field := range outcome.NotSaved {
		unsaved = append(unsaved, sentence.FieldName(field))
	}
	switch {
	case len(unsaved) > 0:
		return i18n.T("Backlog did not save: %s", words.List(unsaved))
	case outcome.Result == change.Partial:
		return i18n.T("Only a part of this change was made.")
	case outcome.Result == change.Unknown:
		return words.Advice("outcome_unknown")
	}
	return i18n.T("This change was not made. Backlog refused it, or the item has changed since it was proposed.")
}

// running shows what is being made, under its progress.
func (p *Panel) running(s *state.Scope) ui.Object {
	open := p.Proposals.Find(p.ID)
	allowed := sentence.Allowed(open)
	return ui.Column(10, ui.Heading(sentence.Work(open.Client, allowed)), p.meter(s, p.ID), p.heldBackNotice(s, p.ID),
		ui.Note(i18n.T("It goes on in the background. Stop ends it for good; what was changed by then can be undone under Activity.")),
		ui.Grow(NewView(p.Shell.Loop, allowed).Content))
}

// meter is a proposal's progress bar, count and Stop button.
func (d *Desk) meter(s *state.Scope, id string) ui.Object {
	bar, count := ui.NewMeter(), ui.Note("").OneLine()
	state.OnChange(s, func() int { return d.Proposals.Readings }, func(int) {
		open := d.Proposals.Find(id)
		if open == nil {
			return
		}
		counts := progressOf(open)
		done := counts.made + counts.failed
		bar.Set(done, done+counts.left)
		count.Set(i18n.T("%s of %s done", i18n.Number(done), i18n.Number(done+counts.left)))
	})
	stop := ui.NewButton(i18n.T("Stop"), func() {
		d.Proposals.Stop(id, func(err error) {
			if err != nil && !errors.Is(err, proposal.ErrDecided) {
				d.Shell.ShowError(i18n.T("It was not stopped"), err)
			}
		})
	})
	return ui.Row(12, ui.Grow(bar), ui.Width(130, count), stop)
}
