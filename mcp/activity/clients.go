package activity

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"backlog-mcp/settings/statefile"
)

const (
	clientsFile = "clients.json"
	maxClients  = 100
)

type sighting struct {
	Name      string    `json:"name"`
	Transport string    `json:"transport"`
	Time      time.Time `json:"time"`
}

// NoteClient records that a client, by its own name, has just connected.
func (l *Log) NoteClient(name, transport string) error {
	name = clip(name)
	return l.updateSightings(func(earlier []sighting) []sighting {
		earlier = slices.DeleteFunc(earlier, func(s sighting) bool { return s.Name == name })
		return append([]sighting{{name, transport, time.Now()}}, earlier...)
	})
}

// ForgetClients drops the connections that clients with a matching name made before a moment.
func (l *Log) ForgetClients(before time.Time, match func(name string) bool) error {
	return l.updateSightings(func(earlier []sighting) []sighting {
		return slices.DeleteFunc(earlier, func(s sighting) bool { return s.Time.Before(before) && match(s.Name) })
	})
}

func (l *Log) updateSightings(update func([]sighting) []sighting) error {
	return l.locked(func() error {
		earlier, err := l.sightings()
		if err != nil {
			return err
		}
		sightings := update(earlier)
		data, err := json.Marshal(sightings[:min(len(sightings), maxClients)])
		if err != nil {
			return err
		}
		// Not synced: this runs during the handshake, and losing it costs little.
		return statefile.ReplaceUnsynced(filepath.Join(l.dir, clientsFile), data)
	})
}

// LastSeen returns when each client last connected, by the name it gave.
func (l *Log) LastSeen() (map[string]time.Time, error) {
	sightings, err := l.sightings()
	seen := make(map[string]time.Time, len(sightings))
	for _, s := range sightings {
		seen[s.Name] = s.Time
	}
	return seen, l.readError(err)
}

// sightings returns the newest first. A damaged file counts as empty, since clients fill it again.
func (l *Log) sightings() ([]sighting, error) {
	data, err := statefile.Read(filepath.Join(l.dir, clientsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var sightings []sighting
	_ = json.Unmarshal(data, &sightings)
	return sightings, nil
}
