// Package backlog is a client for Nulab's Backlog API: requests, access checks,
// web URLs and look-ups by name. It knows nothing of MCP or the window.
package backlog

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"

	"backlog-mcp/backlog/text"
)

// KeyFunc returns a secret, such as the space's API key. It is called for each request.
type KeyFunc func(context.Context) (string, error)

// Client holds what the calls to one space share: connections, the rate limit
// and cached look-ups. Requests go through a Session.
type Client struct {
	url      string
	key      KeyFunc
	keys     *keyTransport
	http     *http.Client
	limiter  *limiter
	cache    cache
	issueIDs issueIDs
	// wrote is set by OnWrite.
	wrote func(ctx context.Context, path string)
	// clockOffset is how far Backlog's clock is ahead of this computer's, in nanoseconds.
	clockOffset atomic.Int64
}

// NewClient returns a client for a URL from ParseSpaceURL.
func NewClient(spaceURL string, key KeyFunc, transport http.RoundTripper) *Client {
	keys := &keyTransport{next: transport}
	return &Client{
		keys:    keys,
		url:     spaceURL,
		key:     key,
		limiter: newLimiter(),
		http: &http.Client{
			Transport: keys,
			// A redirect would carry the key's header to another address.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// ParseAPIKey returns a pasted key without the spaces and line ends around it.
func ParseAPIKey(typed string) (string, error) {
	key := text.Tidy(typed)
	if key == "" {
		return "", Errorf(BadInput, "The API key is empty. Backlog issues one under Personal Settings > API.")
	}
	if len(key) > 1000 || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", Errorf(BadInput,
			"That is not an API key: a key is one word of letters and digits. Copy it again from Personal Settings > API.")
	}
	return key, nil
}
