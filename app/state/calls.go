package state

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
)

const (
	// logPause lets a burst of calls gather into one redraw.
	logPause = 250 * time.Millisecond
	// firstCalls are shown at once, while the rest of a long log is read.
	firstCalls = 200
)

// Calls is the newest part of the activity log.
type Calls struct {
	*feed.Feed
	// Loaded turns true once the newest calls have been read, and Complete once the older ones have too.
	// Both also turn true when reading fails, and Err says why.
	Loaded, Complete bool
	Err              error
	// LastSeen is when each client last connected, by the name that it gave.
	LastSeen map[string]time.Time
	// OnWidened hears of each widening of access that was not made in the app.
	OnWidened func(activity.Entry)

	loop        *Loop
	log         *activity.Log
	proposals   *proposal.Store
	limit       int
	onCall      func(activity.Entry)
	onNewClient func()
	stop        context.CancelFunc
}

func newCalls(loop *Loop, log *activity.Log, proposals *proposal.Store, limit int) *Calls {
	c := &Calls{Feed: feed.New(limit), loop: loop, log: log, proposals: proposals, limit: limit}
	c.LastSeen, _ = log.LastSeen() // with no record, no client has connected
	return c
}

// NeverUsed reports whether no client has connected and no call was made.
func (c *Calls) NeverUsed() bool {
	if len(c.LastSeen) > 0 {
		return false
	}
	last, _ := c.log.Entries(firstCalls)
	return !slices.ContainsFunc(last, activity.Entry.IsCall)
}

// start reads the log from the beginning, as is needed again after a change of language.
func (c *Calls) start() {
	if c.stop != nil {
		c.stop()
	}
	ctx, stop := context.WithCancel(c.loop.Context())
	filter := c.Filter()
	filter.Client = "" // a client's name may differ in the new language
	c.Feed = feed.New(c.limit)
	c.stop = stop
	c.Loaded, c.Complete = false, false
	c.SetFilter(filter)
	c.loop.Go(func(context.Context) { c.follow(ctx) })
}

// post runs work on the loop, unless ctx has ended by then.
func (c *Calls) post(ctx context.Context, work func()) {
	c.loop.Post(func() {
		if ctx.Err() == nil {
			work()
		}
	})
}

func (c *Calls) follow(ctx context.Context) {
	first := true
	err := c.log.FollowLast(ctx, min(c.limit, firstCalls), func(batch []activity.Entry) {
		switch {
		case first:
			first = false
			c.takeFirst(ctx, batch)
		case len(batch) == 0:
			c.takeLastSeen()
		default:
			c.takeNew(ctx, batch)
			time.Sleep(logPause)
		}
	})
	c.post(ctx, func() { c.Err, c.Loaded, c.Complete = err, true, true })
}

// row runs off the loop, because the sentence of a write comes from its change record.
func (c *Calls) row(entry activity.Entry) *feed.Call {
	return feed.NewCall(entry, sentence.Changes(c.proposals, entry))
}

func (c *Calls) rows(batch []activity.Entry) []*feed.Call {
	rows := make([]*feed.Call, len(batch))
	for i, entry := range batch {
		rows[i] = c.row(entry)
	}
	return rows
}

func (c *Calls) takeFirst(ctx context.Context, batch []activity.Entry) {
	rows, hasMore := c.rows(batch), len(batch) == firstCalls && c.limit > firstCalls
	c.post(ctx, func() {
		c.AddHistory(rows)
		for _, entry := range batch {
			c.NoteRate(entry)
		}
		c.Loaded, c.Complete = true, !hasMore
		if hasMore {
			c.loop.Go(func(context.Context) { c.takeHistory(ctx) })
		}
	})
}

func (c *Calls) takeHistory(ctx context.Context) {
	var rows []*feed.Call
	for entry, err := range c.log.Backward() {
		// A log that cannot be read is reported by follow.
		if err != nil || ctx.Err() != nil || len(rows) == c.limit {
			break
		}
		rows = append(rows, c.row(entry))
	}
	c.post(ctx, func() {
		c.AddHistory(rows)
		c.Complete = true
	})
}

func (c *Calls) takeNew(ctx context.Context, batch []activity.Entry) {
	rows := c.rows(batch)
	c.post(ctx, func() {
		for i, entry := range batch {
			c.Add(rows[i])
			c.NoteRate(entry)
			c.onCall(entry)
			if c.OnWidened != nil && entry.WidenedOutsideApp() {
				c.OnWidened(entry)
			}
		}
	})
}

func (c *Calls) takeLastSeen() {
	seen, _ := c.log.LastSeen()
	c.loop.Post(func() {
		if len(seen) != len(c.LastSeen) { // a new client, which may have been set up by hand
			c.onNewClient()
		}
		c.LastSeen = seen
	})
}

// WindowCaller is who makes the calls that the user starts in the window.
func WindowCaller() pipeline.Caller {
	everything := pipeline.Filter{Packages: []string{pipeline.AllPackages}}
	return pipeline.Caller{Client: words.WindowClient, Transport: activity.App.Transport, Filter: everything}
}
