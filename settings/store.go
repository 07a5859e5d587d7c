package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"backlog-mcp/settings/keychain"
	"backlog-mcp/settings/statefile"
)

const (
	fileName    = "settings.json"
	lockTimeout = 10 * time.Second
)

var (
	// ErrUnreadable marks a settings file that cannot be used. It is left as it is.
	ErrUnreadable = errors.New("the settings file cannot be read")
	// ErrNewer marks a settings file from a later release. It comes with ErrUnreadable.
	ErrNewer = errors.New("a newer backlog-mcp wrote it; upgrade this one and restart the AI client")
)

// Home returns the folder that holds all state. It is not under XDG or
// AppData, because AI clients strip the first and redirect the second.
func Home() (string, error) {
	if home := os.Getenv(HomeVariable); home != "" {
		return filepath.Abs(home)
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no home folder (%w); set %s", err, HomeVariable)
	}
	return filepath.Join(userHome, ".backlog-mcp"), nil
}

// Store reads and writes the settings of one home folder. Any number of
// goroutines and processes may use the same folder.
type Store struct {
	// Observer, if set before first use, sees the settings under their lock:
	// as each Update finds them, and again once it has saved them.
	Observer func(current Settings, savedHere bool)

	home     string
	keychain keychain.Keychain
	getenv   func(string) string
	// secrets holds a cachedSecret for each account.
	secrets sync.Map
}

// Open returns the store of a home folder, which need not exist yet.
func Open(home string) *Store { return OpenWith(home, keychain.System(), os.Getenv) }

// OpenWith is Open with another keychain and environment than the process's own.
func OpenWith(home string, secrets keychain.Keychain, getenv func(string) string) *Store {
	return &Store{home: home, keychain: secrets, getenv: getenv}
}

// Home returns the store's folder.
func (s *Store) Home() string { return s.home }

// Path returns where the settings file is.
func (s *Store) Path() string { return filepath.Join(s.home, fileName) }

// Load reads the file as it is now. With no file it returns the defaults.
func (s *Store) Load() (Settings, error) {
	settings, _, err := s.load()
	return settings, err
}

// load also returns the file as plain JSON.
func (s *Store) load() (settings Settings, saved []byte, err error) {
	data, err := statefile.Read(s.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return defaults(), []byte("{}"), nil
	}
	if err != nil {
		return Settings{}, nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	saved, err = standardize(data)
	if err == nil {
		settings, err = parse(saved)
	}
	switch {
	case errors.Is(err, ErrNewer):
		return Settings{}, nil, fmt.Errorf("%w: %s: %w", ErrUnreadable, s.Path(), err)
	case err != nil:
		return Settings{}, nil, fmt.Errorf("%w: %s: %w. Mend it, or move it away to start afresh", ErrUnreadable, s.Path(), err)
	}
	return settings, saved, nil
}

// Update changes the current settings under a lock and replaces the file.
func (s *Store) Update(change func(*Settings) error) error {
	unlock, err := s.lock("settings.lock")
	if err != nil {
		return err
	}
	defer unlock()
	settings, saved, err := s.load()
	if err != nil {
		return err
	}
	known, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	s.observe(settings, false)
	if err := change(&settings); err != nil {
		return err
	}
	if err := settings.validate(); err != nil {
		return err
	}
	updated, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	updated, err = keepNewerKeys(saved, known, updated)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, updated, "", "  "); err != nil {
		return err
	}
	if err := statefile.Replace(s.Path(), append(indented.Bytes(), '\n')); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	s.observe(settings, true)
	return nil
}

// Inspect shows the Observer the settings as they are, if they can be read.
func (s *Store) Inspect() {
	unlock, err := s.lock("settings.lock")
	if err != nil {
		return
	}
	defer unlock()
	if current, err := s.Load(); err == nil {
		s.observe(current, false)
	}
}

func (s *Store) observe(current Settings, savedHere bool) {
	if s.Observer != nil {
		s.Observer(current, savedHere)
	}
}

func (s *Store) lock(name string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	unlock, err = statefile.Lock(ctx, filepath.Join(s.home, name))
	if err != nil {
		return nil, fmt.Errorf("the settings were not saved: %w", err)
	}
	return unlock, nil
}

// Watch calls changed once when it is ready and then whenever the file may
// have changed, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return statefile.Watch(ctx, s.home, func(name string) {
		if name == fileName || name == "" {
			changed()
		}
	})
}
