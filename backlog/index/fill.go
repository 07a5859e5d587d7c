package index

import (
	"context"
	"errors"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/settings/statefile"
)

const (
	// roundTime is how long a fill keeps the file open and goes without looking at the feed.
	roundTime = time.Minute
	// A round skips reading the feed and the projects if both were read this recently.
	// It is under a round, so that a call finds the list of projects fresh and needs only the feed.
	recently = 45 * time.Second
	// glanceTime is how often a fill reports its progress, and asks whether it may go on while it waits.
	glanceTime = 500 * time.Millisecond
	// tasksBeforeMerge is how long a fill must be for the full-text index to be worth tidying after it.
	tasksBeforeMerge = 500
)

// Depth is how much a fill reads again of what the index holds.
type Depth int

const (
	// WhatIsDue sweeps every six hours and reads every thread again weekly. It leaves a fill of another process alone.
	WhatIsDue Depth = iota
	// Sweep lists every item again.
	Sweep
	// Full also reads every thread again.
	Full
)

// FillOptions shape one fill.
type FillOptions struct {
	Depth Depth
	// SearchPause is the least time between two searches. Nulab asks for a second.
	SearchPause time.Duration
	// Progress, if set, hears twice a second how things stand.
	Progress func(Status)
}

// Fill does all the work that is left, one request at a time and within half of each of Backlog's budgets.
// Tasks that Backlog cannot serve are left for later; Status names them.
func (x *Index) Fill(ctx context.Context, source Source, options FillOptions) error {
	if x.inMemory() {
		_, err := x.CatchUp(ctx, source, roundTime)
		return err
	}
	if err := x.start(ctx, source); err != nil {
		return err
	}
	f := &fill{worker: worker{source: source, reserve: backgroundReserve, searchPause: options.SearchPause}, index: x, options: options}
	unlock, held, err := f.awaitTurn(ctx)
	if !held {
		return err
	}
	defer unlock()
	rebuilt := false
	for !f.finished {
		if err := x.start(ctx, source); err != nil {
			return err
		}
		err := x.use(ctx, func(s *store) error {
			err := f.round(ctx, s)
			s.noteProblem(err)
			return err
		})
		if errors.Is(err, ErrDamaged) && !rebuilt {
			rebuilt, f.finished = true, false
		} else if err != nil {
			return err
		}
	}
	return nil
}

// fill is a Fill under way.
type fill struct {
	worker
	index             *Index
	options           FillOptions
	planned, finished bool
	tasksDone         int
	nextReport        time.Time
}

// awaitTurn takes the lock. While another process fills, it reports that one's progress.
func (f *fill) awaitTurn(ctx context.Context) (unlock func(), held bool, err error) {
	for {
		unlock, held, err := statefile.TryLock(f.index.path + fillLockSuffix)
		if held || err != nil || f.options.Depth == WhatIsDue {
			return unlock, held, err
		}
		if status, err := f.index.Status(ctx, f.source); err == nil && f.options.Progress != nil {
			f.options.Progress(status)
		}
		if err := f.wait(ctx, glanceTime); err != nil {
			return nil, false, err
		}
	}
}

func (f *fill) round(ctx context.Context, s *store) error {
	end := time.Now().Add(roundTime)
	err := f.plan(ctx, s)
	if backlog.KindOf(err) == backlog.RateLimited {
		return f.wait(ctx, 5*time.Second)
	}
	if err != nil {
		return err
	}
	f.pace(f.source.Session(), task{})
	kept, _ := s.visibleProjects(f.source)
	choice := anyTask(backlog.IDs(kept), extra)
	for time.Now().Before(end) {
		f.report(s)
		done, err := f.step(ctx, s, choice, 1)
		if err != nil {
			return err
		}
		f.tasksDone += done
		if done > 0 {
			continue
		}
		f.finished = len(s.nextTasks(choice, 1)) == 0
		if f.finished {
			if f.tasksDone >= tasksBeforeMerge {
				return s.mergeTerms(f.source)
			}
			return nil
		}
		if err := f.wait(ctx, f.untilBudget()); err != nil {
			return err
		}
	}
	return nil
}

// plan queues what the feed shows and, in the first round, the sweeps that the depth asks for.
func (f *fill) plan(ctx context.Context, s *store) error {
	isAsked := !f.planned && f.options.Depth != WhatIsDue
	if isAsked && f.options.Depth == Full && s.Text("PRAGMA quick_check(1)") != "ok" {
		return ErrDamaged
	}
	projectsAge, sweepAge, rereadAge := recently, sweepEvery, rereadEvery
	if isAsked {
		projectsAge, sweepAge = 0, 0
		s.Exec("UPDATE tasks SET failed = 0 WHERE failed > 0")
	}
	if isAsked && f.options.Depth == Full {
		rereadAge = 0
	}
	var err error
	if s.Int("SELECT min(feed_read, projects_read) FROM state") > time.Now().Add(-projectsAge).Unix() {
		// Another process has just asked Backlog.
		err = s.followSettings(f.source)
	} else {
		err = f.checkFeed(ctx, s, projectsAge)
	}
	if err != nil {
		return err
	}
	f.planned = true
	kept, _ := s.visibleProjects(f.source)
	return s.planSweeps(backlog.IDs(kept), sweepAge, rereadAge)
}

// mergeTerms merges the segments of the full-text index, since a search looks up every term in each segment.
// It goes in short transactions, so that a call in another process can write in between.
func (s *store) mergeTerms(source Source) error {
	// A negative number of pages begins a merge of everything, and a positive one goes on with it.
	for pages := -500; ; pages = 500 {
		before := s.Conn.TotalChanges()
		s.Exec("INSERT INTO passage_terms (passage_terms, rank) VALUES ('merge', ?)", pages)
		// The statement itself counts as one change.
		if s.Conn.TotalChanges()-before < 2 {
			return s.Err()
		}
		if err := source.Allowed(); err != nil {
			return err
		}
	}
}

// noteProblem stores the Backlog error that ended a round, to show the user. Any other outcome clears it.
func (s *store) noteProblem(err error) {
	problem := ""
	if backlog.KindOf(err) != "" {
		problem = err.Error()
	}
	s.Exec("UPDATE state SET problem = ?1 WHERE problem <> ?1", problem)
}

func (f *fill) report(s *store) {
	began := time.Now()
	if f.options.Progress == nil || began.Before(f.nextReport) {
		return
	}
	f.options.Progress(s.statusWithCounts(f.source))
	// Counting a large index must stay a small part of the work.
	f.nextReport = began.Add(max(glanceTime, 30*time.Since(began)))
}

// untilBudget returns how long to wait before looking again for a task that may be done.
func (f *fill) untilBudget() time.Duration {
	wait := glanceTime
	for _, next := range []time.Time{f.nextRead, f.nextSearch} {
		if until := time.Until(next); until > 0 {
			wait = min(wait, until)
		}
	}
	return wait
}

func (f *fill) wait(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return f.source.Allowed()
	}
}
