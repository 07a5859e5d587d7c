// Package backlog is a client for Nulab's Backlog API: requests, access checks,
// web URLs and look-ups by name. It knows nothing of MCP or the window.
package backlog

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"backlog-mcp/backlog/text"
)

// KeyFunc returns a secret, such as the space's API key. It is called for each request.
type KeyFunc func(context.Context) (string, error)

// Client holds what the calls to one space share: connections, the rate limit
// and cached look-ups. Requests go through a Session.
type Client struct {
	url      string
	key      KeyFunc
	http     *http.Client
	limiter  *limiter
	cache    cache
	issueIDs issueIDs
	// clockOffset is how far Backlog's clock is ahead of this computer's, in nanoseconds.
	clockOffset atomic.Int64
}

// NewClient returns a client for a URL from ParseSpaceURL.
func NewClient(spaceURL string, key KeyFunc, transport http.RoundTripper) *Client {
	return &Client{
		url:     spaceURL,
		key:     key,
		limiter: newLimiter(),
		http: &http.Client{
			Transport: transport,
			// A redirect would carry the key's header to another address.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// NewTransport returns a transport that trusts the OS's certificates and goes
// through proxy or, if that is empty, the proxy that the environment names.
// password is asked when proxy names a user and no password.
func NewTransport(proxy string, password KeyFunc) (http.RoundTripper, error) {
	chooseProxy, err := ProxyFunc(proxy, password)
	transport := &http.Transport{
		Proxy:               chooseProxy,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 4 * time.Second},
		MaxIdleConnsPerHost: parallelReads + 1,
		IdleConnTimeout:     50 * time.Second,
		TLSHandshakeTimeout: 10 * time.Second,
	}
	return transport, err
}

// ProxyFunc returns what chooses the proxy for each request of a transport from NewTransport.
func ProxyFunc(proxy string, password KeyFunc) (func(*http.Request) (*url.URL, error), error) {
	address, err := ParseProxy(proxy)
	if address == nil {
		return http.ProxyFromEnvironment, err
	}
	return func(request *http.Request) (*url.URL, error) {
		if _, given := address.User.Password(); given || address.User == nil {
			return address, nil
		}
		secret, err := password(request.Context())
		withLogin := *address
		withLogin.User = url.UserPassword(address.User.Username(), secret)
		return &withLogin, err
	}, nil
}

// ParseProxy reads a proxy's address, with or without its scheme. Empty text gives nil.
func ParseProxy(typed string) (*url.URL, error) {
	typed = text.Tidy(typed)
	if typed == "" {
		return nil, nil
	}
	if !strings.Contains(typed, "://") {
		typed = "http://" + typed
	}
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
		// The text may hold a password, so it is not repeated.
		return nil, Errorf(BadInput, "The proxy setting is not an address such as http://proxy.example.com:8080.")
	}
	return address, nil
}

// ParseAPIKey returns a pasted key without the spaces and line ends around it.
func ParseAPIKey(typed string) (string, error) {
	key := text.Tidy(typed)
	if key == "" {
		return "", Errorf(BadInput, "The API key is empty. Backlog issues one under Personal Settings > API.")
	}
	if len(key) > 1000 || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", Errorf(BadInput, "That is not an API key: a key is one word of letters and digits. Copy it again from Personal Settings > API.")
	}
	return key, nil
}
