package state

import (
	"context"
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Settings is the switch, the served spaces and the settings file, as last read.
type Settings struct {
	space.State
	// Err is why nothing is served.
	Err error
	// OnlyDemo means that the app was started with --demo.
	OnlyDemo bool
	// Readings counts how often the settings were read, which is also after each change to a custom tool.
	Readings int
	// OnSaveFailed tells the user.
	OnSaveFailed func(error)

	loop      *Loop
	host      *host.Host
	observers []func(before space.State)
}

func newSettings(loop *Loop, host *host.Host, onlyDemo bool) *Settings {
	s := &Settings{loop: loop, host: host, OnlyDemo: onlyDemo}
	s.State, s.Err = host.Spaces.State()
	i18n.Choose(s.Stored().Language)
	return s
}

// Stored is the content of the settings file.
func (s *Settings) Stored() settings.Settings { return s.Settings }

// Home is the folder that holds all state.
func (s *Settings) Home() string { return s.host.Store.Home() }

// Observe calls observer after each reading of the settings or the custom tools.
func (s *Settings) Observe(observer func(before space.State)) {
	s.observers = append(s.observers, observer)
}

func (s *Settings) watch(ctx context.Context) {
	// Without a watch, changes from other processes show at the next reload.
	_ = s.host.Pipeline.Watch(ctx, func() { s.loop.Post(s.Reload) })
}

// Reload reads the settings again.
func (s *Settings) Reload() {
	InOrder(s.loop, func(context.Context) (space.State, error) { return s.host.Spaces.State() }, s.set)
}

func (s *Settings) set(current space.State, err error) {
	before := s.State
	if current.Settings.Version == 0 { // unreadable: keep the language and the port
		current.Settings = before.Settings
	}
	s.State, s.Err = current, err
	s.Readings++
	i18n.Choose(s.Stored().Language)
	for _, observer := range s.observers {
		observer(before)
	}
}

// Change saves a setting. edit runs off the loop.
func (s *Settings) Change(edit func(*settings.Settings)) {
	s.loop.Do(func(context.Context) error {
		return s.host.Store.Update(func(current *settings.Settings) error {
			edit(current)
			return nil
		})
	}, func(err error) {
		if err != nil {
			s.OnSaveFailed(err)
		}
	})
	s.Reload()
}

// Switch turns the server on or off.
func (s *Settings) Switch(on bool) {
	s.Change(func(stored *settings.Settings) { stored.On = on })
}

// HoldReadOnly keeps every space at read-only, or gives each its chosen level back.
func (s *Settings) HoldReadOnly(hold bool) {
	s.Change(func(stored *settings.Settings) { stored.ReadOnly = hold })
}

// ServesDemo reports whether the demo space stands in for a real one.
func (s *Settings) ServesDemo() bool { return len(s.Spaces) > 0 && s.Spaces[0].Demo }

// HighestLevel is the most that AI clients may do anywhere.
func (s *Settings) HighestLevel() (highest settings.Level) {
	for _, space := range s.Spaces {
		highest = max(highest, space.Access.Highest())
	}
	return highest
}

// StoredAccess is where the settings keep a space's access, or nil if only the environment names the space.
func StoredAccess(stored *settings.Settings, space space.Served) *settings.Access {
	if space.Demo {
		return &stored.DemoAccess
	}
	if found := stored.Space(space.URL); found != nil {
		return &found.Access
	}
	return nil
}

// WithMember returns a list that holds name or does not.
func WithMember(list []string, name string, member bool) []string {
	list = slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other == name })
	if member {
		list = append(list, name)
	}
	return list
}
