// Package state is what the tray and the window know, kept current from the
// files that all processes share. It draws nothing, and all of it belongs to one Loop.
package state

import (
	"time"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/space"
)

// BacklogTimeout bounds the app's own requests, which no tool call's deadline covers.
const BacklogTimeout = 20 * time.Second

// Options are the flags of the command line.
type Options struct {
	Version string
	// Hidden starts in the tray. Demo serves the demo space in place of any other.
	Hidden, Demo bool
}

// State joins the parts. The tray and the window hold it; a page gets only the parts that it shows.
type State struct {
	Loop        *Loop
	Settings    *Settings
	Preferences *Preferences
	Keys        *Keys
	Projects    *Projects
	Calls       *Calls
	Indexes     *Indexes
	Clients     *Clients
	Proposals   *Proposals
	// BusyPort is the HTTP port while another program holds it, or 0.
	BusyPort int
}

// New reads what the first frame or menu needs. It keeps the newest maxCalls calls of the log.
func New(loop *Loop, host *host.Host, options Options, maxCalls int) *State {
	host.Author = activity.App
	settings := newSettings(loop, host, options.Demo)
	s := &State{
		Loop:        loop,
		Settings:    settings,
		Preferences: loadPreferences(loop, host.Store.Home()),
		Keys:        &Keys{loop: loop, spaces: host.Spaces, settings: settings, checks: map[string]keyCheck{}},
		Calls:       newCalls(loop, host.Log, host.Proposals, maxCalls),
		Proposals:   newProposals(loop, host.Proposals, host.Log, host.Store.Home()),
		Clients:     &Clients{loop: loop, store: host.Store, settings: settings},
	}
	s.Projects = &Projects{loop: loop, spaces: host.Spaces, keys: s.Keys, lists: map[string]ProjectList{}}
	s.Indexes = &Indexes{Pace: 2 * time.Second, loop: loop, spaces: host.Spaces, settings: settings}
	s.Calls.onCall = s.Keys.noteCall
	s.Calls.onNewClient = s.Clients.Scan
	settings.Observe(s.followSettings)
	return s
}

// Start begins to follow the settings, the proposals and the log.
func (s *State) Start() {
	s.Loop.Go(s.Settings.watch)
	s.Loop.Go(s.Proposals.follow)
	s.Calls.start()
	s.Clients.Scan()
}

func (s *State) followSettings(before space.State) {
	was, now := before.Settings, s.Settings.Stored()
	if now.Language != was.Language {
		s.Calls.start()
	}
	if now.Port != was.Port || now.KeychainRevision != was.KeychainRevision {
		s.Clients.Scan()
	}
	s.Keys.CheckUntested()
	s.Indexes.Read()
}
