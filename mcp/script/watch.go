package script

import (
	"context"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish saving, which takes several steps.
const settleTime = 100 * time.Millisecond

// Watch implements pipeline.Source. It also calls changed once when it is ready.
func (l *Library) Watch(ctx context.Context, changed func()) error {
	if err := os.MkdirAll(l.Dir(), 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	settled := time.NewTimer(settleTime)
	defer settled.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
			settled.Reset(settleTime)
		case <-watcher.Errors:
			settled.Reset(settleTime)
		case <-settled.C:
			// A folder that has just gone cannot be watched, and needs no watching.
			_ = watcher.Add(l.Dir())
			for _, found := range l.installed() {
				for _, folder := range found.folder.Folders() {
					_ = watcher.Add(folder)
				}
			}
			changed()
		}
	}
}
