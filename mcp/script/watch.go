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
	// subfolderPoll is how often the subfolders that are not watched are looked at.
	subfolderPoll = 5 * time.Second
)

// Watch implements pipeline.Source. It also calls changed once when it is ready.
func (l *Library) Watch(ctx context.Context, changed func()) error {
	// A watch keeps its folder open, and Windows cannot rename a folder while one inside it is open.
	// So there a watch on a subfolder would keep its package from being replaced or removed.
	mayWatchSubfolders := runtime.GOOS != "windows"
	var hasUnwatched atomic.Bool
	folders := func() []string {
		watched, unwatched := l.foldersToWatch(mayWatchSubfolders)
		hasUnwatched.Store(unwatched > 0)
		return watched
	}
	watches, ctx := safe.WithContext(ctx)
	watches.Go(func() error {
		return statefile.WatchTree(ctx, l.Dir(), folders, settleTime, func([]statefile.Event) { changed() })
	})
	if !mayWatchSubfolders {
		watches.Go(func() error {
			poll(ctx, &hasUnwatched, changed)
			return nil
		})
	}
	return watches.Wait()
}

func (l *Library) foldersToWatch(withSubfolders bool) (watched []string, unwatched int) {
	for _, found := range l.installed() {
		folders := found.folder.Folders()
		if !withSubfolders && len(folders) > 1 {
			unwatched += len(folders) - 1
			folders = folders[:1]
		}
		watched = append(watched, folders...)
	}
	return watched, unwatched
}

func poll(ctx context.Context, isNeeded *atomic.Bool, changed func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(subfolderPoll):
		}
		if isNeeded.Load() {
			changed()
		}
	}
}
