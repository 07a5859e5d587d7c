package space

import (
	"context"
	"net/http"
	"net/url"

	"backlog-mcp/backlog"
)

// Proxy returns what chooses the proxy for requests to Backlog, so that other requests can take the same way.
func (r *Registry) Proxy() (func(*http.Request) (*url.URL, error), error) {
	stored, err := r.store.Load()
	if err != nil {
		return nil, err
	}
	return backlog.ProxyFunc(stored.Proxy, func(ctx context.Context) (string, error) {
		return r.store.ProxyPassword(ctx, stored.Proxy)
	})
}
