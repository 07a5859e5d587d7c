//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// control is what buttons and switches share: hover, focus and being pressed.
type control struct {
	widget.DisableableWidget
	self             fyne.Widget
	press            func()
	hovered, focused bool
}

func (c *control) extend(self fyne.Widget, press func()) {
	c.self, c.press = self, press
	c.ExtendBaseWidget(self)
}

// SetEnabled lets the control be used, or greys it out.
func (c *control) SetEnabled(enabled bool) {
	if enabled {
		c.Enable()
	} else {
		c.Disable()
	}
}

func (c *control) Tapped(*fyne.PointEvent) {
	if !c.Disabled() {
		c.press()
	}
}

func (c *control) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		c.Tapped(nil)
	default:
		passKey(c.self, event)
	}
}

func (c *control) TypedRune(rune) {}

func (c *control) FocusGained() {
	c.focused = true
	c.Refresh()
	scrollIntoView(c.self)
}

func (c *control) FocusLost() {
	c.focused = false
	c.Refresh()
}

func (c *control) MouseIn(*desktop.MouseEvent) {
	c.hovered = true
	c.Refresh()
}

func (c *control) MouseMoved(*desktop.MouseEvent) {}

func (c *control) MouseOut() {
	c.hovered = false
	c.Refresh()
}

func (c *control) drawRing(ring *canvas.Rectangle, size fyne.Size, radius float32) {
	paint(ring, colorNone, theme.ColorNamePrimary, radius+3)
	ring.StrokeWidth, ring.Hidden = 2, !c.focused
	place(ring, -3, -3, size.Width+6, size.Height+6)
}

// Switch turns something on or off.
type Switch struct {
	control
	on   bool
	size fyne.Size
}

// NewSwitch returns a switch that moves at once and then reports its new state.
func NewSwitch(on bool, changed func(on bool)) *Switch {
	s := &Switch{on: on, size: fyne.NewSize(38, 22)}
	s.extend(s, func() {
		s.Set(!s.on)
		changed(s.on)
	})
	return s
}

// Large makes it the main switch.
func (s *Switch) Large() *Switch {
	s.size = fyne.NewSize(54, 30)
	return s
}

// On reports the state that is shown.
func (s *Switch) On() bool { return s.on }

// Set moves the switch without reporting it.
func (s *Switch) Set(on bool) {
	s.on = on
	s.Refresh()
}

// MinSize implements fyne.Widget.
func (s *Switch) MinSize() fyne.Size { return s.size }

// CreateRenderer implements fyne.Widget.
func (s *Switch) CreateRenderer() fyne.WidgetRenderer {
	track, knob, ring := &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Rectangle{}
	return (&drawing{widget: s, objects: []Object{ring, track, knob}, draw: func(fyne.Size) {
		height := s.size.Height
		trackColor, knobColor, x := theme.ColorNameDisabled, colorKnob, float32(3)
		if s.on {
			trackColor, knobColor, x = theme.ColorNamePrimary, theme.ColorNameForegroundOnPrimary, s.size.Width-height+3
		}
		if s.Disabled() {
			trackColor = theme.ColorNameSeparator
		}
		paint(track, trackColor, colorNone, height/2)
		paint(knob, knobColor, colorNone, height/2-3)
		track.Resize(s.size)
		place(knob, x, 3, height-6, height-6)
		s.drawRing(ring, s.size, height/2)
	}}).start()
}
