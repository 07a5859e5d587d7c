//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Shares takes the space that is left in a Column. The lower child gets the height
// that it wants, up to half, and the list the rest. What a short list leaves goes to the lower child.
func Shares(list *List, lower Object, wanted func() float32) *fyne.Container {
	return Grow(container.New(shares{list, wanted}, list, lower))
}

type shares struct {
	list   *List
	wanted func() float32
}

func (shares) MinSize(children []Object) fyne.Size { return children[0].MinSize() }

func (s shares) Layout(children []Object, size fyne.Size) {
	upper := size.Height
	if children[1].Visible() {
		// How a text wraps, and so its height, is known only once it has its width.
		children[1].Resize(fyne.NewSize(size.Width, children[1].Size().Height))
		upper -= floor(min(s.wanted(), size.Height/2))
		upper = min(upper, s.list.fullHeight())
	}
	place(children[0], 0, 0, size.Width, upper)
	place(children[1], 0, upper, size.Width, size.Height-upper)
}

// Height is what the view needs to show all of its text at its present width.
func (v *TextView) Height() float32 { return v.List.fullHeight() }

func (l *List) fullHeight() float32 { return float32(l.count)*l.rowHeight + 2*listInset }
