//go:build !headless

package shell

import (
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"backlog-mcp/app/i18n"
)

// PickNewFile lets the user choose where to save, and asks before it replaces a file. picked must close the file.
func (s *Shell) PickNewFile(title, name string, picked func(file io.WriteCloser, path string)) {
	picker := dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
		if err != nil {
			s.ShowError(i18n.T("That cannot be opened"), err)
		} else if file != nil {
			picked(file, file.URI().Path())
		}
	}, s.Native)
	picker.SetFileName(name)
	s.showPicker(title, picker)
}
