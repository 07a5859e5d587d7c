//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

// Check is a box that picks something for a later action. A Switch acts at once.
type Check struct {
	control
	checked bool
}

// NewCheck returns a box that changes at once and then reports its new state.
func NewCheck(checked bool, changed func(checked bool)) *Check {
	c := &Check{checked: checked}
	c.extend(c, func() {
		c.Set(!c.checked)
		changed(c.checked)
	})
	return c
}

// Set ticks or clears the box without reporting it.
func (c *Check) Set(checked bool) {
	c.checked = checked
	c.Refresh()
}

// MinSize implements fyne.Widget.
func (*Check) MinSize() fyne.Size { return fyne.NewSquareSize(20) }

// CreateRenderer implements fyne.Widget.
func (c *Check) CreateRenderer() fyne.WidgetRenderer {
	const radius = 5
	box, ring := &canvas.Rectangle{}, &canvas.Rectangle{}
	tick := canvas.NewImageFromResource(theme.NewColoredResource(theme.ConfirmIcon(), theme.ColorNameForegroundOnPrimary))
	return (&drawing{widget: c, objects: []Object{ring, box, tick}, draw: func(fyne.Size) {
		size := c.MinSize()
		if c.checked {
			paint(box, theme.ColorNamePrimary, colorNone, radius)
		} else {
			paint(box, theme.ColorNameInputBackground, theme.ColorNameDisabled, radius)
		}
		box.Resize(size)
		tick.Hidden = !c.checked
		place(tick, 1, 1, size.Width-2, size.Height-2)
		c.drawRing(ring, size, radius)
	}}).start()
}
