package statefile

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watch calls changed with the name of each file that changes in a folder, until ctx ends. It creates the folder.
// The name is "" when anything may have changed: once when the watch is ready, and after lost events.
func Watch(ctx context.Context, folder string, changed func(name string)) error {
	return WatchTree(ctx, folder, func() []string { return nil }, 0, func(events []Event) {
		for _, event := range events {
			changed(event.Name)
		}
	})
}

// Event is a change of the file with a name.
type Event struct {
	Name    string
	Removed bool
}

// WatchTree is Watch for a folder and those that subfolders returns, which is asked again after each change.
// It gathers the events within a delay into one call.
func WatchTree(ctx context.Context, folder string, subfolders func() []string, delay time.Duration, changed func([]Event)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	for events := []Event{{}}; ctx.Err() == nil; events = gather(ctx, watcher, folder, delay) {
		// The user may have deleted the folder, which ends its watch.
		if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
			return err
		}
		if err := watcher.Add(folder); err != nil {
			return err
		}
		for _, subfolder := range subfolders() {
			_ = watcher.Add(subfolder) // One that has just gone needs no watching.
		}
		changed(events)
	}
	return nil
}

// gather waits for a change, and returns it with those that follow within the delay.
func gather(ctx context.Context, watcher *fsnotify.Watcher, folder string, delay time.Duration) (events []Event) {
	var gathered <-chan time.Time
	for {
		var latest Event
		select {
		case <-ctx.Done():
			return nil
		case <-gathered:
			return events
		case <-watcher.Errors:
		case event := <-watcher.Events:
			if event.Name != filepath.Clean(folder) {
				latest = Event{Name: filepath.Base(event.Name), Removed: event.Has(fsnotify.Remove)}
			}
		}
		events = append(events, latest)
		if gathered == nil {
			gathered = time.After(delay)
		}
	}
}
