//go:build !headless

package review

import (
	"errors"
	"slices"
	"strings"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// armingDelay is how long a question is in sight, with the keys and the pointer at rest, before its
// buttons work. Input that was meant for another window, or for the question before, then answers nothing.
const armingDelay = time.Second

// question asks whether a waiting proposal may be made.
type question struct {
	*Desk
	proposal *proposal.Proposal
	choice   *choice
	view     *View

	reason             *ui.Input
	deny, grant, allow *ui.Button
	failure            ui.Slot

	// shown turns true once the changes are in sight, and answered while an answer is being saved.
	shown, armed, answered bool
	// arming counts restarts of the delay, so that an overtaken timer does nothing.
	arming int
}

func newQuestion(desk *Desk, waiting *proposal.Proposal) *question {
	q := &question{Desk: desk, proposal: waiting, choice: newChoice(waiting), failure: ui.NewSlot()}
	q.view = newView(desk.Shell.Loop, q.choice.changes, q.choice, func() {
		if !q.shown {
			q.shown = true
			q.disarm()
		}
	})
	q.reason = ui.NewInput(i18n.T("Reason for denying (optional)"), "")
	q.deny = ui.NewButton(i18n.T("Deny"), q.answerNo)
	q.grant = ui.NewButton(i18n.T("Allow for 15 minutes"), func() { q.answerYes(true) }).Guarded()
	q.allow = ui.NewButton("", func() { q.answerYes(false) }).Guarded().Primary()
	if slices.ContainsFunc(q.choice.changes, isDeletion) {
		q.allow.Dangerous()
	}
	return q
}

func isDeletion(c change.Change) bool { return c.Action == change.Delete }

func (q *question) build(s *state.Scope) ui.Object {
	buttons := ui.Row(8, ui.Grow(q.reason), q.deny, ui.When(q.proposal.Grantable(), q.grant), q.allow)
	q.choice.observe(func() {
		q.allow.SetLabel(q.allowLabel())
		q.enable()
		buttons.Refresh()
	})
	heading := ui.Column(2, ui.Heading(sentence.Wish(q.proposal.Client, q.choice.changes)), ui.Note(q.facts()).OneLine())
	return ui.Column(10, heading, q.warning(), q.heldBackNotice(s, q.proposal.ID), ui.Grow(q.view.Content), q.failure.Box, buttons)
}

func (q *question) allowLabel() string {
	const longest = 36
	ticked := q.choice.ticked()
	if len(ticked) == 0 {
		return i18n.T("Nothing is ticked")
	}
	return text.Shorten(sentence.Order(ticked), longest)
}

func (q *question) facts() string {
	facts := []string{words.Space(q.proposal.Space)}
	var projects []string
	for _, c := range q.choice.changes {
		for _, project := range c.Projects() {
			if project.Key != "" && !slices.Contains(projects, project.Key) {
				projects = append(projects, project.Key)
			}
		}
	}
	if len(projects) > 0 {
		facts = append(facts, words.List(projects))
	}
	facts = append(facts, i18n.T("Asked at %s", words.Clock(q.proposal.At)))
	if q.proposal.OutlivesCall() {
		facts = append(facts, i18n.T("Waits until %s", words.Clock(q.proposal.Touched.Add(proposal.Lifetime))))
	} else {
		facts = append(facts, i18n.T("A custom tool needs the answer now"))
	}
	return strings.Join(facts, "  ·  ")
}

func (q *question) warning() ui.Object {
	changes := q.choice.changes
	var duplicates []string
	for _, c := range changes {
		duplicates = append(duplicates, c.Duplicates...)
	}
	switch made := progressOf(q.proposal).made; {
	case slices.ContainsFunc(changes, isDeletion):
		return ui.Notice(ui.Bad, "", i18n.T("This deletes something in Backlog, which cannot be undone."))
	case !q.proposal.Grantable():
		return ui.Notice(ui.Warn, "", i18n.T("This is always asked, as for a file from outside your upload folders. Check it with care."))
	case made > 0:
		return ui.Notice(ui.Warn, "", i18n.T("This batch was interrupted after %s changes. These are the rest.", i18n.Number(made)))
	case len(duplicates) > 0:
		const longest = 160
		return ui.Notice(ui.Warn, "", i18n.T("Backlog may have this already: %s", text.Shorten(words.List(duplicates), longest)))
	}
	return nil
}

func (q *question) enable() {
	usable := q.armed && !q.answered
	q.deny.SetEnabled(usable)
	q.allow.SetEnabled(usable && len(q.choice.skipped()) < len(q.choice.changes))
	// Someone who leaves an item out wants to go on checking.
	q.grant.SetEnabled(usable && q.choice.isAll())
}

func (q *question) disarm() {
	q.armed = false
	q.enable()
	q.arming++
	arming := q.arming
	q.Shell.After(armingDelay, func() {
		if q.arming == arming && q.shown {
			q.armed = true
			q.enable()
		}
	})
}

func (q *question) answerYes(forAWhile bool) {
	q.Proposals.Allow(q.proposal, q.choice.skipped(), forAWhile, q.awaitSaving())
}

func (q *question) answerNo() {
	q.Proposals.Deny(q.proposal, strings.TrimSpace(q.reason.Text), q.awaitSaving())
}

// awaitSaving locks the buttons. The next reading of the proposals takes the question away.
func (q *question) awaitSaving() (done func(error)) {
	q.answered = true
	q.enable()
	return func(err error) {
		if err != nil && !errors.Is(err, proposal.ErrDecided) {
			q.answered = false
			q.enable()
			q.failure.Set(shell.ErrorNotice(ui.Bad, err))
		}
	}
}
