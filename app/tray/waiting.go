//go:build !headless

package tray

import (
	"slices"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/notify"
	"backlog-mcp/app/place"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
)

// waitingWatch keeps one notification about what waits for the user, and opens the dialog for a call that is waiting.
type waitingWatch struct {
	notes *notes
	open  func(place.Place)
	// told is the ids that the notification is about.
	told []string
}

func (w *waitingWatch) follow(waiting []*proposal.Proposal) {
	var ids []string
	var fresh *proposal.Proposal
	for _, p := range waiting {
		ids = append(ids, p.ID)
		if !slices.Contains(w.told, p.ID) && time.Since(p.Since) < pipeline.CallTimeout {
			fresh = p
		}
	}
	if slices.Equal(ids, w.told) {
		return
	}
	w.told = ids
	if len(waiting) == 0 {
		w.notes.withdraw(waitingTopic)
		return
	}
	newest := waiting[len(waiting)-1]
	note := notify.Note{Title: waitingTitle(len(waiting)), Body: sentence.Proposal(newest), Stays: true}
	w.notes.show(waitingTopic, note, place.Approval.At(newest.ID))
	if fresh != nil {
		w.open(place.Approval.At(fresh.ID))
	}
}

func waitingTitle(count int) string {
	if count == 1 {
		return i18n.T("A change is waiting for your approval")
	}
	return i18n.T("%d changes are waiting for your approval", count)
}

// waiting lists what waits, newest first, under a row that counts it.
func (m *menu) waiting() (rows []row) {
	waiting := m.tray.Proposals.Waiting
	if len(waiting) == 0 {
		return nil
	}
	rows = append(rows, m.leadTo(waitingTitle(len(waiting))+"…", place.Review.Top()))
	for _, p := range slices.Backward(waiting) {
		rows = append(rows, m.leadTo("    "+sentence.Proposal(p), place.Approval.At(p.ID)))
	}
	return rows
}

func (m *menu) batches() (rows []row) {
	for _, p := range m.tray.Proposals.Running {
		finished, total := p.Counts()
		label := i18n.T("Making changes for %s: %s of %s", words.Client(p.Client), i18n.Number(finished), i18n.Number(total))
		rows = append(rows, m.leadTo(label, place.Review.At(p.ID)))
	}
	return rows
}

// grants lists the first few, and the way to end them all.
func (m *menu) grants() (rows []row) {
	grants := m.tray.Proposals.Grants
	for _, grant := range grants[:min(len(grants), menuGrants)] {
		rows = append(rows, row{label: state.GrantText(grant)})
	}
	if len(rows) > 0 {
		rows = append(rows, row{i18n.T("Ask again from now"), m.tray.revokeGrants})
	}
	return rows
}

func (t *tray) revokeGrants() {
	t.Proposals.RevokeGrants(func(err error) {
		if err != nil {
			t.notes.failure(i18n.T("The setting was not saved"), err)
		}
	})
}
