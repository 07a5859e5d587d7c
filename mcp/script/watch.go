package script

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"backlog-mcp/internal/safe"
	"backlog-mcp/settings/statefile"
)

const (
	// settleTime lets an editor finish saving, which takes several steps.
	settleTime = 100 * time.Millisecond
	// packagePoll is how often packages are looked at where they are not watched.
	packagePoll = 5 * time.Second
)

// Watch implements pipeline.Source. It also calls changed once when it is ready.
func (l *Library) Watch(ctx context.Context, changed func()) error {
	// A watch keeps its folder open, which on Windows can keep the package from being replaced or removed.
	// So there only the folder of all packages is watched.
	mayWatchPackages := runtime.GOOS != "windows"
	var hasUnwatched atomic.Bool
	folders := func() []string {
		watched, unwatched := l.foldersToWatch(mayWatchPackages)
		hasUnwatched.Store(unwatched > 0)
		return watched
	}
	watches, ctx := safe.WithContext(ctx)
	watches.Go(func() error {
		return statefile.WatchTree(ctx, l.Dir(), folders, settleTime, func([]statefile.Event) { changed() })
	})
	if !mayWatchPackages {
		watches.Go(func() error {
			poll(ctx, &hasUnwatched, changed)
			return nil
		})
	}
	return watches.Wait()
}

func (l *Library) foldersToWatch(mayWatchPackages bool) (watched []string, unwatched int) {
	var folders []string
	for _, found := range l.installed() {
		folders = append(folders, found.folder.Folders()...)
	}
	if mayWatchPackages {
		return folders, 0
	}
	return nil, len(folders)
}

func poll(ctx context.Context, isNeeded *atomic.Bool, changed func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(packagePoll):
		}
		if isNeeded.Load() {
			changed()
		}
	}
}
