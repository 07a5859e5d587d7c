//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Meter is a thin bar that shows how much of some work is done.
type Meter struct {
	widget.BaseWidget
	share float32
}

// NewMeter returns an empty bar.
func NewMeter() *Meter {
	m := &Meter{}
	m.ExtendBaseWidget(m)
	return m
}

// Set fills the bar for done of total.
func (m *Meter) Set(done, total int) {
	m.share = float32(done) / float32(max(total, done, 1))
	m.Refresh()
}

// MinSize implements fyne.Widget.
func (*Meter) MinSize() fyne.Size { return fyne.NewSize(80, 8) }

// CreateRenderer implements fyne.Widget.
func (m *Meter) CreateRenderer() fyne.WidgetRenderer {
	track, filled := &canvas.Rectangle{}, &canvas.Rectangle{}
	return (&drawing{widget: m, objects: []Object{track, filled}, draw: func(size fyne.Size) {
		paint(track, theme.ColorNameSeparator, colorNone, size.Height/2)
		paint(filled, theme.ColorNamePrimary, colorNone, size.Height/2)
		track.Resize(size)
		filled.Resize(fyne.NewSize(max(size.Width*m.share, size.Height), size.Height))
	}}).start()
}

// bars is a chart of stacked bars, with no axes.
type bars struct {
	widget.BaseWidget
	tones  []Tone
	values [][]int
}

// Bars draws a bar for each list of values. A bar's parts have the tones, from the bottom up.
func Bars(tones []Tone, values [][]int) Object {
	b := &bars{tones: tones, values: values}
	b.ExtendBaseWidget(b)
	return b
}

func (b *bars) MinSize() fyne.Size { return fyne.NewSize(3*float32(len(b.values)), 24) }

func (b *bars) CreateRenderer() fyne.WidgetRenderer {
	// leastHeight keeps one change in sight beside a thousand reads.
	const leastHeight = 3
	tallest := 1
	for _, parts := range b.values {
		total := 0
		for _, value := range parts {
			total += value
		}
		tallest = max(tallest, total)
	}
	drawn := &drawing{widget: b}
	drawn.draw = func(size fyne.Size) {
		drawn.objects = nil
		step := size.Width / float32(len(b.values))
		room := size.Height - 1 - leastHeight*float32(len(b.tones))
		for index, parts := range b.values {
			top := size.Height
			stack := func(color fyne.ThemeColorName, height float32) {
				part := canvas.NewRectangle(theme.Color(color))
				top -= height
				place(part, float32(index)*step, top, max(floor(step)-2, 1), height)
				drawn.objects = append(drawn.objects, part)
			}
			stack(theme.ColorNameInputBorder, 1)
			for i, value := range parts {
				if value > 0 {
					stack(b.tones[i].ink(), leastHeight+floor(room*float32(value)/float32(tallest)))
				}
			}
		}
	}
	return drawn.start()
}
