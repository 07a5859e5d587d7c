// Package proxy finds the proxy that this computer wants for an address: the one in the
// environment or, on Windows and macOS, the one in the system's settings or their PAC script.
package proxy

import (
	"context"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	// A laptop changes networks, so the system is asked again after this long.
	rememberFor = time.Minute
	// A PAC script that takes longer to fetch and run counts as failed.
	scriptTimeout = 5 * time.Second
)

// Source is where a choice of proxy came from.
type Source int

// The sources. The zero value means that nothing names a proxy.
const (
	Environment Source = iota + 1
	System
	Script
)

// Route is the way to an address.
type Route struct {
	Proxy  *url.URL // nil for a direct connection
	Source Source
	// ScriptErr says why the system's PAC script gave no answer. The route is then the next best, as in a browser.
	ScriptErr error
}

// Finder finds routes, and remembers them for a while. Its zero value is ready, and is safe for concurrent use.
type Finder struct {
	mu     sync.Mutex
	routes map[string]rememberedRoute
}

type rememberedRoute struct {
	Route
	until time.Time
}

// Find returns the route to an address. It fails only if the environment names a proxy that is no address.
func (f *Finder) Find(ctx context.Context, address *url.URL) (Route, error) {
	// A PAC script comes from the network, so it never sees a path or a query.
	origin := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/"}
	environment := httpproxy.FromEnvironment()
	if fromEnvironment, err := environment.ProxyFunc()(origin); err != nil || fromEnvironment != nil {
		return Route{Proxy: fromEnvironment, Source: Environment}, err
	}
	if isLoopback(origin.Hostname()) || isExempt(origin, environment.NoProxy) {
		return Route{}, nil
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if known := f.routes[origin.String()]; time.Now().Before(known.until) {
		return known.Route, nil
	}
	// Other requests share the answer, so one caller's cancellation must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), scriptTimeout)
	defer cancel()
	route := readSystem(ctx).route(ctx, origin, runScript)
	if f.routes == nil {
		f.routes = map[string]rememberedRoute{}
	}
	f.routes[origin.String()] = rememberedRoute{route, time.Now().Add(rememberFor)}
	return route, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// isExempt reports whether NO_PROXY lists the address, which then holds for the system's proxy too.
func isExempt(address *url.URL, noProxy string) bool {
	anyProxy := httpproxy.Config{HTTPProxy: "proxy", HTTPSProxy: "proxy", NoProxy: noProxy}
	chosen, _ := anyProxy.ProxyFunc()(address)
	return chosen == nil
}
