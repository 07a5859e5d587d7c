//go:build !headless

package activitypage

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/review"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/commit"
)

// askToUndo shows what would be written back, and what would stay, before anything is.
func (p *Page) askToUndo(id string) {
	state.Background(p.Shell.Loop, func(context.Context) (commit.UndoPlan, error) {
		return p.Commits.PlanUndo(id)
	}, func(plan commit.UndoPlan, err error) {
		if err != nil {
			p.Shell.ShowError(i18n.T("The change was not undone"), err)
			return
		}
		// The plan has the newest first, and people saw them the other way round.
		changes := slices.Clone(plan.Changes)
		slices.Reverse(changes)
		title := i18n.T("Undo this change?")
		if count := countItems(changes); count > 1 {
			title = i18n.T("Undo the changes to %s items?", i18n.Number(count))
		}
		stays := strings.Join(staying(plan), "\n")
		body := ui.Column(10,
			ui.Body(i18n.T("The earlier values are written back to Backlog. If someone has edited them since, nothing is overwritten.")),
			ui.When(stays != "", ui.Notice(ui.Warn, "", stays)),
			ui.Height(280, review.NewView(p.Shell.Loop, changes).Content))
		p.Shell.Ask(shell.Wide, title, body, i18n.T("Undo"), (*ui.Button).Primary, func() { p.undo(id) })
	})
}

func countItems(changes []change.Change) int {
	items := map[string]bool{}
	for _, c := range changes {
		items[c.Target.String()] = true
	}
	return len(items)
}

// staying says, once for each sort, what the undo cannot take back.
func staying(plan commit.UndoPlan) (sentences []string) {
	add := func(sentence string) {
		if !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if slices.ContainsFunc(plan.Changes, func(c change.Change) bool { return c.Withdraw != nil }) {
		add(i18n.T("Comments are deleted. One that came with a change cannot be, so its text becomes “%s”.", commit.Withdrawn))
	}
	for _, stay := range plan.Stays {
		switch stay.What {
		case change.LastingItem:
			add(i18n.T("What the call created stays. Delete it in Backlog if it is not wanted."))
		case change.LastingDeletion:
			add(i18n.T("What the call deleted does not come back."))
		case change.LastingReadMark:
			add(i18n.T("What was marked as read stays so."))
		case change.LastingFiles:
			add(i18n.T("Attached files stay."))
		case change.LastingNotifications:
			add(i18n.T("Notifications were already sent."))
		default:
			add(i18n.T("Some things stay as they are, such as the history, sent notifications, files, and new or deleted items."))
		}
	}
	return sentences
}

// undo leaves the window free. The header shows the progress of a long one, with Stop.
func (p *Page) undo(id string) {
	state.Background(p.Shell.Loop, func(ctx context.Context) (commit.Undone, error) {
		return p.Pipeline.Undo(ctx, state.WindowCaller(), id)
	}, func(undone commit.Undone, err error) {
		count := i18n.Number(countItems(undone.TakenBack))
		switch {
		case err != nil && len(undone.TakenBack) > 0:
			rest := ui.Body(i18n.T("Items taken back so far: %s. Undo the same call again to go on.", count))
			p.Shell.Inform(i18n.T("The undo stopped halfway"), ui.Column(10, rest, shell.ErrorNotice(ui.Warn, err)))
		case err != nil:
			p.Shell.ShowError(i18n.T("The change was not undone"), err)
		case len(undone.TakenBack) == 0:
			p.Shell.Inform(i18n.T("Nothing was left to take back."), leftBehind(undone))
		default:
			p.Shell.Inform(i18n.T("The change was undone"), ui.Column(8, ui.Body(takenBack(undone)), leftBehind(undone)))
		}
	})
}

func takenBack(undone commit.Undone) string {
	const mostNamed = 5
	var keys []string
	for _, c := range undone.TakenBack {
		if !slices.Contains(keys, c.Key) {
			keys = append(keys, c.Key)
		}
	}
	if len(keys) > mostNamed {
		return i18n.T("Taken back: %s", i18n.T("%s items", i18n.Number(countItems(undone.TakenBack))))
	}
	return i18n.T("Taken back: %s", words.List(keys))
}

// leftBehind lists what the undo left in Backlog, in the English that the command line prints.
func leftBehind(undone commit.Undone) ui.Object {
	if len(undone.Left) == 0 {
		return ui.Layers()
	}
	return ui.Disclosure(i18n.T("What stays in Backlog"), ui.Note(strings.Join(undone.Left, "\n")))
}
