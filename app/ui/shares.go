//go:build !headless

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Shares takes the space that is left in a Column, and gives a little over half of it to the upper child.
// While the lower one is hidden, the upper has it all.
func Shares(upper, lower Object) *fyne.Container { return Grow(container.New(shares{}, upper, lower)) }

type shares struct{}

func (shares) MinSize(children []Object) fyne.Size { return children[0].MinSize() }

func (shares) Layout(children []Object, size fyne.Size) {
	upper := size.Height
	if children[1].Visible() {
		upper = floor(size.Height * 0.56)
	}
	place(children[0], 0, 0, size.Width, upper)
	place(children[1], 0, upper, size.Width, size.Height-upper)
}
