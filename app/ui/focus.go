//go:build !headless

package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Walk visits the visible objects under root in reading order, each with the
// containers around it.
func Walk(root Object, visit func(object Object, parents []Object)) { walk(root, nil, visit) }

func walk(object Object, parents []Object, visit func(Object, []Object)) {
	if object == nil || !object.Visible() {
		return
	}
	visit(object, parents)
	var children []Object
	switch typed := object.(type) {
	case *fyne.Container:
		children = typed.Objects
	case *container.Scroll:
		children = []Object{typed.Content}
	case *List:
		children = []Object{typed.scroll}
	}
	for _, child := range children {
		walk(child, append(parents, object), visit)
	}
}

// Contents lists what Walk visits.
func Contents(root Object) (found []Object) {
	Walk(root, func(object Object, _ []Object) { found = append(found, object) })
	return found
}

func focusables(root Object) (found []fyne.Focusable) {
	Walk(root, func(object Object, _ []Object) {
		if focusable, ok := object.(fyne.Focusable); ok {
			found = append(found, focusable)
		}
	})
	return found
}

func canvasOf(object Object) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(object) }

// Slot is a place whose content is replaced. It takes no space while empty.
type Slot struct{ Box *fyne.Container }

// NewSlot returns an empty slot.
func NewSlot() Slot {
	slot := Slot{Layers()}
	slot.Box.Hide()
	return slot
}

// Set replaces the content. The keyboard focus keeps its position in it.
func (s Slot) Set(content Object) {
	focused := -1
	surface := canvasOf(s.Box)
	if surface != nil {
		focused = slices.Index(focusables(s.Box), surface.Focused())
	}
	if focused >= 0 {
		surface.Unfocus()
	}
	s.Box.Objects, s.Box.Hidden = present([]Object{content}), content == nil
	s.Box.Layout.Layout(s.Box.Objects, s.Box.Size())
	repaint(s.Box)
	if next := focusables(s.Box); focused >= 0 && len(next) > 0 {
		surface.Focus(next[min(focused, len(next)-1)])
	}
}

// repaint asks for a new frame without refreshing every child. A box that has
// never been visible has no known canvas, so every window is asked.
func repaint(box Object) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		window.Canvas().Refresh(box)
	}
}

// scrollIntoView brings a control that got the focus into sight; Fyne does not.
func scrollIntoView(target Object) {
	surface := canvasOf(target)
	if surface == nil {
		return
	}
	root := surface.Content()
	if top := surface.Overlays().Top(); top != nil {
		root = top
	}
	Walk(root, func(object Object, parents []Object) {
		if object != target {
			return
		}
		const margin = 16
		top := target.Position().Y
		for _, parent := range slices.Backward(parents) {
			if scroll, ok := parent.(*container.Scroll); ok {
				above, below := top-margin, top+target.Size().Height+margin-scroll.Size().Height
				scroll.ScrollToOffset(scroll.Offset.AddXY(0, min(above, max(below, 0))))
				return
			}
			top += parent.Position().Y
		}
	})
}

// passKey hands a key that a control has no use for to the window, which Fyne
// does only while nothing has the focus.
func passKey(from Object, event *fyne.KeyEvent) {
	if surface := canvasOf(from); surface != nil && surface.OnTypedKey() != nil {
		surface.OnTypedKey()(event)
	}
}

func passShortcut(from Object, shortcut fyne.Shortcut) {
	if surface, ok := canvasOf(from).(fyne.Shortcutable); ok {
		surface.TypedShortcut(shortcut)
	}
}

// Input is a text box that leaves Tab, Escape and the window's shortcuts working.
type Input struct{ widget.Entry }

// NewInput returns a one-line text box.
func NewInput(placeholder, text string) *Input {
	input := &Input{widget.Entry{PlaceHolder: placeholder, Text: text, Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}}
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
	if event.Name == fyne.KeyEscape {
		passKey(i, event)
		return
	}
	i.Entry.TypedKey(event)
}

// TypedShortcut implements fyne.Shortcutable.
func (i *Input) TypedShortcut(shortcut fyne.Shortcut) {
	i.Entry.TypedShortcut(shortcut)
	if _, custom := shortcut.(*desktop.CustomShortcut); custom {
		passShortcut(i, shortcut)
	}
}
