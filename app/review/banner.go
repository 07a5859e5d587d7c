//go:build !headless

package review

import (
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/mcp/proposal"
)

// Banner shows grants and waiting or running proposals in the header, so that a buried dialog is not missed.
func (d *Dialog) Banner(s *state.Scope, onReviewPage func() bool) ui.Object {
	type news struct {
		waiting       int
		oldest, batch string
		granted       string
	}
	return shell.Nested(s, func() (now news) {
		now.granted = d.grantsText()
		if !onReviewPage() {
			now.waiting, now.oldest, now.batch = len(d.Proposals.Waiting), firstID(d.Proposals.Waiting), firstID(d.Proposals.Running)
		}
		return now
	}, func(now news, inner *state.Scope) ui.Object {
		if now == (news{}) {
			return nil
		}
		return ui.Column(6, d.waitingNotice(now.waiting, now.oldest), d.batchNotice(inner, now.batch), d.grantNotice(now.granted))
	})
}

func firstID(proposals []*proposal.Proposal) string {
	if len(proposals) == 0 {
		return ""
	}
	return proposals[0].ID
}

func (d *Dialog) waitingNotice(count int, id string) ui.Object {
	if count == 0 {
		return nil
	}
	oldest := d.Proposals.Find(id)
	text := sentence.Proposal(oldest)
	if count > 1 {
		text = i18n.T("%d changes are waiting for your approval", count)
	}
	return ui.Notice(ui.Warn, "", text, ui.NewButton(i18n.T("Review…"), func() {
		if !d.Raise() {
			d.Shell.Open(place.Review.At(id))
		}
	}).Primary())
}

func (d *Dialog) batchNotice(s *state.Scope, id string) ui.Object {
	if id == "" {
		return nil
	}
	batch := d.Proposals.Find(id)
	return ui.Row(12, ui.Grow(ui.Note(sentence.Proposal(batch)).OneLine()), ui.Grow(d.meter(s, id)))
}

func (d *Dialog) grantsText() string {
	const most = 3
	var lines []string
	for _, grant := range d.Proposals.Grants[:min(len(d.Proposals.Grants), most)] {
		lines = append(lines, state.GrantText(grant))
	}
	return strings.Join(lines, "\n")
}

func (d *Dialog) grantNotice(granted string) ui.Object {
	end := ui.NewButton(i18n.T("Ask again from now"), func() {
		d.Proposals.RevokeGrants(func(err error) {
			if err != nil {
				d.Shell.ShowError(i18n.T("The setting was not saved"), err)
			}
		})
	})
	return ui.When(granted != "", ui.Notice(ui.Accent, "", granted, end))
}
