//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// ListRow is a row's content and the function that makes it show an index.
type ListRow struct {
	Content Object
	Show    func(index int)
}

// List shows any number of rows of one height, and builds only those in sight.
// Unlike Fyne's it has no gaps, takes the paging keys, and keeps its place
// while rows arrive above it.
type List struct {
	widget.BaseWidget
	// OnSelected, if set, makes rows selectable by click and arrow keys.
	OnSelected func(index int)
	// OnResized is called with the new width before rows are drawn at it.
	OnResized func(width float32)

	rowHeight       float32
	newRow          func() ListRow
	count, selected int
	rows            []ListRow
	scroll          *container.Scroll
	content         *fyne.Container
	marker, ring    *fill
}

// listInset keeps the rows clear of the round corners of the Sheet around a list.
const listInset = 5

// NewList returns an empty list.
func NewList(rowHeight float32, newRow func() ListRow) *List {
	l := &List{rowHeight: rowHeight, newRow: newRow, selected: -1,
		marker: newFill(Accent.tint(), colorNone, 0), ring: newFill(colorNone, colorNone, cardRadius-1)}
	l.content = container.New(listLayout{l})
	l.scroll = container.NewVScroll(l.content)
	l.scroll.OnScrolled = func(fyne.Position) { l.showRows() }
	l.ExtendBaseWidget(l)
	return l
}

// Update sets the number of rows and the selected one (-1 for none). Unless
// the list is at its top, it scrolls past the rows that were added above.
func (l *List) Update(count, addedAbove, selected int) {
	l.count, l.selected = count, selected
	offset := l.scroll.Offset.Y
	if offset > 0 {
		offset += float32(addedAbove) * l.rowHeight
	}
	l.content.Resize(l.content.MinSize().Max(l.scroll.Size()))
	l.scrollTo(offset)
}

// ScrollToTop shows the first row.
func (l *List) ScrollToTop() { l.scrollTo(0) }

func (l *List) scrollTo(offset float32) {
	offset = max(min(offset, float32(l.count)*l.rowHeight-l.scroll.Size().Height), 0)
	l.scroll.ScrollToOffset(fyne.NewPos(0, offset))
	l.showRows()
}

func (l *List) showRows() {
	size := l.scroll.Size()
	if size.Width <= 0 {
		return
	}
	inSight := int(size.Height/l.rowHeight) + 2
	first := max(int(l.scroll.Offset.Y/l.rowHeight), 0)
	shown := l.content.Objects[:0]
	if l.selected >= 0 {
		place(l.marker, 0, float32(l.selected)*l.rowHeight, size.Width, l.rowHeight)
		shown = append(shown, l.marker)
	}
	for index := first; index < min(first+inSight, l.count); index++ {
		if index-first == len(l.rows) {
			l.rows = append(l.rows, l.newRow())
		}
		row := l.rows[index-first]
		place(row.Content, 0, float32(index)*l.rowHeight, size.Width, l.rowHeight)
		row.Show(index)
		shown = append(shown, row.Content)
	}
	l.content.Objects = shown
	repaint(l.content)
}

type listLayout struct{ list *List }

func (listLayout) Layout([]Object, fyne.Size) {}
func (l listLayout) MinSize([]Object) fyne.Size {
	return fyne.NewSize(1, float32(l.list.count)*l.list.rowHeight)
}

// MinSize implements fyne.Widget.
func (l *List) MinSize() fyne.Size { return fyne.NewSize(120, 2*l.rowHeight) }

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer {
	return (&drawing{widget: l, objects: []Object{l.scroll, l.ring}, draw: func(size fyne.Size) {
		l.ring.Resize(size)
		size.Height = max(size.Height-2*listInset, 0)
		widthChanged := size.Width != l.scroll.Size().Width
		// Details that open below the list must not cover the row that they are about.
		below := float32(l.selected)*l.rowHeight - l.scroll.Offset.Y
		covered := l.selected >= 0 && size.Height < l.scroll.Size().Height && below >= 0 && below < l.scroll.Size().Height
		place(l.scroll, 0, listInset, size.Width, size.Height)
		if widthChanged && l.OnResized != nil {
			l.OnResized(size.Width)
		}
		if covered {
			l.revealSelected()
		}
		l.showRows()
	}}).start()
}

// Refresh implements fyne.Widget. Rows that are out of sight follow a new theme too.
func (l *List) Refresh() {
	for _, row := range l.rows {
		row.Content.Refresh()
	}
	l.marker.Refresh()
	l.BaseWidget.Refresh()
}

func (l *List) choose(index int) {
	if l.count == 0 {
		return
	}
	l.selected = max(min(index, l.count-1), 0)
	l.OnSelected(l.selected)
	l.revealSelected()
}

func (l *List) revealSelected() {
	top := float32(l.selected) * l.rowHeight
	l.scrollTo(min(top, max(l.scroll.Offset.Y, top+l.rowHeight-l.scroll.Size().Height)))
}

// Tapped implements fyne.Tappable.
func (l *List) Tapped(event *fyne.PointEvent) {
	if surface := canvasOf(l); surface != nil {
		surface.Focus(l)
		l.ring.set(colorNone, colorNone)
	}
	if index := int((event.Position.Y - listInset + l.scroll.Offset.Y) / l.rowHeight); l.OnSelected != nil && index < l.count {
		l.choose(index)
	}
}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(event *fyne.KeyEvent) {
	page := max(int(l.scroll.Size().Height/l.rowHeight)-1, 1)
	step, moves := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -l.count, fyne.KeyEnd: l.count,
	}[event.Name]
	switch {
	case !moves:
		passKey(l, event)
	case l.OnSelected != nil:
		l.choose(l.selected + step)
	default:
		l.scrollTo(l.scroll.Offset.Y + float32(step)*l.rowHeight)
	}
}

// TypedRune implements fyne.Focusable.
func (*List) TypedRune(rune) {}

// FocusGained implements fyne.Focusable.
func (l *List) FocusGained() {
	l.ring.set(colorNone, theme.ColorNamePrimary)
	scrollIntoView(l)
}

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() { l.ring.set(colorNone, colorNone) }
