//go:build !headless

// Package shell is what every page may ask of the window around it: dialogs,
// messages, the clipboard and the way to other pages. It knows no page.
package shell

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
)

// Page is one entry of the sidebar.
type Page interface {
	// Build makes the page anew each time that it opens. item is the place's Item, or "".
	// What it adds to the scope follows the state until another page opens.
	Build(s *state.Scope, item string) ui.Object
}

// Frame is the window's side of a Shell.
type Frame interface {
	// Open shows a place, and the window too if it is hidden.
	Open(place.Place)
	// Fill puts a view in the place of the page, and the keyboard into its first text box.
	Fill(build func(*state.Scope) ui.Object)
	// Show brings the window forward.
	Show()
	// Hold keeps the process alive until release, for a second window that is open while the main one is not.
	Hold() (release func())
}

// Shell belongs to the UI thread, which is its Loop.
type Shell struct {
	*state.Loop
	Frame
	Toolkit fyne.App
	Native  fyne.Window
	Tray    *link.Client
	// OnFind is what Ctrl+F does on the open page.
	OnFind func()

	message string
}

// Focus gives a control the keyboard.
func (s *Shell) Focus(target fyne.Focusable) { s.Native.Canvas().Focus(target) }

// Toast confirms something for a few seconds, without taking the focus.
func (s *Shell) Toast(message string) {
	const lifetime = 4 * time.Second
	s.message = message
	s.Redraw()
	s.After(lifetime, func() {
		if s.message == message {
			s.message = ""
		}
	})
}

// Toasts is where those messages show.
func (s *Shell) Toasts(scope *state.Scope) ui.Object {
	return Live(scope, func() string { return s.message }, func(message string) ui.Object {
		return ui.When(message != "", ui.Toast(message))
	})
}

// Attempt runs work off the UI thread, and shows its error under a title. succeeded may be nil.
func (s *Shell) Attempt(failure string, work func(context.Context) error, succeeded func()) {
	state.Background(s.Loop, withoutResult(work), func(_ struct{}, err error) {
		if err != nil {
			s.ShowError(failure, err)
		} else if succeeded != nil {
			succeeded()
		}
	})
}

func withoutResult(work func(context.Context) error) func(context.Context) (struct{}, error) {
	return func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }
}

// OpenURL opens an address in the browser.
func (s *Shell) OpenURL(address *url.URL) {
	s.Attempt(i18n.T("Cannot open %s", address), func(context.Context) error { return s.Toolkit.OpenURL(address) }, nil)
}

// OpenFolder shows a folder in the file manager, and makes it first if need be.
func (s *Shell) OpenFolder(path string) {
	s.Attempt(i18n.T("Cannot open %s", path), func(context.Context) error { return os.MkdirAll(path, 0o700) }, func() {
		s.OpenURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
	})
}

// Copy puts text on the clipboard. The tray does it if it can, because on X11 a copy ends with its process.
func (s *Shell) Copy(text, confirmation string) {
	s.Do(func(ctx context.Context) error { return s.Tray.Copy(ctx, text) }, func(err error) {
		if err != nil {
			s.Toolkit.Clipboard().SetContent(text)
		}
		s.Toast(confirmation)
	})
}

// AskToQuit ends the whole app once the user agrees. reason may be "".
func (s *Shell) AskToQuit(reason string, on bool) {
	effect := i18n.T("The switch stays off, so AI clients still cannot use Backlog.")
	if on {
		effect = i18n.T("AI clients keep their access: only approvals and HTTP end. To stop every call, switch off first.")
	}
	s.Confirm(i18n.T("Quit backlog-mcp?"), ui.Column(8, ui.When(reason != "", ui.Body(reason)), ui.Body(effect)), i18n.T("Quit"), func() {
		// The tray ends before it can answer, so an error means nothing.
		s.Do(s.Tray.Quit, func(error) { s.Toolkit.Quit() })
	})
}
