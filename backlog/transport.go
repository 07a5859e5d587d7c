package backlog

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog/proxy"
	"backlog-mcp/backlog/text"
)

// The ways in which something between us and Backlog turns a request away. An Error wraps them.
var (
	ErrProxyLogin   = errors.New("the proxy wants a login")
	ErrProxyRefused = errors.New("the proxy refuses to connect")
	ErrGateway      = errors.New("a gateway answered in place of Backlog")
)

// NewTransport returns a transport that trusts the OS's certificates, and goes through the proxy that ProxyFunc chooses.
func NewTransport(proxySetting string, password KeyFunc) (http.RoundTripper, error) {
	chooseProxy, err := ProxyFunc(proxySetting, password)
	if err != nil {
		return nil, err
	}
	return &http.Transport{
		Proxy:                  chooseProxy,
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 4 * time.Second},
		MaxIdleConnsPerHost:    parallelReads + 1,
		IdleConnTimeout:        50 * time.Second,
		TLSHandshakeTimeout:    10 * time.Second,
	}, nil
}

// ProxyFunc chooses the proxy in proxySetting or, if that is empty, the one that the environment or the system names.
// password is asked when proxySetting names a user and no password.
func ProxyFunc(proxySetting string, password KeyFunc) (func(*http.Request) (*url.URL, error), error) {
	chosen, err := ParseProxy(proxySetting)
	if err != nil {
		return nil, err
	}
	return func(request *http.Request) (*url.URL, error) {
		if chosen != nil {
			return withPassword(request.Context(), chosen, password)
		}
		route, err := systemProxies.Find(request.Context(), request.URL)
		return route.Proxy, err
	}, nil
}

// systemProxies is shared, since asking the system can take seconds and its answer is the same for all.
var systemProxies proxy.Finder

func withPassword(ctx context.Context, address *url.URL, password KeyFunc) (*url.URL, error) {
	if _, given := address.User.Password(); given || address.User == nil {
		return address, nil
	}
	secret, err := password(ctx)
	withLogin := *address
	withLogin.User = url.UserPassword(address.User.Username(), secret)
	return &withLogin, err
}

// checkTunnel goes by a proxy's status code, where net/http would report only the proxy's own words.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusProxyAuthRequired:
		return ErrProxyLogin
	case http.StatusForbidden:
		return ErrProxyRefused
	}
	return nil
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
	schemes := []string{"http", "https", "socks5", "socks5h"}
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || !slices.Contains(schemes, address.Scheme) {
		// The text may hold a password, so it is not repeated.
		return nil, Errorf(BadInput, "The proxy setting is not an address such as http://proxy.example.com:8080.")
	}
	return address, nil
}
