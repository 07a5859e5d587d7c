//go:build !headless

package ui

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// imeKeysArrive tells whether the keys that an input method uses, such as Enter to confirm a word, reach the
// text box too. Windows holds them back, and on X11 ime_x11.go does.
const imeKeysArrive = runtime.GOOS == "darwin"

// Input is a text box that leaves Tab, Escape, the wheel and the window's shortcuts working.
type Input struct {
	widget.Entry
	// OnConfirmed is what Ctrl+Enter does, for an action that Enter alone must never start.
	OnConfirmed func()
}

// NewInput returns a one-line text box.
func NewInput(placeholder, text string) *Input {
	input := &Input{Entry: widget.Entry{PlaceHolder: placeholder, Text: text, Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}}
	input.ExtendBaseWidget(input)
	return input
}

// MinSize implements fyne.Widget.
func (i *Input) MinSize() fyne.Size { return fyne.NewSize(i.Entry.MinSize().Width, controlHeight) }

// AcceptsTab implements fyne.Tabbable.
func (*Input) AcceptsTab() bool { return false }

// FocusGained implements fyne.Focusable.
func (i *Input) FocusGained() {
	i.Entry.FocusGained()
	scrollIntoView(i)
}

// TypedKey implements fyne.Focusable.
func (i *Input) TypedKey(event *fyne.KeyEvent) {
	acts := event.Name == fyne.KeyEscape || isEnter(event.Name)
	switch {
	case acts && imeKeysArrive:
	case event.Name == fyne.KeyEscape:
		passKey(i, event)
	default:
		i.Entry.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (i *Input) TypedShortcut(shortcut fyne.Shortcut) {
	_, custom := shortcut.(*desktop.CustomShortcut)
	switch {
	case isConfirm(shortcut) && i.OnConfirmed != nil:
		i.OnConfirmed()
	case isConfirm(shortcut) && i.OnSubmitted != nil:
		i.OnSubmitted(i.Text)
	case custom:
		i.Entry.TypedShortcut(shortcut)
		passShortcut(i, shortcut)
	default:
		i.Entry.TypedShortcut(shortcut)
	}
}

func isEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// isConfirm reports whether shortcut is Ctrl+Enter, or Cmd+Enter on macOS.
func isConfirm(shortcut fyne.Shortcut) bool {
	keys, ok := shortcut.(*desktop.CustomShortcut)
	return ok && keys.Modifier == fyne.KeyModifierShortcutDefault && isEnter(keys.KeyName)
}

// ConfirmKeys names the shortcut that confirms on this system.
func ConfirmKeys() string {
	if runtime.GOOS == "darwin" {
		return "Cmd+Enter"
	}
	return "Ctrl+Enter"
}

// CreateRenderer implements fyne.Widget.
func (i *Input) CreateRenderer() fyne.WidgetRenderer {
	wheel := &wheelCatcher{input: i}
	wheel.ExtendBaseWidget(wheel)
	return &inputRenderer{i.Entry.CreateRenderer(), wheel}
}

type inputRenderer struct {
	fyne.WidgetRenderer
	wheel *wheelCatcher
}

func (r *inputRenderer) Objects() []Object {
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.wheel)
}

func (r *inputRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.wheel.Resize(size)
}

// wheelCatcher lies over a text box, which would keep the wheel for itself, and scrolls the page instead.
type wheelCatcher struct {
	widget.BaseWidget
	input *Input
}

func (w *wheelCatcher) Scrolled(event *fyne.ScrollEvent) {
	if scroll, _ := enclosingScroll(w.input); scroll != nil {
		scroll.Scrolled(event)
	}
}

func (w *wheelCatcher) CreateRenderer() fyne.WidgetRenderer {
	return &drawing{widget: w, draw: func(fyne.Size) {}}
}

func (*wheelCatcher) MinSize() fyne.Size { return fyne.Size{} }
