//go:build !headless

package ui

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

type look int

const (
	outlined look = iota
	primary
	dangerous
	quiet
	chosen
	unchosen
	currentPage
	tinted
)

// Button does something when it is clicked, or on Space or Enter.
type Button struct {
	control
	label string
	look  look
	// tone colours a chosen or tinted button.
	tone     Tone
	icon     fyne.Resource
	dropdown bool
	leading  bool
	guarded  bool
	// pressedEnabled tells whether the pointer went down while the button could be used.
	pressedEnabled bool
}

// NewButton returns an outlined button.
func NewButton(label string, press func()) *Button {
	b := &Button{label: Reveal(label), tone: Accent}
	b.extend(b, press)
	return b
}

// Primary marks the one thing to do next.
func (b *Button) Primary() *Button {
	b.look = primary
	return b
}

// Dangerous marks an action that loses something.
func (b *Button) Dangerous() *Button {
	b.look = dangerous
	return b
}

// Quiet drops the outline.
func (b *Button) Quiet() *Button {
	b.look = quiet
	return b
}

// Tinted gives the button the colour of a tone.
func (b *Button) Tinted(tone Tone) *Button {
	b.look, b.tone = tinted, tone
	return b
}

// WithIcon puts one of the theme's icons before the label.
func (b *Button) WithIcon(icon fyne.Resource) *Button {
	b.icon = icon
	return b
}

// Guarded makes the button deaf to Space and Enter, and to a click that began
// while it was disabled. From the keyboard it takes Ctrl+Enter (Cmd+Enter on macOS).
func (b *Button) Guarded() *Button {
	b.guarded = true
	return b
}

// String returns the button's text.
func (b *Button) String() string { return b.label }

// SetLabel replaces the button's text.
func (b *Button) SetLabel(label string) {
	b.label = Reveal(label)
	b.Refresh()
}

// MouseDown implements desktop.Mouseable.
func (b *Button) MouseDown(*desktop.MouseEvent) {
	b.pressedEnabled = !b.Disabled()
	if b.guarded && b.Disabled() {
		passKey(b, &fyne.KeyEvent{})
	}
}

