package host

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"backlog-mcp/backlog/index"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/space"
)

// indexInterval is how often each index is brought up to date, so that a call has little to wait for.
const indexInterval = time.Minute

// fillIndexes keeps every index that is on filled, until ctx ends. Of several processes, one at a time does the work.
func (h *Host) fillIndexes(ctx context.Context) {
	if h.Spaces.DemoOnly() {
		// The demo's index is filled by its first use.
		return
	}
	if err := index.DeleteUnused(h.Store.Home()); err != nil {
		slog.Warn("an unused index could not be deleted", "cause", err)
	}
	var running safe.Group
	defer func() { _ = running.Wait() }() // These fail only by a panic, which is already logged.
	changed := make(chan struct{}, 1)
	wake := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	running.Go(func() error {
		// Without a watch, a change of the settings waits for the next interval.
		_ = h.Store.Watch(ctx, wake)
		return nil
	})
	var filling sync.Map
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(indexInterval):
		}
		for _, url := range h.spacesToFill() {
			if _, isFilling := filling.LoadOrStore(url, true); isFilling {
				continue
			}
			running.Go(func() error {
				defer filling.Delete(url)
				h.fillIndex(ctx, url)
				return nil
			})
		}
	}
}

func (h *Host) spacesToFill() (urls []string) {
	state, err := h.Spaces.State()
	if err != nil || !state.On {
		return nil
	}
	for _, served := range state.Spaces {
		if _, isOn := state.IndexOf(served); isOn && !served.Demo {
			urls = append(urls, served.URL)
		}
	}
	return urls
}

// fillIndex starts again whenever the settings change under it. Any other failure
// waits for the next interval; the index keeps Backlog's reason for the user.
func (h *Host) fillIndex(ctx context.Context, spaceURL string) {
	for {
		kept, err := h.Spaces.IndexAt(spaceURL)
		if err == nil && kept != nil {
			err = kept.Fill(ctx, index.WhatIsDue, nil)
		}
		if !errors.Is(err, space.ErrIndexSettingsChanged) {
			return
		}
	}
}
