package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

const (
	// dialTimeout is for each of a name's addresses in turn.
	dialTimeout = 5 * time.Second
	// proxiedLookupTimeout is short, because behind a proxy there is often no name server for the internet.
	proxiedLookupTimeout = 2 * time.Second
)

// Network is how a client reaches the outside.
type Network struct {
	// Proxy returns the proxy for a request, or nil for none.
	Proxy  func(*http.Request) (*url.URL, error)
	Lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// SystemNetwork uses this computer's name servers and connections.
func SystemNetwork(proxy func(*http.Request) (*url.URL, error)) Network {
	return Network{Proxy: proxy, Lookup: net.DefaultResolver.LookupNetIP, Dial: (&net.Dialer{Timeout: dialTimeout}).DialContext}
}

// transportTo returns a transport that is good for one origin only.
func (n Network) transportTo(origin Origin, request *http.Request) (*http.Transport, error) {
	proxy, err := n.Proxy(request)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{ForceAttemptHTTP2: true, MaxResponseHeaderBytes: maxHeaderBytes, IdleConnTimeout: time.Minute}
	if proxy != nil {
		transport.Proxy = http.ProxyURL(proxy)
		transport.DialContext = n.Dial
		return transport, n.checkBeforeProxy(request.Context(), origin)
	}
	// The name is looked up once. A second look-up could give another address than the one we checked.
	addresses, err := n.addressesOf(request.Context(), origin)
	if err != nil {
		return nil, err
	}
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return n.dialAny(ctx, network, addresses, origin.port())
	}
	return transport, nil
}

// checkBeforeProxy refuses a name that we can see to be private. The proxy looks it up for itself.
func (n Network) checkBeforeProxy(ctx context.Context, origin Origin) error {
	ctx, cancel := context.WithTimeout(ctx, proxiedLookupTimeout)
	defer cancel()
	_, err := n.addressesOf(ctx, origin)
	if refusal, isRefusal := errors.AsType[refusalError](err); isRefusal {
		return refusal
	}
	return nil
}

// addressesOf gives a local or private address only to an origin that spells it out.
func (n Network) addressesOf(ctx context.Context, origin Origin) ([]netip.Addr, error) {
	host := origin.url().Hostname()
	if ip, isSpelledOut := origin.address(); isSpelledOut {
		if host == "localhost" {
			return []netip.Addr{ip, netip.IPv6Loopback()}, nil
		}
		return []netip.Addr{ip}, nil
	}
	addresses, err := n.Lookup(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(addresses, func(ip netip.Addr) bool { return !isPublic(ip) }) {
		return nil, refusalError{fmt.Errorf("%s leads to a local or private address, so nothing was sent. "+
			"Such a server is reached only by an allowed origin that spells out its IP address", origin)}
	}
	// IPv4 goes first, since a broken route for IPv6 is common and costs a whole timeout.
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	return addresses, nil
}

func (n Network) dialAny(ctx context.Context, network string, addresses []netip.Addr, port string) (net.Conn, error) {
	failure := errors.New("the name has no address")
	for _, ip := range addresses {
		connection, err := n.Dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port))
		if err == nil {
			return connection, nil
		}
		failure = err
	}
	return nil, failure
}
