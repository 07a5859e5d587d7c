//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Dialog is a card over a dimmed window.
type Dialog struct {
	surface fyne.Canvas
	overlay *fyne.Container
}

// ShowDialog opens a dialog of the given width. Its body scrolls when the window is too low for it.
func ShowDialog(surface fyne.Canvas, width float32, title string, body Object, actions ...Object) *Dialog {
	const margin = 22
	head, padded := Pad(0, margin, Title(title)), Pad(4, margin, body)
	foot := Pad(0, margin, Row(8, append([]Object{Spacer()}, actions...)...))
	scroll := container.NewVScroll(padded)
	card := Sheet(Pad(margin-4, 0, Column(10, head, Grow(scroll), foot)))
	layout := dialogLayout{width: width, height: func(width float32) float32 {
		return heightAt(card, width) - scroll.MinSize().Height + heightAt(padded, width-2)
	}}
	dialog := &Dialog{surface, container.New(layout, newFill(colorScrim, colorNone, 0), card)}
	dialog.overlay.Resize(surface.Size())
	surface.Overlays().Add(dialog.overlay)
	repaint(dialog.overlay)
	return dialog
}

// Close removes the dialog, with any menu that is open above it.
func (d *Dialog) Close() {
	if d.surface.Overlays().Top() == d.overlay {
		d.surface.Unfocus()
	}
	d.surface.Overlays().Remove(d.overlay)
	repaint(d.overlay)
}

// CloseTopDialog closes the dialog in front, be it ours or Fyne's file picker.
func CloseTopDialog(surface fyne.Canvas) {
	switch top := surface.Overlays().Top().(type) {
	case *fyne.Container:
		(&Dialog{surface, top}).Close()
	case *widget.PopUp:
		top.Hide()
	}
}

// Fit resizes the dialog after its body has changed.
func (d *Dialog) Fit() {
	d.overlay.Layout.Layout(d.overlay.Objects, d.overlay.Size())
	repaint(d.overlay)
}

// Disclosure is a link that shows and hides details.
func Disclosure(label string, details Object) *fyne.Container {
	slot := NewSlot()
	link := NewButton(label, nil).Quiet()
	link.press = func() {
		slot.Set(When(!slot.Box.Visible(), details))
		surface := canvasOf(link)
		if surface == nil {
			return
		}
		if overlay, inDialog := surface.Overlays().Top().(*fyne.Container); inDialog {
			(&Dialog{surface, overlay}).Fit()
		}
	}
	return Column(6, Row(0, link), slot.Box)
}

type dialogLayout struct {
	width  float32
	height func(width float32) float32
}

func (dialogLayout) MinSize([]Object) fyne.Size { return fyne.Size{} }

func (d dialogLayout) Layout(children []Object, size fyne.Size) {
	const margin = 20
	if size.Width <= 0 {
		return
	}
	width := min(d.width, size.Width-2*margin)
	height := min(d.height(width), size.Height-2*margin)
	children[0].Resize(size)
	place(children[1], (size.Width-width)/2, (size.Height-height)/2, width, height)
}
