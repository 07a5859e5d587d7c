//go:build !headless

package shell

import (
	"slices"

	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
)

// Live is a part that is built again whenever its data differs, and only then,
// so that what the user is typing elsewhere survives. build may return nil.
func Live[Data any](s *state.Scope, data func() Data, build func(Data) ui.Object) ui.Object {
	slot := ui.NewSlot()
	state.OnChange(s, data, func(current Data) { slot.Set(build(current)) })
	return slot.Box
}

// Nested is Live for a part that has live parts of its own.
func Nested[Data any](s *state.Scope, data func() Data, build func(Data, *state.Scope) ui.Object) ui.Object {
	var inner *state.Scope
	part := Live(s, data, func(current Data) ui.Object {
		inner = &state.Scope{}
		return build(current, inner)
	})
	s.Each(func() { inner.Update() })
	return part
}

// Tab is one of the views of a page. Item is what a place calls it.
type Tab struct {
	Item, Label string
	Build       func(*state.Scope) ui.Object
}

// Tabbed is a page that shows the tab whose Item is *current, or else the first.
func (s *Shell) Tabbed(scope *state.Scope, title string, current *string, tabs ...Tab) ui.Object {
	var labels []string
	for _, tab := range tabs {
		labels = append(labels, tab.Label)
	}
	chosen := func() int {
		return max(slices.IndexFunc(tabs, func(tab Tab) bool { return tab.Item == *current }), 0)
	}
	choice := ui.Choice(labels, chosen(), func(index int) {
		*current = tabs[index].Item
		s.Redraw()
	})
	content := Nested(scope, chosen, func(index int, inner *state.Scope) ui.Object { return tabs[index].Build(inner) })
	return ui.Page(ui.Row(12, ui.Grow(ui.Title(title)), choice), content)
}
