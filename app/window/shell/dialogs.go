//go:build !headless

package shell

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
)

// The widths of dialogs.
const (
	Narrow = 500
	Wide   = 720
)

// Dialog opens a card over the window, and the window too if it is hidden.
func (s *Shell) Dialog(width float32, title string, body ui.Object, actions ...ui.Object) *ui.Dialog {
	s.Show()
	return ui.ShowDialog(s.Native.Canvas(), width, title, body, actions...)
}

// Ask is a dialog with Cancel and one action, either of which closes it. The focus starts on Cancel.
func (s *Shell) Ask(width float32, title string, body ui.Object, label string, style func(*ui.Button) *ui.Button, confirmed func()) {
	var card *ui.Dialog
	cancel := ui.NewButton(i18n.T("Cancel"), func() { card.Close() })
	action := ui.NewButton(label, func() {
		card.Close()
		confirmed()
	})
	card = s.Dialog(width, title, body, cancel, style(action))
	s.Focus(cancel)
}

// Confirm asks before an ordinary action.
func (s *Shell) Confirm(title string, body ui.Object, label string, confirmed func()) {
	s.Ask(Narrow, title, body, label, (*ui.Button).Primary, confirmed)
}

// ConfirmLoss asks before an action that loses something.
func (s *Shell) ConfirmLoss(title, consequence, label string, confirmed func()) {
	s.Ask(Narrow, title, ui.Body(consequence), label, (*ui.Button).Dangerous, confirmed)
}

// Inform is a dialog with Close, after any other actions.
func (s *Shell) Inform(title string, body ui.Object, actions ...ui.Object) {
	var card *ui.Dialog
	done := ui.NewButton(i18n.T("Close"), func() { card.Close() }).Primary()
	card = s.Dialog(Narrow, title, body, append(actions, done)...)
	s.Focus(done)
}

// Form is a dialog that stays open, with what was typed, until its work succeeds.
// prepare reads the fields, and returns the work to do off the UI thread.
func (s *Shell) Form(title string, fields ui.Object, label string, prepare func() func(context.Context) error, succeeded func()) {
	var card *ui.Dialog
	var submit *ui.Button
	message := ui.NewSlot()
	submit = ui.NewButton(label, func() {
		work := prepare()
		submit.Disable()
		state.Background(s.Loop, withoutResult(work), func(_ struct{}, err error) {
			submit.Enable()
			if err != nil {
				message.Set(ErrorNotice(ui.Bad, err))
				card.Fit()
				return
			}
			card.Close()
			succeeded()
		})
	}).Primary()
	for _, object := range ui.Contents(fields) {
		if input, ok := object.(*ui.Input); ok {
			input.OnSubmitted = func(string) { submit.Tapped(nil) }
		}
	}
	cancel := ui.NewButton(i18n.T("Cancel"), func() { card.Close() })
	card = s.Dialog(Narrow, title, ui.Column(12, message.Box, fields), cancel, submit)
	ui.FocusFirstInput(s.Native.Canvas(), fields)
}

// ShowError says what failed, and why.
func (s *Shell) ShowError(title string, err error) { s.Inform(title, ErrorNotice(ui.Bad, err)) }

// ErrorNotice explains an error in the user's language. Its own text is English, so in Japanese it is one click away.
func ErrorNotice(tone ui.Tone, err error, actions ...ui.Object) ui.Object {
	explained := words.Explain(err)
	switch {
	case explained.Original == "":
		return ui.Notice(tone, explained.Summary, explained.Advice, actions...)
	case !i18n.Japanese() && words.ReasonOf(err) != words.ReasonKeychain:
		return ui.Notice(tone, explained.Summary, explained.Original, actions...)
	}
	return ui.Column(2,
		ui.Notice(tone, explained.Summary, explained.Advice, actions...),
		ui.Disclosure(i18n.T("Technical details"), ui.Note(explained.Original)))
}

// PickFolder lets the user choose a folder.
func (s *Shell) PickFolder(picked func(path string)) {
	s.showPicker(i18n.T("Choose a folder"), dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			s.ShowError(i18n.T("That cannot be opened"), err)
		} else if folder != nil {
			picked(filepath.FromSlash(folder.Path()))
		}
	}, s.Native))
}

// PickFile lets the user choose a file with an extension such as ".zip".
func (s *Shell) PickFile(title, extension string, picked func(path string)) {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			s.ShowError(i18n.T("That cannot be opened"), err)
		} else if file != nil {
			_ = file.Close() // it was only read
			picked(filepath.FromSlash(file.URI().Path()))
		}
	}, s.Native)
	picker.SetFilter(storage.NewExtensionFileFilter([]string{extension}))
	s.showPicker(title, picker)
}

func (s *Shell) showPicker(title string, picker *dialog.FileDialog) {
	picker.SetTitleText(title)
	picker.Show()
	picker.Resize(fyne.NewSize(780, 520))
}
