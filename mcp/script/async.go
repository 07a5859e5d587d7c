package script

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"math"
	"time"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/tool"
)

const (
	// headStart is the least delay: the client has its answer, or its handshake, before a job starts.
	headStart = 250 * time.Millisecond
	// busyPoll is how often stored jobs are looked at, to find those of a process that has ended.
	busyPoll = 5 * time.Second
	// untilWoken is the wait while no job is stored.
	untilWoken = time.Duration(math.MaxInt64)
	// keyRetryInterval spares the keychain and Backlog while a job's key is not at hand.
	keyRetryInterval = time.Minute
	// exitGrace lets a job that has begun finish while its process is ending.
	exitGrace  = 2 * time.Second
	maxOverdue = 7 * 24 * time.Hour

	jobTransport = "async"
)

// ServeJobs runs async functions as they fall due, one at a time, until ctx ends.
func (l *Library) ServeJobs(ctx context.Context, pipeline *pipeline.Pipeline) {
	defer l.jobs.Release()
	// Only a process that stays up gets here, so a spare child is worth keeping.
	dropSpare := sandbox.KeepSpare()
	defer dropSpare()
	runner := l.newJobRunner(pipeline)
	select {
	case <-ctx.Done():
		return
	case <-time.After(headStart):
	}
	var watching safe.Group
	defer func() { _ = watching.Wait() }()
	watching.Go(func() error {
		if err := l.jobs.Watch(ctx); err != nil {
			slog.Warn("async functions that another process leaves wait for the next start", "cause", err)
		}
		return nil
	})
	for {
		wait := runner.runDue(ctx)
		select {
		case <-ctx.Done():
			return
		case <-l.jobs.Added():
		case <-time.After(wait):
		}
	}
}

// FinishJobs runs the async functions that are due or that were given no delay,
// and leaves the rest to the next process.
func (l *Library) FinishJobs(ctx context.Context, pipeline *pipeline.Pipeline) {
	defer l.jobs.Release()
	runner := l.newJobRunner(pipeline)
	for wait := runner.runDue(ctx); wait <= headStart && ctx.Err() == nil; wait = runner.runDue(ctx) {
		time.Sleep(wait)
	}
}

type jobRunner struct {
	library  *Library
	pipeline *pipeline.Pipeline
	retryAt  map[keyHolder]time.Time
}

type keyHolder struct {
	spaceURL string
	userID   int64
}

func (l *Library) newJobRunner(pipeline *pipeline.Pipeline) jobRunner {
	return jobRunner{library: l, pipeline: pipeline, retryAt: map[keyHolder]time.Time{}}
}

// runDue returns how long to wait before looking again.
func (r jobRunner) runDue(ctx context.Context) time.Duration {
	maps.DeleteFunc(r.retryAt, func(_ keyHolder, at time.Time) bool { return time.Now().After(at) })
	queue := r.library.jobs
	if queue.IsEmpty() {
		return untilWoken
	}
	next := busyPoll
	for _, ticket := range queue.Waiting() {
		if wait := time.Until(ticket.Due); wait > 0 || ctx.Err() != nil {
			return min(wait, next)
		}
		job, err := queue.Read(ticket)
		switch {
		case time.Since(ticket.Due) > maxOverdue:
			if queue.Take(ticket) && err == nil {
				r.logExpiry(job)
			}
		case err == nil && r.holdsKey(ctx, job) && queue.Take(ticket):
			r.run(ctx, job)
			// It may have scheduled another.
			next = 0
		}
	}
	return next
}

// holdsKey reports whether the job can run here and now, as the user who scheduled it.
func (r jobRunner) holdsKey(ctx context.Context, job jobs.Job) bool {
	holder := keyHolder{job.Space.URL, job.UserID}
	state, err := r.pipeline.Spaces().State()
	_, hasJustFailed := r.retryAt[holder]
	if hasJustFailed || err != nil || !state.On {
		return false
	}
	if _, err := state.Space(job.Space.URL); err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, pipeline.CallTimeout)
	defer cancel()
	owner, err := r.pipeline.Spaces().KeyOwner(ctx, job.Space.URL)
	if err != nil || owner.ID != job.UserID {
		r.retryAt[holder] = time.Now().Add(keyRetryInterval)
		return false
	}
	return true
}

func (r jobRunner) run(ctx context.Context, job jobs.Job) {
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(exitGrace, cancel) })
	defer stopWatching()

	current, missing := r.pipeline.Find(running, pipeline.Filter{Packages: []string{job.Package}}, job.Tool)
	writes := job.Writes && current.Writes
	execute := func(ctx context.Context, call *tool.ScriptCall, _ json.RawMessage) (any, error) {
		call.SetTarget(job.Function)
		found, err := r.library.find(job.Package)
		if err != nil || missing != nil {
			return nil, refusal.New(refusal.UnknownTool, job.Tool+" is no longer installed, or no longer loads.")
		}
		run := sandbox.Run{Module: job.Module, Function: job.Function, Stored: job.Stored, Hops: job.Hops}
		later := execution{library: r.library, found: found, run: run, toolName: job.Tool, writes: writes, asyncRequest: job.Request}
		return later.do(ctx, call)
	}
	// It keeps the tool's name, so that the tool's switch holds for it too.
	deferred := tool.Custom(tool.Spec{Name: job.Tool, Package: job.Package}, writes, nil, execute)
	caller := pipeline.Caller{Client: job.Client, Transport: jobTransport, Within: &job.Space}
	result := r.pipeline.Run(running, caller, deferred, nil)
	if result.IsError {
		slog.Warn("an async function failed", "tool", job.Tool, "function", job.Function, "cause", result.Text)
	}
}

func (r jobRunner) logExpiry(job jobs.Job) {
	err := r.pipeline.Log().Append(activity.Entry{
		ID: activity.NewID(), Time: time.Now(), Client: job.Client, Transport: jobTransport, Tool: job.Tool, Target: job.Function,
		Space: job.Space.URL, Demo: job.Space.Demo, Outcome: activity.Cancelled,
	})
	if err != nil {
		slog.Warn("an expired async function is missing from the activity log", "tool", job.Tool, "cause", err)
	}
}
