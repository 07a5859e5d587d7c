package activity

import (
	"bytes"
	"context"
	"path/filepath"
	"time"

	"backlog-mcp/internal/safe"
	"backlog-mcp/settings/statefile"
)

const (
	// gatherDelay turns a burst of lines into one batch.
	gatherDelay = 25 * time.Millisecond
	// deathCheck is how often the processes of running calls are looked for, while there are any.
	deathCheck = time.Second
)

// Follow is FollowLast with every call that exists.
func (l *Log) Follow(ctx context.Context, deliver func(batch []Entry)) error {
	return l.FollowLast(ctx, 0, deliver)
}

// FollowLast delivers Entries(limit), then each new line until ctx ends, when
// it returns nil. An entry with a known ID updates that call. The first batch
// may be empty; a later empty one means that LastSeen has changed.
func (l *Log) FollowLast(ctx context.Context, limit int, deliver func(batch []Entry)) error {
	changes := make(chan []statefile.Event)
	group, ctx := safe.WithContext(ctx)
	group.Go(func() error {
		return statefile.WatchTree(ctx, l.dir, func() []string { return nil }, gatherDelay, func(events []statefile.Event) {
			select {
			case changes <- events:
			case <-ctx.Done():
			}
		})
	})
	group.Go(func() error {
		f := follower{log: l}
		return f.run(ctx, limit, changes, deliver)
	})
	return l.readError(group.Wait())
}

func (f *follower) run(ctx context.Context, limit int, changes <-chan []statefile.Event, deliver func(batch []Entry)) error {
	// The first event says that the watch is ready, so that no line after the history is missed.
	f.wait(ctx, changes)
	history, err := f.start(limit)
	if err != nil || ctx.Err() != nil {
		return err
	}
	deliver(history)
	for clientSeen := f.wait(ctx, changes); ctx.Err() == nil; clientSeen = f.wait(ctx, changes) {
		batch, err := f.next()
		if err != nil {
			return err
		}
		if len(batch) > 0 {
			deliver(batch)
		}
		if clientSeen {
			deliver(nil)
		}
	}
	return nil
}

type follower struct {
	log     *Log
	offsets map[string]int64 // by file: where its first undelivered line starts
	running map[string]line
}

func (f *follower) start(limit int) (history []Entry, err error) {
	// The lock keeps the listed sizes from ending inside a line that is being written.
	var segments []segment
	list := func() (err error) {
		segments, err = f.log.segments()
		return err
	}
	if f.log.locked(list) != nil { // a read-only log can still be followed
		if err := list(); err != nil {
			return nil, err
		}
	}
	f.offsets = map[string]int64{}
	for _, segment := range segments {
		f.offsets[segment.path] = segment.Size()
	}
	history, f.running, err = lastCalls(segments, limit)
	return history, err
}

// wait returns once there may be news, and reports whether the clients' file was among it.
func (f *follower) wait(ctx context.Context, changes <-chan []statefile.Event) (clientSeen bool) {
	var check <-chan time.Time
	if len(f.running) > 0 {
		check = time.After(deathCheck)
	}
	select {
	case <-ctx.Done():
	case <-check:
	case events := <-changes:
		for _, event := range events {
			clientSeen = clientSeen || event.Name == clientsFile
			if event.Removed {
				delete(f.offsets, filepath.Join(f.log.dir, event.Name))
			}
		}
	}
	return clientSeen
}

// next returns the lines written since the last time, then the calls whose process has died.
func (f *follower) next() ([]Entry, error) {
	// Deaths are noted before reading, so that a process's last line is never missed.
	var dead []Entry
	for _, stored := range f.running {
		if entry := stored.current(); entry.Outcome != Running {
			dead = append(dead, entry)
		}
	}
	segments, err := f.log.segments()
	if err != nil {
		return nil, err
	}
	var batch []Entry
	for _, segment := range segments {
		if batch, err = f.appendNew(batch, segment); err != nil {
			return nil, err
		}
	}
	for _, entry := range dead {
		if _, unfinished := f.running[entry.ID]; unfinished {
			delete(f.running, entry.ID)
			batch = append(batch, entry)
		}
	}
	return batch, nil
}

func (f *follower) appendNew(batch []Entry, segment segment) ([]Entry, error) {
	offset := f.offsets[segment.path]
	if offset == segment.Size() {
		return batch, nil
	}
	if offset > segment.Size() { // emptied by hand
		offset = 0
	}
	data, err := segment.read(offset, segment.Size())
	if err != nil {
		return nil, err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	f.offsets[segment.path] = offset + int64(len(data))
	for text := range bytes.Lines(data) {
		stored, ok := decodeLine(text)
		if !ok {
			continue
		}
		if stored.Outcome == Running {
			f.running[stored.ID] = stored
		} else {
			delete(f.running, stored.ID)
		}
		batch = append(batch, stored.Entry)
	}
	return batch, nil
}
