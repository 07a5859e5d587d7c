package backlog

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	cacheLifetime   = 2 * time.Minute
	maxCacheEntries = 10_000
	lookupTimeout   = 50 * time.Second
)

// cache holds look-ups by path. Calls that need the same one share its request.
type cache struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry
}

type cacheEntry struct {
	started time.Time
	ready   chan struct{}
	value   any
	err     error
}

// cached returns the reply to a GET, unscreened. With fresh, a reply that is
// older than the session is fetched again. The caller has authorized the path.
func cached[T any](ctx context.Context, s *Session, path string, fresh bool) (none T, err error) {
	notBefore := time.Now().Add(-cacheLifetime)
	if fresh {
		notBefore = s.started
	}
	entry, isNew := s.client.cache.entry(path, notBefore)
	if isNew {
		go func() {
			// Other calls may be waiting too, so this one's end must not end it.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout)
			defer cancel()
			got, err := s.send(ctx, &request{method: http.MethodGet, path: path, maxBytes: MaxReplyBytes})
			if err == nil {
				entry.value, err = decode[T](got)
			}
			if entry.err = err; err != nil {
				s.client.cache.forget(func(_ string, held *cacheEntry) bool { return held == entry })
			}
			close(entry.ready)
		}()
	}
	select {
	case <-entry.ready:
		value, _ := entry.value.(T)
		return value, entry.err
	case <-ctx.Done():
		return none, contextError(ctx.Err())
	}
}

func (c *cache) entry(path string, notBefore time.Time) (entry *cacheEntry, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.entries[path]; entry != nil && !entry.started.Before(notBefore) {
		return entry, false
	}
	if c.entries == nil || len(c.entries) >= maxCacheEntries {
		c.entries = map[string]*cacheEntry{}
	}
	c.entries[path] = &cacheEntry{started: time.Now(), ready: make(chan struct{})}
	return c.entries[path], true
}

// forgetAfter drops the look-ups that a write to path can outdate.
func (c *cache) forgetAfter(path string) {
	if strings.HasPrefix(path, "/projects") && !strings.Contains(path, "/pullRequests") {
		c.forget(func(held string, _ *cacheEntry) bool { return strings.HasPrefix(held, "/projects") })
	}
}

func (c *cache) forget(matches func(string, *cacheEntry) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, matches)
}
