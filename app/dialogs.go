//go:build !headless

package app

import (
	"context"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
)

const (
	narrowDialog = 500
	wideDialog   = 720
)

// dialog opens a card over the window, and the window too if it is hidden.
func (a *app) dialog(width float32, title string, body ui.Object, actions ...ui.Object) *ui.Dialog {
	if !a.window.visible {
		a.show()
	}
	return ui.ShowDialog(a.window.native.Canvas(), width, title, body, actions...)
}

// ask is a dialog with Cancel and one action, either of which closes it. The focus starts on Cancel.
func (a *app) ask(width float32, title string, body ui.Object, label string, style func(*ui.Button) *ui.Button, confirmed func()) {
	var dialog *ui.Dialog
	cancel := ui.NewButton(i18n.T("Cancel"), func() { dialog.Close() })
	dialog = a.dialog(width, title, body, cancel, style(ui.NewButton(label, func() {
		dialog.Close()
		confirmed()
	})))
	a.window.focus(cancel)
}

func (a *app) confirm(title string, body ui.Object, label string, confirmed func()) {
	a.ask(narrowDialog, title, body, label, (*ui.Button).Primary, confirmed)
}

func (a *app) confirmLoss(title, consequence, label string, confirmed func()) {
	a.ask(narrowDialog, title, ui.Body(consequence), label, (*ui.Button).Dangerous, confirmed)
}

func (a *app) inform(title string, body ui.Object, more ...ui.Object) {
	var dialog *ui.Dialog
	done := ui.NewButton(i18n.T("Close"), func() { dialog.Close() }).Primary()
	dialog = a.dialog(narrowDialog, title, body, append(more, done)...)
	a.window.focus(done)
}

// form is a dialog that stays open, with what was typed, until its work succeeds.
// prepare reads the fields, and returns the work to do off the UI thread.
func (a *app) form(title string, fields ui.Object, label string, prepare func() func(context.Context) error, succeeded func()) (submit *ui.Button) {
	var dialog *ui.Dialog
	message := ui.NewSlot()
	submit = ui.NewButton(label, func() {
		work := prepare()
		submit.Disable()
		background(a, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) {
			if submit.Enable(); err != nil {
				message.Set(errorNotice(err))
				dialog.Fit()
				return
			}
			dialog.Close()
			succeeded()
		})
	}).Primary()
	dialog = a.dialog(narrowDialog, title, ui.Column(12, message.Box, fields), ui.NewButton(i18n.T("Cancel"), func() { dialog.Close() }), submit)
	return submit
}

func (a *app) showError(title string, err error) { a.inform(title, errorNotice(err)) }

func errorNotice(err error) ui.Object {
	summary, detail := explain(err)
	return ui.Notice(ui.Bad, summary, detail)
}
