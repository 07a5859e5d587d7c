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
	return WatchTree(ctx, folder, func() []string { return nil }, 0, func(names []string) {
		for _, name := range names {
			changed(name)
		}
	})
}

// WatchTree is Watch for a folder and those that subfolders returns, which is asked again after each change.
// It gathers the names that change within a delay into one call.
func WatchTree(ctx context.Context, folder string, subfolders func() []string, delay time.Duration, changed func(names []string)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	for names := []string{""}; ctx.Err() == nil; names = gather(ctx, watcher, folder, delay) {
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
		changed(names)
	}
	return nil
}

// gather waits for a change, and returns its name with those that follow within the delay.
func gather(ctx context.Context, watcher *fsnotify.Watcher, folder string, delay time.Duration) (names []string) {
	var gathered <-chan time.Time
	for {
		name := ""
		select {
		case <-ctx.Done():
			return nil
		case <-gathered:
			return names
		case <-watcher.Errors:
		case event := <-watcher.Events:
			if event.Name != filepath.Clean(folder) {
				name = filepath.Base(event.Name)
			}
		}
		names = append(names, name)
		if gathered == nil {
			gathered = time.After(delay)
		}
	}
}
