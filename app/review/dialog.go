//go:build !headless

package review

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
)

// Dialog asks about one proposal at a time, in a window of its own. It has no time limit:
// a proposal outlasts its call, and one that is not answered here stays on the Review page.
type Dialog struct {
	*Desk
	// queue has the proposals to ask about after the one in sight.
	queue []string
	panel *Panel
	scope *state.Scope

	// closed is when the user last put off what was waiting.
	closed time.Time

	native  fyne.Window
	release func()
	// focused is the question that has been given the keyboard.
	focused *question
}

// Ask shows a proposal, after any that is in sight: that one must not change under the user's hand.
func (d *Dialog) Ask(id string) {
	if d.release == nil {
		d.release = d.Shell.Hold()
	}
	d.Raise()
	// The tray may have seen the proposal before this process has.
	d.Proposals.AfterReading(func() {
		d.enqueue(id)
		// Models send calls in parallel, and the tray names only the last of those that arrive together.
		for _, waiting := range d.Proposals.Waiting {
			if time.Since(waiting.Since) < pipeline.CallTimeout && waiting.Since.After(d.closed) {
				d.enqueue(waiting.ID)
			}
		}
		if d.panel == nil {
			d.showNext()
		}
	})
}

func (d *Dialog) enqueue(id string) {
	isShown := d.panel != nil && d.panel.ID == id
	if !isShown && !slices.Contains(d.queue, id) {
		d.queue = append(d.queue, id)
	}
}

// Raise brings the dialog forward, and reports whether it is open.
func (d *Dialog) Raise() bool {
	if d.panel == nil {
		return false
	}
	d.native.Show()
	d.native.RequestFocus()
	if d.panel.question != nil {
		d.panel.question.disarm()
	}
	return true
}

// Update follows the state. The window calls it at each redraw.
func (d *Dialog) Update() {
	if d.panel == nil {
		return
	}
	// A question does not wait behind a progress bar, which the main window and the tray show too.
	open := d.Proposals.Find(d.panel.ID)
	if open != nil && open.State == proposal.Running && slices.ContainsFunc(d.queue, d.isWaiting) {
		d.showNext()
	}
	d.scope.Update()
	if asked := d.panel.question; asked != nil && asked != d.focused {
		d.focused = asked
		d.native.Canvas().Focus(asked.view.Focus)
	}
}

func (d *Dialog) isWaiting(id string) bool {
	open := d.Proposals.Find(id)
	return open != nil && open.State == proposal.Waiting
}

func (d *Dialog) showNext() {
	next := slices.IndexFunc(d.queue, d.isWaiting)
	if next < 0 {
		d.close()
		return
	}
	id := d.queue[next]
	d.queue = slices.Delete(d.queue, next, next+1)
	d.show(id)
}

func (d *Dialog) show(id string) {
	if d.native == nil {
		d.native = d.Shell.Toolkit.NewWindow("")
		d.native.SetPadded(false)
		d.native.Resize(fyne.NewSize(780, 520))
		d.native.CenterOnScreen()
		d.native.SetCloseIntercept(func() {
			d.closed = time.Now()
			d.close()
		})
		d.native.Canvas().SetOnTypedKey(d.typedKey)
	}
	if d.release == nil {
		d.release = d.Shell.Hold()
	}
	panel := &Panel{Desk: d.Desk, ID: id}
	panel.OnDone = func(bool) {
		if d.panel == panel {
			d.showNext()
		}
	}
	d.panel, d.scope = panel, &state.Scope{}
	d.native.Canvas().Unfocus()
	d.native.SetTitle(i18n.T("Approve a change") + " - " + words.AppName)
	d.native.SetContent(ui.Pad(16, 20, ui.Column(8, ui.Grow(panel.Build(d.scope)), d.footer())))
	d.Raise()
}

func (d *Dialog) footer() ui.Object {
	note := ui.Note("").OneLine()
	state.OnChange(d.scope, func() string {
		if d.panel.question == nil {
			return ""
		}
		text := i18n.T("Esc denies. To allow, Tab to the button and press %s. Closing leaves it under Review.", ui.ConfirmKeys())
		if others := len(d.Proposals.Waiting) - 1; others > 0 {
			return i18n.T("%d more waiting.", others) + " " + text
		}
		return text
	}, note.Set)
	return note
}

func (d *Dialog) close() {
	if d.panel != nil {
		d.native.Hide()
		d.native.SetContent(ui.Layers())
	}
	d.queue, d.panel, d.scope, d.focused = nil, nil, nil, nil
	if release := d.release; release != nil {
		d.release = nil
		release()
	}
}

func (d *Dialog) typedKey(event *fyne.KeyEvent) {
	if d.panel == nil || d.panel.question == nil {
		return
	}
	asked := d.panel.question
	// Esc in the reason may be meant for the input method.
	isTyping := d.native.Canvas().Focused() == asked.reason
	switch {
	case !asked.armed:
		asked.disarm()
	case event.Name == fyne.KeyEscape && !isTyping:
		asked.deny.Tapped(nil)
	}
}
