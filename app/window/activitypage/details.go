//go:build !headless

package activitypage

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
)

func (v *activityView) details(call feed.Call) ui.Object {
	if call.ID == "" {
		return nil
	}
	fact := func(label, value string) ui.Object {
		return ui.Grow(ui.Column(0, ui.Note(label).OneLine(), ui.Body(cmp.Or(value, "–")).OneLine()))
	}
	space := call.Space
	if call.Demo {
		space = i18n.T("demo space")
	}
	client := words.Client(call.Client)
	if call.Transport != "" && call.Client != words.WindowClient {
		client += " (" + call.Transport + ")"
	}
	word, tone := callOutcome(call)
	title := ui.Row(10, ui.Badge(tone, word), ui.Grow(ui.Strong(strings.TrimSpace(call.Tool+"  "+call.Target)).OneLine()),
		ui.When(canUndo(call), ui.NewButton(i18n.T("Undo…"), func() { v.undo(call) }).WithIcon(theme.ContentUndoIcon())),
		ui.NewButton("", func() { v.selected = ""; v.Shell.Redraw() }).Quiet().WithIcon(theme.CancelIcon()))
	note := callNote(call)
	restores := ui.NewSlot()
	if canUndo(call) {
		state.Background(v.Shell.Loop, v.undoChanges(call), func(changes []approval.Change, err error) {
			restores.Set(ui.When(err == nil, ui.Note(i18n.T("Undo restores %s", changedFields(changes, 3, "; ")))))
		})
	}
	return ui.Sheet(ui.Pad(10, 16, ui.Column(6, title, ui.When(note != "", ui.Note(note)),
		ui.When(call.Targets != nil, ui.Note(text.Shorten(call.AllTargets(), 300))), restores.Box,
		ui.Row(12, fact(i18n.T("Time"), call.Time.Local().Format(time.DateTime)), fact(i18n.T("Client"), client),
			fact(i18n.T("Space"), space), fact(i18n.T("Call ID"), call.ID)),
		ui.Row(12, fact(i18n.T("Took"), words.Duration(call.Duration)), fact(i18n.T("Requests to Backlog"), i18n.Number(call.Requests)),
			fact(i18n.T("Of those, writes"), i18n.Number(call.Writes)), fact(i18n.T("Result size"), words.Size(call.Bytes))))))
}

func canUndo(call feed.Call) bool {
	return call.Undoable && !call.Undone && !inAnotherDemo(call) && time.Since(call.Time) < activity.UndoLifetime
}

func inAnotherDemo(call feed.Call) bool {
	return call.Demo && (call.Transport == "stdio" || call.Transport == "cli")
}

func callNote(call feed.Call) string {
	switch {
	case call.Reason != "":
		return words.Advice(call.Reason)
	case call.Undoes != "":
		return i18n.T("This took back call %s.", call.Undoes)
	case call.Writes == 0 || call.Undone || canUndo(call):
		return ""
	case inAnotherDemo(call):
		return words.Advice(words.ReasonDemo)
	case call.Undoable:
		return i18n.T("Changes can be undone for seven days only.")
	}
	return words.Advice(words.ReasonNoUndo)
}
