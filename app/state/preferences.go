package state

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"backlog-mcp/settings/statefile"
)

const preferencesVersion = 1

// Preferences is how the window looks. It is kept apart from the settings, which every server watches.
// Only the window writes it.
type Preferences struct {
	Version int     `json:"version"`
	Width   float32 `json:"width,omitempty"`
	Height  float32 `json:"height,omitempty"`
	// Theme is "light", "dark", or empty to follow the system.
	Theme string `json:"theme,omitempty"`
	// HasClosed means that the user has been told that closing the window leaves the app running.
	HasClosed bool `json:"has_closed,omitempty"`

	loop *Loop
	path string
}

// loadPreferences gives the defaults for a file that is missing or damaged, since nothing of worth is in it.
func loadPreferences(loop *Loop, home string) *Preferences {
	path := filepath.Join(home, "window.json")
	stored := &Preferences{}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, stored) != nil || stored.Version != preferencesVersion {
		stored = &Preferences{Version: preferencesVersion}
	}
	stored.loop, stored.path = loop, path
	return stored
}

// Save writes the file. A failure is not worth a message: the window merely opens as it did before.
func (p *Preferences) Save() {
	saved := *p
	p.loop.Do(func(context.Context) error {
		data, err := json.Marshal(saved)
		if err != nil {
			return err
		}
		return statefile.Replace(saved.path, data)
	}, func(error) {})
}
