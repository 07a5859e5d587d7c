package index

import (
	"context"
	"errors"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
)

// maxFailuresInARow tells a Backlog that is down from an item that it cannot serve.
const maxFailuresInARow = 5

// The share of each rate limit that is left unspent: by background work, and by work that a call waits for.
const (
	backgroundReserve = 0.5
	callReserve       = 0.1
)

// worker carries out tasks.
type worker struct {
	source Source
	// reserve is the part of each budget that it does not spend.
	reserve float64
	// searchPause is the least time between two searches.
	searchPause time.Duration
	// nextRead and nextSearch are when each budget may be spent again.
	nextRead, nextSearch time.Time
	failures             int
}

// checkFeed brings the list of projects up to date, and queues what has changed in them.
func (w *worker) checkFeed(ctx context.Context, s *store, projectsAge time.Duration) error {
	began := time.Now()
	session := w.source.Session()
	// What the settings hide goes at once, also when Backlog cannot be reached.
	if s.Int("SELECT projects_read FROM state") > 0 {
		if err := s.followSettings(w.source); err != nil {
			return err
		}
	}
	found, err := s.readFeed(ctx, session)
	if err != nil {
		return err
	}
	isOld := s.Int("SELECT projects_read FROM state") <= began.Add(-projectsAge).Unix()
	if isOld || found.concernsProjects(s.joinedProjects()) {
		needsAccount := projectsAge == 0 || s.Int("SELECT me FROM state") == 0
		if err := s.readProjects(ctx, session, needsAccount); err != nil {
			return err
		}
	}
	if err := s.noteNews(found, began); err != nil {
		return err
	}
	return s.followSettings(w.source)
}

// step runs up to atOnce tasks that the budgets allow now, side by side, and returns how many it ran.
func (w *worker) step(ctx context.Context, s *store, choice taskChoice, atOnce int) (int, error) {
	now := time.Now()
	generation := s.generation()
	choice.reads, choice.searches = !now.Before(w.nextRead), !now.Before(w.nextSearch)
	tasks := s.nextTasks(choice, atOnce)
	if len(tasks) == 0 {
		return 0, s.Err()
	}
	session := w.source.Session()
	outcomes := make([]outcome, len(tasks))
	failures := make([]error, len(tasks))
	var fetching safe.Group
	for i, t := range tasks {
		fetching.Go(func() error {
			outcomes[i], failures[i] = fetcher{t, session, w.source}.fetch(ctx)
			return nil
		})
	}
	if panicked := fetching.Wait(); panicked != nil {
		return 0, panicked
	}
	w.pace(session, tasks[0])

	var fatal error
	err := s.Write(func() {
		isCurrent := s.generation() == generation
		for i, t := range tasks {
			switch {
			case backlog.KindOf(failures[i]) == backlog.RateLimited:
				// pace has put off the next try.
			case failures[i] != nil && !w.mayGoOnAfter(failures[i]):
				fatal = failures[i]
			case failures[i] != nil:
				s.putAside(t, failures[i])
			case isCurrent && s.isWaiting(t):
				outcomes[i](s)
				w.failures = 0
				if warning := session.Unreadable(); warning != "" {
					s.Exec("UPDATE projects SET warning = ? WHERE id = ?", warning, t.project)
				}
			}
		}
		read, _ := session.Rates()
		s.Exec("UPDATE state SET read_limit = ?1 WHERE read_limit <> ?1", read.Limit)
	})
	return len(tasks), errors.Join(fatal, err)
}

// mayGoOnAfter reports whether a failure is that of one task, and not of every request.
func (w *worker) mayGoOnAfter(failure error) bool {
	w.failures++
	kind := backlog.KindOf(failure)
	isOfOneTask := IsUnavailable(failure) || kind == backlog.BadReply || kind == backlog.ServerFault
	return isOfOneTask && w.failures < maxFailuresInARow
}

// pace works out when each budget may be spent again.
func (w *worker) pace(session *backlog.Session, done task) {
	read, search := session.Rates()
	if done.isSearch() {
		w.nextSearch = time.Now().Add(w.searchPause)
	}
	// A task can make a few requests, and the last of them must still leave the reserve.
	const readsOfATask, searchesOfATask = 4, 2
	if w.isSpent(read, readsOfATask) {
		w.nextRead = read.Reset
	}
	if w.isSpent(search, searchesOfATask) && search.Reset.After(w.nextSearch) {
		w.nextSearch = search.Reset
	}
}

func (w *worker) isSpent(rate backlog.Rate, next int) bool {
	return float64(rate.Remaining-next) < w.reserve*float64(rate.Limit) && time.Now().Before(rate.Reset)
}
