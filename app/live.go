//go:build !headless

package app

import (
	"reflect"

	"backlog-mcp/app/ui"
)

// scope is the parts of a view that follow the app's fields.
type scope struct{ updates []func() }

func (s *scope) update() {
	for _, update := range s.updates {
		update()
	}
}

func (s *scope) each(update func()) {
	s.updates = append(s.updates, update)
	update()
}

// onChange calls apply now, and again whenever the data differs.
func onChange[Data any](s *scope, data func() Data, apply func(Data)) {
	var shown *Data
	s.each(func() {
		if current := data(); shown == nil || !reflect.DeepEqual(*shown, current) {
			shown = &current
			apply(current)
		}
	})
}

// live is a part that is built again whenever its data differs, and only then,
// so that what the user is typing elsewhere survives. build may return nil.
func live[Data any](s *scope, data func() Data, build func(Data) ui.Object) ui.Object {
	slot := ui.NewSlot()
	onChange(s, data, func(current Data) { slot.Set(build(current)) })
	return slot.Box
}

// nested is live for a part that has live parts of its own.
func nested[Data any](s *scope, data func() Data, build func(Data, *scope) ui.Object) ui.Object {
	var inner *scope
	part := live(s, data, func(current Data) ui.Object {
		inner = &scope{}
		return build(current, inner)
	})
	s.each(func() { inner.update() })
	return part
}

type tab struct {
	label string
	build func(*scope) ui.Object
}

// tabbed is a page that shows one of its tabs.
func tabbed[Index ~int](a *app, s *scope, title string, current *Index, tabs ...tab) ui.Object {
	var labels []string
	for _, tab := range tabs {
		labels = append(labels, tab.label)
	}
	choice := ui.Choice(labels, int(*current), func(index int) {
		*current = Index(index)
		a.redraw()
	})
	return ui.Page(ui.Row(12, ui.Grow(ui.Title(title)), choice),
		nested(s, func() Index { return *current }, func(index Index, inner *scope) ui.Object { return tabs[index].build(inner) }))
}
