package settings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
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
	home    string
	secrets secretCache
}

// Open returns the store of a home folder, which need not exist yet.
func Open(home string) *Store { return &Store{home: home} }

// Home returns the store's folder.
func (s *Store) Home() string { return s.home }

// Path returns where the settings file is.
func (s *Store) Path() string { return filepath.Join(s.home, fileName) }

// Load reads the file as it is now. With no file it returns the defaults.
func (s *Store) Load() (Settings, error) {
	data, err := os.ReadFile(s.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return defaults(), nil
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	settings, err := parse(data)
	if errors.Is(err, ErrNewer) {
		return Settings{}, fmt.Errorf("%w: %s: %w", ErrUnreadable, s.Path(), err)
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%w: %s: %w. Mend it, or move it away to start afresh", ErrUnreadable, s.Path(), err)
	}
	return settings, nil
}

// Update changes the current settings under a lock and replaces the file.
func (s *Store) Update(change func(*Settings) error) error {
	return s.locked("settings.lock", func() error {
		settings, err := s.Load()
		if err != nil {
			return err
		}
		if err := change(&settings); err != nil {
			return err
		}
		if err := settings.validate(); err != nil {
			return err
		}
		data, err := json.MarshalIndent(settings, "", "  ")
		if err != nil {
			return err
		}
		if err := ReplaceFile(s.Path(), append(data, '\n'), 0o600); err != nil {
			return fmt.Errorf("the settings were not saved: %w", err)
		}
		return nil
	})
}

func (s *Store) locked(lockName string, work func() error) error {
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(s.home, lockName))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("the settings were not saved: cannot lock %s: %w", lock.Path(), err)
	}
	return errors.Join(work(), lock.Unlock())
}

// Watch calls changed once when it is ready and then whenever the file may
// have changed, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	if err := watcher.Add(s.home); err != nil {
		return err
	}
	changed()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if filepath.Base(event.Name) == fileName {
				changed()
			}
		case <-watcher.Errors:
			// Events were dropped, and ours may be among them.
			changed()
		}
	}
}
