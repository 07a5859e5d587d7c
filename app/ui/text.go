//go:build !headless

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Text is plain text that wraps to its width. As a direct child of a Row it
// keeps to one line and takes the width that it needs.
type Text struct {
	widget.BaseWidget
	text    string
	font    font
	color   fyne.ThemeColorName
	align   fyne.TextAlign
	oneLine bool
	whole   bool

	lines      []string
	linesWidth float32
}

// maxTextLines keeps a runaway message from filling the window. Long content belongs in a TextView.
const maxTextLines = 24

func newText(text string, size float32, style fyne.TextStyle, color fyne.ThemeColorName) *Text {
	t := &Text{text: Reveal(text), font: font{size, style}, color: color}
	t.ExtendBaseWidget(t)
	return t
}

// Body is ordinary text.
func Body(text string) *Text {
	return newText(text, bodySize, fyne.TextStyle{}, theme.ColorNameForeground)
}

// Strong is bold text.
func Strong(text string) *Text {
	return newText(text, bodySize, fyne.TextStyle{Bold: true}, theme.ColorNameForeground)
}

// Note is small, quiet text.
func Note(text string) *Text { return newText(text, smallSize, fyne.TextStyle{}, colorMuted) }

// Heading names a section.
func Heading(text string) *Text {
	return newText(text, 16, fyne.TextStyle{Bold: true}, theme.ColorNameForeground)
}

// Title names a page or a dialog.
func Title(text string) *Text {
	return newText(text, 20, fyne.TextStyle{Bold: true}, theme.ColorNameForeground)
}

// Code is a path or the like. It is not monospaced, because Fyne cuts the underscore off that font.
func Code(text string) *Text {
	return newText(text, smallSize, fyne.TextStyle{}, theme.ColorNameForeground)
}

// OneLine shortens the text with an ellipsis in place of wrapping it.
func (t *Text) OneLine() *Text {
	t.oneLine = true
	return t
}

// Aligned sets where each line starts.
func (t *Text) Aligned(align fyne.TextAlign) *Text {
	t.align = align
	return t
}

// Toned colours the text.
func (t *Text) Toned(tone Tone) *Text {
	t.color = tone.ink()
	return t
}

// String returns the whole text.
func (t *Text) String() string { return t.text }

// Set replaces the text.
func (t *Text) Set(text string) { t.set(text, t.color) }

// SetToned replaces the text and its colour.
func (t *Text) SetToned(text string, tone Tone) { t.set(text, tone.ink()) }

func (t *Text) set(text string, color fyne.ThemeColorName) {
	text = Reveal(text)
	if text != t.text || color != t.color {
		t.text, t.color, t.lines = text, color, nil
		t.Refresh()
	}
}

func (t *Text) linesAt(width float32) []string {
	if t.lines != nil && t.linesWidth == width {
		return t.lines
	}
	t.lines, t.linesWidth = nil, width
	switch {
	case t.whole || width <= 0:
		t.lines = []string{t.text}
	case t.oneLine:
		t.lines = []string{t.font.shorten(strings.ReplaceAll(t.text, "\n", " "), width)}
	default:
		for paragraph := range strings.SplitSeq(t.text, "\n") {
			t.lines = append(t.lines, wrap(paragraph, width, t.font.measurer())...)
		}
		if len(t.lines) > maxTextLines {
			t.lines = append(t.lines[:maxTextLines-1], "…")
		}
	}
	return t.lines
}

func (t *Text) heightAt(width float32) float32 {
	if t.oneLine {
		return t.font.lineHeight()
	}
	return float32(len(t.linesAt(width))) * t.font.lineHeight()
}

// MinSize implements fyne.Widget.
func (t *Text) MinSize() fyne.Size {
	if t.whole {
		return fyne.NewSize(ceil(t.font.width(t.text)), t.font.lineHeight())
	}
	return fyne.NewSize(2*t.font.size, t.heightAt(t.Size().Width))
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	drawn := &drawing{widget: t}
	drawn.draw = func(size fyne.Size) {
		if size.Width <= 0 {
			return
		}
		lines := t.linesAt(size.Width)
		for len(drawn.objects) < len(lines) {
			drawn.objects = append(drawn.objects, &canvas.Text{})
		}
		drawn.objects = drawn.objects[:len(lines)]
		height := t.font.lineHeight()
		for i, line := range lines {
			shown := drawn.objects[i].(*canvas.Text)
			t.font.write(shown, line, t.color)
			x := [...]float32{0, 0.5, 1}[t.align] * (size.Width - t.font.width(line))
			t.font.center(shown, x, float32(i)*height, height)
		}
	}
	return drawn.start()
}

func (f font) write(shown *canvas.Text, text string, color fyne.ThemeColorName) {
	// Fyne takes the baseline from a line's first run, but its height from the Latin font, and so
	// cuts the tails off a line that starts in Japanese. These marks make an empty Latin run.
	if strings.ContainsFunc(text, func(char rune) bool { return char >= firstWide }) {
		text = "\u200e\u200f\u200e" + text
	}
	shown.Text, shown.TextSize, shown.TextStyle, shown.Color = text, f.size, f.style, theme.Color(color)
}

// center puts a line at x, in the middle of a band of the given height.
func (f font) center(shown *canvas.Text, x, top, height float32) {
	size := shown.MinSize()
	place(shown, x, top+(height-size.Height)/2+0.5, size.Width, size.Height)
}

// drawing is the renderer of a widget that sets up its objects in one function.
type drawing struct {
	widget  fyne.Widget
	objects []Object
	draw    func(fyne.Size)
}

func (d *drawing) start() *drawing {
	d.draw(d.widget.Size())
	return d
}

func (d *drawing) Destroy()              {}
func (d *drawing) Layout(size fyne.Size) { d.draw(size) }
func (d *drawing) MinSize() fyne.Size    { return d.widget.MinSize() }
func (d *drawing) Objects() []Object     { return d.objects }

func (d *drawing) Refresh() {
	d.draw(d.widget.Size())
	canvas.Refresh(d.widget)
}
