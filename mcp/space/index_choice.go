package space

import (
	"context"
	"errors"
	"fmt"

	"backlog-mcp/backlog/index"
	"backlog-mcp/settings"
)

// IndexOf returns what is wanted in a space's local index, and whether it has one.
func (s State) IndexOf(space Served) (choice settings.Index, isOn bool) {
	if space.Demo {
		return settings.Index{}, true
	}
	choice, isOn = s.Settings.Indexes[space.URL]
	return choice, isOn || space.FromEnv && s.indexFromEnv
}

// HasIndex reports whether any space that is offered has a local index.
func (s State) HasIndex() bool {
	for _, space := range s.Offered() {
		if _, isOn := s.IndexOf(space); isOn {
			return true
		}
	}
	return false
}

// TurnIndexOn stores what a space's index keeps. Any process that stays up then fills it.
func (r *Registry) TurnIndexOn(spaceURL string, choice settings.Index) error {
	return r.store.Update(func(current *settings.Settings) error {
		if current.Indexes == nil {
			current.Indexes = map[string]settings.Index{}
		}
		current.Indexes[spaceURL] = choice
		return nil
	})
}

// TurnIndexOff stops a space's index and deletes its files. It can take a few seconds, while another process lets go.
func (r *Registry) TurnIndexOff(spaceURL string) error {
	stored := r.store.Update(func(current *settings.Settings) error {
		delete(current.Indexes, spaceURL)
		return nil
	})
	return errors.Join(stored, r.deleteIndex(spaceURL))
}

func (r *Registry) deleteIndex(spaceURL string) error {
	if err := index.Delete(r.store.Home(), spaceURL); err != nil {
		return fmt.Errorf("the local index of %s is still on disk: %w", spaceURL, err)
	}
	return nil
}

// IndexStatus says what a space's index holds and lacks. It asks Backlog nothing. One that is off is empty.
func (r *Registry) IndexStatus(ctx context.Context, spaceURL string) (index.Status, error) {
	kept, err := r.IndexAt(spaceURL)
	if err != nil || kept == nil {
		return index.Status{}, err
	}
	opened, err := kept.Open(ctx)
	if err != nil {
		return index.Status{}, err
	}
	return opened.Status(ctx, kept.source)
}
