//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// fill is a rectangle whose colours follow the theme.
type fill struct {
	widget.BaseWidget
	color, border fyne.ThemeColorName
	radius        float32
}

func newFill(color, border fyne.ThemeColorName, radius float32) *fill {
	f := &fill{color: color, border: border, radius: radius}
	f.ExtendBaseWidget(f)
	return f
}

func (f *fill) MinSize() fyne.Size { return fyne.NewSquareSize(1) }

func (f *fill) set(color, border fyne.ThemeColorName) {
	if f.color != color || f.border != border {
		f.color, f.border = color, border
		f.Refresh()
	}
}

func (f *fill) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{}
	return (&drawing{widget: f, objects: []Object{shape}, draw: func(size fyne.Size) {
		paint(shape, f.color, f.border, f.radius)
		shape.Resize(size)
	}}).start()
}

func paint(shape *canvas.Rectangle, color, border fyne.ThemeColorName, radius float32) {
	shape.FillColor, shape.StrokeColor, shape.CornerRadius = theme.Color(color), theme.Color(border), radius
	shape.StrokeWidth = 1
	if border == colorNone {
		shape.StrokeWidth = 0
	}
	shape.Hidden = color == colorNone && border == colorNone
}

// Backed puts a plain colour behind its content.
func Backed(color fyne.ThemeColorName, content Object) *fyne.Container {
	return Layers(newFill(color, colorNone, 0), content)
}

// Rule is a thin line across a Column or between Panes.
func Rule() Object { return newFill(theme.ColorNameSeparator, colorNone, 0) }

// Sheet is a bordered surface whose content reaches its edge.
func Sheet(content Object) *fyne.Container {
	return Layers(newFill(ColorSurface, theme.ColorNameSeparator, cardRadius), Pad(1, 1, content))
}

// Card is a bordered surface that holds a column.
func Card(children ...Object) *fyne.Container { return Sheet(Pad(15, 17, Column(12, children...))) }

// Table is a bordered surface with a line between its rows.
func Table(rows ...Object) *fyne.Container {
	var children []Object
	for i, row := range present(rows) {
		children = append(children, When(i > 0, Rule()), Pad(10, 17, row))
	}
	return Sheet(Column(0, children...))
}

// Setting is a row that names a control and explains it.
func Setting(name, explanation string, controls ...Object) *fyne.Container {
	label := Grow(Column(1, Body(name), When(explanation != "", Note(explanation))))
	return Row(12, append([]Object{label}, controls...)...)
}

// Field puts a label above a control.
func Field(label string, control Object) *fyne.Container { return Column(4, Note(label), control) }

// Badge is a word on a tinted pill.
func Badge(tone Tone, text string) *fyne.Container {
	return Layers(newFill(tone.tint(), colorNone, 11), Pad(2, 9, Row(0, Note(text).Toned(tone))))
}

// Notice is a tinted message with what can be done about it.
func Notice(tone Tone, title, detail string, actions ...Object) *fyne.Container {
	explanation := Note(detail)
	explanation.color = theme.ColorNameForeground
	words := Grow(Column(1, When(title != "", Strong(title)), When(detail != "", explanation)))
	content := Row(10, append([]Object{ToneIcon(tone), words}, actions...)...)
	return Layers(newFill(tone.tint(), colorNone, controlRadius), Pad(9, 12, content))
}

// ToneIcon is the sign of a tone, for those who do not tell the colours apart.
func ToneIcon(tone Tone) Object {
	symbols := [...]func() fyne.Resource{theme.InfoIcon, theme.InfoIcon, theme.ConfirmIcon, theme.WarningIcon, theme.ErrorIcon}
	return Icon(symbols[tone](), tone, 20)
}

// Icon is one of the theme's icons in a tone.
func Icon(symbol fyne.Resource, tone Tone, size float32) Object {
	return Picture(theme.NewColoredResource(symbol, tone.ink()), size)
}

// Picture is a square image.
func Picture(picture fyne.Resource, size float32) Object {
	return container.New(frame{width: size, height: size}, canvas.NewImageFromResource(picture))
}

// Step is the round marker of a numbered step, ticked once it is done.
func Step(number string, done bool) Object {
	const size = 28
	if done {
		return Layers(newFill(Good.tint(), colorNone, size/2), Pad(5, 5, Icon(theme.ConfirmIcon(), Good, size-10)))
	}
	label := Row(0, Spacer(), Strong(number).Toned(Accent), Spacer())
	return container.New(frame{width: size, height: size}, newFill(Accent.tint(), colorNone, size/2), label)
}

// Empty says why there is nothing to show, and what to do next.
func Empty(symbol fyne.Resource, title, detail string, action Object) *fyne.Container {
	centered := func(object Object) Object { return When(object != nil, Row(0, Spacer(), object, Spacer())) }
	words := Column(8, Spacer(), centered(Icon(symbol, Neutral, 40)), Heading(title).Aligned(fyne.TextAlignCenter),
		Note(detail).Aligned(fyne.TextAlignCenter), centered(action), Spacer())
	return container.New(frame{x: 24, y: 24, maxWidth: 440}, words)
}

// Page is a scrolling column of readable width.
func Page(children ...Object) *container.Scroll {
	return container.NewVScroll(container.New(frame{x: 24, y: 20, maxWidth: 880}, Column(14, children...)))
}

// Toast is a short message that floats at the foot of its area.
func Toast(message string) *fyne.Container {
	pill := Layers(newFill(Accent.tint(), theme.ColorNamePrimary, cardRadius), Pad(10, 16, Body(message).Aligned(fyne.TextAlignCenter)))
	return container.New(frame{x: 24, y: 20, maxWidth: 520}, Column(0, Spacer(), pill))
}
