//go:build !headless

package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// LineKind is how a line of a TextView is drawn.
type LineKind int

// The kinds of line.
const (
	PlainLine LineKind = iota
	HeadingLine
	LabelLine
	AddedLine
	RemovedLine
)

// Line is one paragraph of a TextView. Its text has been through Reveal and holds no line break.
type Line struct {
	Kind LineKind
	Text string
	// MarkFrom and MarkTo are the bytes of Text to highlight.
	MarkFrom, MarkTo int
	continued        bool
}

// Lines turns a text into lines of one kind. It may run off the UI thread.
func Lines(kind LineKind, text string) (lines []Line) {
	for paragraph := range strings.SplitSeq(Reveal(text), "\n") {
		lines = append(lines, Line{Kind: kind, Text: paragraph})
	}
	return lines
}

// TextView shows text of any length, wrapped, and draws only what is in sight.
type TextView struct {
	List        *List
	body        font
	lines, rows []Line
}

const viewMargin, viewGutter = 12, 18

// NewTextView returns an empty view.
func NewTextView() *TextView {
	view := &TextView{body: font{size: bodySize}}
	view.List = NewList(view.body.lineHeight()+3, func() ListRow {
		row := &lineRow{view: view}
		row.ExtendBaseWidget(row)
		return ListRow{Content: row, Show: func(index int) {
			if row.line != view.rows[index] {
				row.line = view.rows[index]
				row.Refresh()
			}
		}}
	})
	view.List.OnResized = view.wrap
	return view
}

// Set replaces the content and goes back to its top.
func (v *TextView) Set(lines []Line) {
	v.lines = lines
	v.wrap(v.List.Size().Width)
	v.List.ScrollToTop()
}

func (v *TextView) font(kind LineKind) font {
	switch kind {
	case HeadingLine:
		return font{size: v.body.size, style: fyne.TextStyle{Bold: true}}
	case LabelLine:
		return font{size: smallSize}
	}
	return v.body
}

func indent(kind LineKind) float32 {
	if kind == HeadingLine || kind == LabelLine {
		return viewMargin
	}
	return viewMargin + viewGutter
}

func (v *TextView) wrap(width float32) {
	if width <= 0 {
		return
	}
	v.rows = make([]Line, 0, len(v.lines))
	for _, line := range v.lines {
		offset := 0
		for _, text := range wrap(line.Text, width-indent(line.Kind)-viewMargin, v.font(line.Kind).measurer()) {
			within := func(position int) int { return max(min(position-offset, len(text)), 0) }
			v.rows = append(v.rows, Line{line.Kind, text, within(line.MarkFrom), within(line.MarkTo), offset > 0})
			offset += len(text)
		}
	}
	v.List.Update(len(v.rows), 0, -1)
}

type lineRow struct {
	widget.BaseWidget
	view *TextView
	line Line
}

func (r *lineRow) String() string     { return r.line.Text }
func (r *lineRow) MinSize() fyne.Size { return fyne.NewSquareSize(1) }

func (r *lineRow) CreateRenderer() fyne.WidgetRenderer {
	back, mark, sign, text := &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Text{}, &canvas.Text{}
	return (&drawing{widget: r, objects: []Object{back, mark, sign, text}, draw: func(size fyne.Size) {
		line, face := r.line, r.view.font(r.line.Kind)
		tint, ink, tone, symbol := colorNone, theme.ColorNameForeground, Accent, ""
		switch line.Kind {
		case HeadingLine:
			tint = Neutral.tint()
		case LabelLine:
			ink = colorMuted
		case AddedLine:
			tint, tone, symbol = Good.tint(), Good, "+"
		case RemovedLine:
			tint, tone, symbol = Bad.tint(), Bad, "−"
		}
		paint(back, tint, colorNone, 0)
		back.Resize(size)
		face.write(sign, symbol, tone.ink())
		sign.Hidden = line.continued
		face.center(sign, viewMargin, 0, size.Height)
		face.write(text, line.Text, ink)
		face.center(text, indent(line.Kind), 0, size.Height)

		mark.Hidden = line.MarkFrom == line.MarkTo
		if !mark.Hidden {
			widthTo := func(end int) float32 { return fyne.MeasureText(line.Text[:end], face.size, face.style).Width }
			mark.FillColor, mark.CornerRadius = translucent(theme.Color(tone.ink())), 3
			place(mark, indent(line.Kind)+widthTo(line.MarkFrom), 1, widthTo(line.MarkTo)-widthTo(line.MarkFrom), size.Height-2)
		}
	}}).start()
}
