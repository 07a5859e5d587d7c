//go:build !headless

package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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
	before := s.Box.MinSize()
	s.Box.Objects, s.Box.Hidden = present([]Object{content}), content == nil
	s.Box.Layout.Layout(s.Box.Objects, s.Box.Size())
	if s.Box.MinSize() != before {
		MakeRoom(s.Box)
	}
	repaint(s.Box)
	if next := focusables(s.Box); focused >= 0 && len(next) > 0 {
		surface.Focus(next[min(focused, len(next)-1)])
	}
}

// MakeRoom lays out again the containers around a box that has grown, shrunk, appeared or gone.
// Fyne would by itself, but it misses one of two such changes in the same frame.
func MakeRoom(box Object) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		var around []Object
		Walk(window.Canvas().Content(), func(object Object, parents []Object) {
			if holder, ok := object.(*fyne.Container); ok && slices.Contains(holder.Objects, box) {
				around = slices.Concat(parents, []Object{holder})
			}
		})
		for _, object := range around {
			if holder, ok := object.(*fyne.Container); ok && holder.Layout != nil {
				holder.Layout.Layout(holder.Objects, holder.Size())
			}
		}
	}
}

// repaint asks for a new frame without refreshing every child. A box that has
// never been visible has no known canvas, so every window is asked.
func repaint(box Object) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		window.Canvas().Refresh(box)
	}
}

// enclosingScroll returns the scrolling area around an object, if any, and how far below its top edge the object is.
func enclosingScroll(target Object) (found *container.Scroll, top float32) {
	surface := canvasOf(target)
	if surface == nil {
		return nil, 0
	}
	root := surface.Content()
	if overlay := surface.Overlays().Top(); overlay != nil {
		root = overlay
	}
	Walk(root, func(object Object, parents []Object) {
		if object != target {
			return
		}
		top = target.Position().Y
		for _, parent := range slices.Backward(parents) {
			if scroll, ok := parent.(*container.Scroll); ok {
				found = scroll
				return
			}
			top += parent.Position().Y
		}
	})
	return found, top
}

// scrollIntoView brings a control that got the focus into sight; Fyne does not.
func scrollIntoView(target Object) {
	const margin = 16
	scroll, top := enclosingScroll(target)
	if scroll == nil {
		return
	}
	above, below := top-margin, top+target.Size().Height+margin-scroll.Size().Height
	scroll.ScrollToOffset(scroll.Offset.AddXY(0, min(above, max(below, 0))))
}

// FocusFirstInput puts the keyboard into the first text box under root, if there is one.
func FocusFirstInput(surface fyne.Canvas, root Object) {
	for _, object := range Contents(root) {
		if input, ok := object.(*Input); ok {
			surface.Focus(input)
			return
		}
	}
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
