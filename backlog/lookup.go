package backlog

import (
	"context"
	"net/http"
	"reflect"

	"backlog-mcp/internal/safe"
)

// Lookup is a briefly cached list of things that go by name.
type Lookup[T Named] struct {
	session    *Session
	path, what string
	fresh      bool
}

// Fresh returns the same look-up with no reply older than this call.
func (l Lookup[T]) Fresh() Lookup[T] {
	l.fresh = true
	return l
}

// All returns the list, which the caller must not change.
func (l Lookup[T]) All(ctx context.Context) ([]T, error) {
	if err := l.session.authorize(ctx, &request{method: http.MethodGet, path: l.path}); err != nil {
		return nil, err
	}
	items, err := cached[[]T](ctx, l.session, l.path, l.fresh)
	if err != nil {
		return nil, err
	}
	return shown(ctx, l.session, items)
}

// WasCached reports whether the list was fetched before this call, and so may be out of date.
func (l Lookup[T]) WasCached() bool {
	return l.session.client.cache.predates(cacheKey{l.path, reflect.TypeFor[[]T]()}, l.session.started)
}

// Prefetch starts fetching the list, so that it travels with other requests.
func (l Lookup[T]) Prefetch(ctx context.Context) { safe.Go(func() { _, _ = l.All(ctx) }) }

// Find returns the one item that text names. A miss refreshes the cache once.
func (l Lookup[T]) Find(ctx context.Context, text string) (none T, err error) {
	items, err := l.All(ctx)
	if err != nil {
		return none, err
	}
	if !l.fresh && len(Matches(items, text)) == 0 {
		return l.Fresh().Find(ctx, text)
	}
	return Match(items, text, l.what)
}