// MouseUp implements desktop.Mouseable.
func (b *Button) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(event *fyne.PointEvent) {
	if !b.guarded || b.pressedEnabled {
		b.control.Tapped(event)
	}
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if b.guarded {
		passKey(b, event)
	} else {
		b.control.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (b *Button) TypedShortcut(shortcut fyne.Shortcut) {
	if b.guarded && isConfirm(shortcut) {
		b.control.Tapped(nil)
	} else {
		passShortcut(b, shortcut)
	}
}

const buttonPadding, iconGap = 13, 7

func (b *Button) font() font {
	return font{13.5, fyne.TextStyle{Bold: b.look == primary || b.look == dangerous}}
}

func (b *Button) contentWidth() float32 {
	width := ceil(b.font().width(b.label))
	if b.icon != nil {
		width += iconSize
		if b.label != "" {
			width += iconGap
		}
	}
	return width
}

// MinSize implements fyne.Widget.
func (b *Button) MinSize() fyne.Size {
	if b.label == "" && !b.dropdown {
		return fyne.NewSquareSize(controlHeight)
	}
	return fyne.NewSize(b.contentWidth()+2*buttonPadding, controlHeight)
}

func (b *Button) colors() (back, border, ink fyne.ThemeColorName) {
	switch {
	case b.Disabled() && b.look == quiet:
		return colorNone, colorNone, theme.ColorNameDisabled
	case b.Disabled():
		return theme.ColorNameDisabledButton, colorNone, theme.ColorNameDisabled
	case b.look == primary:
		return theme.ColorNamePrimary, colorNone, theme.ColorNameForegroundOnPrimary
	case b.look == dangerous:
		return theme.ColorNameError, colorNone, theme.ColorNameForegroundOnError
	case b.look == quiet:
		return colorNone, colorNone, theme.ColorNamePrimary
	case b.look == chosen:
		return b.tone.tint(), b.tone.ink(), b.tone.ink()
	case b.look == tinted:
		return b.tone.tint(), colorNone, b.tone.ink()
	case b.look == currentPage:
		return theme.ColorNameButton, colorNone, theme.ColorNamePrimary
	case b.look == unchosen:
		return colorNone, colorNone, theme.ColorNameForeground
	}
	return theme.ColorNameButton, theme.ColorNameInputBorder, theme.ColorNameForeground
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	back, hover, ring, label := &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Text{}
	icon := &canvas.Image{}
	icon.Hidden = b.icon == nil
	var iconInk color.Color
	return (&drawing{widget: b, objects: []Object{ring, back, hover, icon, label}, draw: func(size fyne.Size) {
		backColor, border, ink := b.colors()
		paint(back, backColor, border, controlRadius)
		paint(hover, theme.ColorNameHover, colorNone, controlRadius)
		hover.Hidden = !b.hovered || b.Disabled()
		back.Resize(size)
		hover.Resize(size)
		b.drawRing(ring, size, controlRadius)

		x := (size.Width - b.contentWidth()) / 2
		if b.leading {
			x = buttonPadding
		}
		iconX, room := x, size.Width
		if b.dropdown {
			iconX, room = size.Width-iconSize-8, size.Width-iconSize-8-x
		} else if b.icon != nil {
			x += iconSize + iconGap
		}
		b.font().write(label, b.font().shorten(b.label, room), ink)
		b.font().center(label, x, 0, size.Height)
		if b.icon == nil {
			return
		}
		place(icon, iconX, (size.Height-iconSize)/2, iconSize, iconSize)
		if now := theme.Color(ink); now != iconInk {
			icon.Resource, iconInk = theme.NewColoredResource(b.icon, ink), now
			icon.Refresh()
		}
	}}).start()
}

// NavButton is an entry of the sidebar.
func NavButton(label string, icon fyne.Resource, current bool, press func()) *Button {
	b := NewButton(label, press).WithIcon(icon)
	b.leading, b.look = true, unchosen
	if current {
		b.look = currentPage
	}
	return b
}

// Choice is a row of options of which one is chosen.
func Choice(labels []string, current int, changed func(index int)) *fyne.Container {
	return TonedChoice(labels, slices.Repeat([]Tone{Accent}, len(labels)), current, changed)
}

// TonedChoice is a Choice whose options each have a colour of their own.
func TonedChoice(labels []string, tones []Tone, current int, changed func(index int)) *fyne.Container {
	buttons := make([]Object, len(labels))
	mark := func(current int) {
		for i, object := range buttons {
			button := object.(*Button)
			button.look, button.tone = unchosen, tones[i]
			if i == current {
				button.look = chosen
			}
			button.Refresh()
		}
	}
	for i, label := range labels {
		buttons[i] = NewButton(label, func() {
			mark(i)
			changed(i)
		})
	}
	mark(current)
	return Layers(newFill(Neutral.tint(), colorNone, controlRadius), Row(0, buttons...))
}

// Menu is a button that opens a list of actions.
func Menu(label string, items ...*fyne.MenuItem) *Button {
	b := NewButton(label, nil).WithIcon(theme.MenuDropDownIcon())
	b.dropdown, b.leading = true, true
	b.press = func() {
		if surface := canvasOf(b); surface != nil {
			widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), surface, fyne.NewPos(0, b.Size().Height+2), b)
		}
	}
	return b
}

// Select is a button that shows the chosen option and opens the others.
func Select(labels []string, current int, changed func(index int)) *Button {
	items := make([]*fyne.MenuItem, len(labels))
	b := Menu(labels[current], items...)
	for i, label := range labels {
		items[i] = &fyne.MenuItem{Label: Reveal(label), Checked: i == current, Action: func() {
			items[current].Checked = false
			items[i].Checked = true
			current = i
			b.SetLabel(label)
			changed(i)
		}}
	}
	return b
}
