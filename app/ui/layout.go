//go:build !headless

package ui

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Object is anything that can be shown.
type Object = fyne.CanvasObject

// Fyne's layouts know only a minimum size. These also ask how tall a child is
// at a given width, so that wrapped text is never clipped.
type reflowing interface {
	heightAt(children []Object, width float32) float32
}

func heightAt(object Object, width float32) float32 {
	switch typed := object.(type) {
	case *Text:
		return typed.heightAt(width)
	case *fyne.Container:
		if layout, ok := typed.Layout.(reflowing); ok {
			return layout.heightAt(typed.Objects, width)
		}
	}
	return object.MinSize().Height
}

// Column stacks its children. Nil children are left out.
func Column(gap float32, children ...Object) *fyne.Container {
	return container.New(column{gap}, present(children)...)
}

// Row puts its children side by side, centred on one line. Nil children are left out.
func Row(gap float32, children ...Object) *fyne.Container { return newRow(row{gap: gap}, children) }

// Panes is a Row whose children all take its full height.
func Panes(children ...Object) *fyne.Container { return newRow(row{fill: true}, children) }

func newRow(layout row, children []Object) *fyne.Container {
	for _, child := range children {
		if text, ok := child.(*Text); ok {
			text.whole = true
		}
	}
	return container.New(layout, present(children)...)
}

// Grow gives a child of a Row or Column the space that is left.
func Grow(child Object) *fyne.Container { return container.New(frame{grow: true}, child) }

// Spacer takes the space that is left.
func Spacer() Object { return container.New(frame{grow: true}) }

// Gap sets two sections of a Column further apart.
func Gap() Object { return container.New(frame{height: 1}) }

// Pad leaves space around a child.
func Pad(vertical, horizontal float32, child Object) *fyne.Container {
	return container.New(frame{x: horizontal, y: vertical}, child)
}

// Width fixes the width of a child of a Row.
func Width(width float32, child Object) *fyne.Container {
	return container.New(frame{width: width}, child)
}

// Height fixes the height of a child of a Column.
func Height(height float32, child Object) *fyne.Container {
	return container.New(frame{height: height}, child)
}

// Layers draws its children over each other, the first at the back.
func Layers(children ...Object) *fyne.Container { return container.New(frame{}, present(children)...) }

// When returns the object, or nil for a Row or Column to leave out.
func When(condition bool, object Object) Object {
	if !condition {
		return nil
	}
	return object
}

func present(children []Object) []Object {
	return slices.DeleteFunc(slices.Clone(children), func(child Object) bool { return child == nil })
}

func visible(children []Object) []Object {
	hidden := func(child Object) bool { return !child.Visible() }
	if !slices.ContainsFunc(children, hidden) {
		return children
	}
	return slices.DeleteFunc(slices.Clone(children), hidden)
}

func grows(object Object) bool {
	box, ok := object.(*fyne.Container)
	if !ok {
		return false
	}
	layout, ok := box.Layout.(frame)
	return ok && layout.grow
}

// place keeps to whole units, because text between pixels is blurred.
func place(object Object, x, y, width, height float32) {
	object.Move(fyne.NewPos(floor(x), floor(y)))
	object.Resize(fyne.NewSize(width, height))
}

func floor(value float32) float32 { return float32(math.Floor(float64(value))) }
func ceil(value float32) float32  { return float32(math.Ceil(float64(value))) }

func gaps(gap float32, children []Object) float32 { return gap * float32(max(len(children)-1, 0)) }

type column struct{ gap float32 }

func (c column) MinSize(children []Object) fyne.Size {
	children = visible(children)
	size := fyne.NewSize(0, gaps(c.gap, children))
	for _, child := range children {
		least := child.MinSize()
		size = fyne.NewSize(max(size.Width, least.Width), size.Height+least.Height)
	}
	return size
}

func (c column) heightAt(children []Object, width float32) float32 {
	children = visible(children)
	height := gaps(c.gap, children)
	for _, child := range children {
		height += heightAt(child, width)
	}
	return height
}

func (c column) Layout(children []Object, size fyne.Size) {
	if size.Width <= 0 {
		return
	}
	children = visible(children)
	heights := make([]float32, len(children))
	for i, child := range children {
		heights[i] = heightAt(child, size.Width)
	}
	share(children, heights, size.Height-gaps(c.gap, children))
	var y float32
	for i, child := range children {
		place(child, 0, y, size.Width, heights[i])
		y += heights[i] + c.gap
	}
}

// share divides what the other children leave of total among those that grow.
func share(children []Object, lengths []float32, total float32) {
	var growing float32
	for i, child := range children {
		if grows(child) {
			growing++
		} else {
			total -= lengths[i]
		}
	}
	for i, child := range children {
		if grows(child) {
			lengths[i] = max(floor(total/growing), 0)
		}
	}
}

type row struct {
	gap  float32
	fill bool
}

func (r row) MinSize(children []Object) fyne.Size {
	children = visible(children)
	size := fyne.NewSize(gaps(r.gap, children), 0)
	for _, child := range children {
		least := child.MinSize()
		size = fyne.NewSize(size.Width+least.Width, max(size.Height, least.Height))
	}
	return size
}

func (r row) widths(children []Object, width float32) []float32 {
	widths := make([]float32, len(children))
	for i, child := range children {
		if !grows(child) {
			widths[i] = child.MinSize().Width
		}
	}
	share(children, widths, width-gaps(r.gap, children))
	return widths
}

func (r row) heightAt(children []Object, width float32) (height float32) {
	children = visible(children)
	for i, childWidth := range r.widths(children, width) {
		height = max(height, heightAt(children[i], childWidth))
	}
	return height
}

func (r row) Layout(children []Object, size fyne.Size) {
	if size.Width <= 0 {
		return
	}
	children = visible(children)
	var x float32
	for i, width := range r.widths(children, size.Width) {
		height := size.Height
		if !r.fill {
			height = heightAt(children[i], width)
		}
		y := (size.Height - height) / 2
		place(children[i], x, y, width, height)
		x += width + r.gap
	}
}

// frame gives every child its whole area, less the margins x and y.
type frame struct {
	x, y          float32
	width, height float32
	// maxWidth centres the children in a wider area.
	maxWidth float32
	grow     bool
}

func (f frame) MinSize(children []Object) (size fyne.Size) {
	for _, child := range visible(children) {
		size = size.Max(child.MinSize())
	}
	size = size.AddWidthHeight(2*f.x, 2*f.y)
	if f.width > 0 {
		size.Width = f.width
	}
	if f.height > 0 {
		size.Height = f.height
	}
	return size
}

func (f frame) inner(width float32) float32 {
	if f.maxWidth > 0 {
		return min(width-2*f.x, f.maxWidth)
	}
	return width - 2*f.x
}

func (f frame) heightAt(children []Object, width float32) (height float32) {
	if f.height > 0 {
		return f.height
	}
	for _, child := range visible(children) {
		height = max(height, heightAt(child, f.inner(width)))
	}
	return height + 2*f.y
}

func (f frame) Layout(children []Object, size fyne.Size) {
	if size.Width <= 0 {
		return
	}
	width := f.inner(size.Width)
	for _, child := range children {
		place(child, (size.Width-width)/2, f.y, width, size.Height-2*f.y)
	}
}
