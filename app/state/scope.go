package state

import "reflect"

// Scope is the parts of a view that follow the state.
type Scope struct{ updates []func() }

// Update brings every part up to date.
func (s *Scope) Update() {
	for _, update := range s.updates {
		update()
	}
}

// Each calls update now, and at every Update.
func (s *Scope) Each(update func()) {
	s.updates = append(s.updates, update)
	update()
}

// OnChange calls apply now, and again whenever the data differs.
func OnChange[Data any](s *Scope, data func() Data, apply func(Data)) {
	var shown *Data
	s.Each(func() {
		current := data()
		if shown == nil || !reflect.DeepEqual(*shown, current) {
			shown = &current
			apply(current)
		}
	})
}
