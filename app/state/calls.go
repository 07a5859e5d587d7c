package state

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
)

// logPause lets a burst of calls gather into one redraw.
const logPause = 250 * time.Millisecond

// Calls is the newest part of the activity log.
type Calls struct {
	*feed.Feed
	// Loaded turns true once the log has been read, or Err says why it cannot be.
	Loaded bool
	Err    error
	// LastSeen is when each client last connected, by the name that it gave.
	LastSeen map[string]time.Time

	loop        *Loop
	log         *activity.Log
	limit       int
	onCall      func(activity.Entry)
	onNewClient func()
}

func newCalls(loop *Loop, log *activity.Log, limit int) *Calls {
	c := &Calls{loop: loop, log: log, limit: limit}
	c.Feed = c.newFeed()
	c.LastSeen, _ = log.LastSeen() // with no record, no client has connected
	return c
}

func (c *Calls) newFeed() *feed.Feed {
	return feed.New(c.limit, func(entry activity.Entry) string { return words.Client(entry.Client) + " " + words.Outcome(entry) })
}

// NeverUsed reports whether no client has connected or made a call. What the user did in the window does not count.
func (c *Calls) NeverUsed() bool {
	if len(c.LastSeen) > 0 {
		return false
	}
	const lookBack = 50
	last, _ := c.log.Entries(lookBack)
	return !slices.ContainsFunc(last, func(entry activity.Entry) bool {
		return entry.Transport == "stdio" || entry.Transport == "http"
	})
}

func (c *Calls) follow(ctx context.Context) {
	first := true
	err := c.log.FollowLast(ctx, c.limit, func(batch []activity.Entry) {
		switch {
		case first:
			first = false
			c.takeHistory(batch)
		case len(batch) == 0:
			c.takeLastSeen()
		default:
			c.loop.Post(func() { c.add(batch) })
			time.Sleep(logPause)
		}
	})
	c.loop.Post(func() { c.Err, c.Loaded = err, true })
}

// takeHistory fills a new feed off the loop, since the history may be long.
func (c *Calls) takeHistory(entries []activity.Entry) {
	history := c.newFeed()
	history.Add(entries)
	c.loop.Post(func() {
		history.SetFilter(c.Filter())
		c.Feed, c.Loaded = history, true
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

func (c *Calls) add(batch []activity.Entry) {
	c.Add(batch)
	for _, entry := range batch {
		c.onCall(entry)
	}
}

// WindowCaller is who makes the calls that the user starts in the window.
func WindowCaller() pipeline.Caller {
	return pipeline.Caller{Client: words.WindowClient, Transport: "window", Filter: pipeline.Filter{Packages: []string{pipeline.AllPackages}}}
}
