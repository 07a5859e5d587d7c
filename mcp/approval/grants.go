package approval

import (
	"maps"
	"sync"
	"time"
)

// GrantLifetime is how long AllowForAWhile holds.
const GrantLifetime = 15 * time.Minute

type scope struct {
	client, space string
	demo          bool
	projectID     int64
}

func scopeOf(request Request, change Change) scope {
	return scope{request.Client, request.Space, request.Demo, change.ProjectID}
}

// grants live in the app's memory only, so quitting ends them.
type grants struct {
	mu    sync.Mutex
	until map[scope]time.Time
}

// wallClock leaves out the monotonic reading, which stands still while a laptop sleeps.
func wallClock() time.Time { return time.Now().Round(0) }

func (g *grants) add(request Request) {
	if !request.Grantable() {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.until == nil {
		g.until = map[scope]time.Time{}
	}
	now := wallClock()
	maps.DeleteFunc(g.until, func(_ scope, until time.Time) bool { return !now.Before(until) })
	for _, change := range request.Changes {
		g.until[scopeOf(request, change)] = now.Add(GrantLifetime)
	}
}

func (g *grants) cover(request Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := wallClock()
	for _, change := range request.Changes {
		if !now.Before(g.until[scopeOf(request, change)]) {
			return false
		}
	}
	return request.Grantable()
}

func (g *grants) revoke() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.until)
}
