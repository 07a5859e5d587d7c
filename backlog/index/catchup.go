package index

import (
	"context"
	"errors"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/settings/statefile"
)

const (
	// helpTime is how long a call works on the first fill when no process does.
	helpTime    = 3 * time.Second
	tasksAtOnce = 4
)

// CatchUp reads what has changed since the last time, normally with one request, and says what
// the index then holds. It waits for Backlog no longer than patience. It fails if Backlog
// refuses the key; if Backlog cannot be reached, Status says so.
func (x *Index) CatchUp(ctx context.Context, source Source, patience time.Duration) (Status, error) {
	asked := time.Now()
	select {
	case x.catchingUp <- struct{}{}:
		defer func() { <-x.catchingUp }()
	case <-ctx.Done():
		return Status{}, ctx.Err()
	}
	status, err := x.catchUp(ctx, source, asked, patience)
	if errors.Is(err, ErrDamaged) {
		return x.catchUp(ctx, source, time.Now(), patience)
	}
	return status, err
}

func (x *Index) catchUp(ctx context.Context, source Source, asked time.Time, patience time.Duration) (status Status, err error) {
	if err := x.start(ctx, source); err != nil {
		return Status{}, err
	}
	// Requests have less time than the call, so that the index can still answer when they do not.
	requests, cancel := context.WithDeadline(ctx, asked.Add(patience))
	defer cancel()
	err = x.use(ctx, func(s *store) error {
		w := &worker{source: source, reserve: callReserve}
		var failure error
		// A parallel call that read the feed after this one was made has seen all that this one would.
		if began := time.Now(); !x.caughtUp.After(asked) {
			failure = w.checkFeed(requests, s, projectsLifetime)
			if failure == nil {
				x.caughtUp = began
			}
		}
		reached := failure == nil
		if reached {
			failure = x.workForCall(requests, s, w)
		}
		neverReached := s.Int("SELECT feed_read FROM state") == 0
		if failure != nil && (!isPassing(failure) || neverReached || ctx.Err() != nil) {
			return failure
		}
		status = s.status(source)
		status.Unreachable = !reached
		return nil
	})
	return status, err
}

// workForCall fetches what has changed, and then helps with a first fill that no process is working on.
func (x *Index) workForCall(ctx context.Context, s *store, w *worker) error {
	kept, _ := s.visibleProjects(w.source)
	changes, firstFill := anyTask(backlog.IDs(kept), changed), anyTask(backlog.IDs(kept), unread)
	// Each call tries once more for a change that Backlog could not serve before.
	changes.failedBy = time.Now()
	if x.inMemory() {
		return w.stepWhileAble(ctx, s, firstFill)
	}
	if err := w.stepWhileAble(ctx, s, changes); err != nil {
		return err
	}
	if len(s.nextTasks(firstFill, 1)) == 0 {
		return nil
	}
	unlock, held, err := statefile.TryLock(x.path + fillLockSuffix)
	if !held {
		return err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, helpTime)
	defer cancel()
	w.reserve = backgroundReserve
	w.pace(w.source.Session(), task{})
	return w.stepWhileAble(ctx, s, firstFill)
}

func (w *worker) stepWhileAble(ctx context.Context, s *store, choice taskChoice) error {
	for ctx.Err() == nil {
		if done, err := w.step(ctx, s, choice, tasksAtOnce); done == 0 || err != nil {
			return err
		}
	}
	return nil
}

// isPassing reports whether err says that Backlog cannot answer now, and not that it refuses.
func isPassing(err error) bool {
	passing := []backlog.Kind{backlog.Network, backlog.Timeout, backlog.ServerFault, backlog.RateLimited, backlog.BadReply}
	return slices.Contains(passing, backlog.KindOf(err))
}
