package backlog

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"backlog-mcp/internal/safe"
)

const (
	cacheLifetime   = 2 * time.Minute
	maxCacheEntries = 10_000
	lookupTimeout   = 50 * time.Second
)

// cache holds look-ups by path. Calls that need the same one share its request.
type cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*cacheEntry
}

type cacheKey struct {
	path string
	// decodedAs keeps two readings of one path apart.
	decodedAs reflect.Type
}

type cacheEntry struct {
	started    time.Time
	ready      chan struct{}
	value      any
	unreadable []string
	err        error
}

// cached returns the reply to a GET, unscreened. With fresh, a reply that is
// older than the session is fetched again. The caller has authorized the path.
func cached[T any](ctx context.Context, s *Session, path string, fresh bool) (none T, err error) {
	notBefore := time.Now().Add(-cacheLifetime)
	if fresh {
		notBefore = s.started
	}
	entry, isNew := s.client.cache.entry(cacheKey{path, reflect.TypeFor[T]()}, notBefore)
	if isNew {
		go fill[T](ctx, s, path, entry)
	}
	select {
	case <-entry.ready:
	case <-ctx.Done():
		return none, contextError(ctx.Err())
	}
	if entry.err != nil {
		return none, entry.err
	}
	return entry.value.(T), s.noteUnreadable(entry.unreadable)
}

func fill[T any](ctx context.Context, s *Session, path string, entry *cacheEntry) {
	defer close(entry.ready)
	// Other calls may be waiting too, so this one's end must not end the request.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout)
	defer cancel()
	entry.err = safe.Do(func() error {
		got, err := s.send(ctx, &request{method: http.MethodGet, path: path, maxBytes: MaxReplyBytes})
		if err != nil {
			return err
		}
		entry.value, entry.unreadable, err = decodeLeniently[T](got)
		return err
	})
	if entry.err != nil {
		s.client.cache.forget(func(_ cacheKey, held *cacheEntry) bool { return held == entry })
	}
}

// predates reports whether a look-up would be answered with a reply from before a moment.
func (c *cache) predates(key cacheKey, moment time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	return entry != nil && entry.started.Before(moment)
}

func (c *cache) entry(key cacheKey, notBefore time.Time) (entry *cacheEntry, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.entries[key]; entry != nil && !entry.started.Before(notBefore) {
		return entry, false
	}
	if c.entries == nil || len(c.entries) >= maxCacheEntries {
		c.entries = map[cacheKey]*cacheEntry{}
	}
	c.entries[key] = &cacheEntry{started: time.Now(), ready: make(chan struct{})}
	return c.entries[key], true
}

// forgetAfter drops the look-ups that a write to path can outdate.
func (c *cache) forgetAfter(path string) {
	if strings.HasPrefix(path, "/projects") && !strings.Contains(path, "/pullRequests") {
		c.forget(func(held cacheKey, _ *cacheEntry) bool { return strings.HasPrefix(held.path, "/projects") })
	}
}

func (c *cache) forget(matches func(cacheKey, *cacheEntry) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, matches)
}
