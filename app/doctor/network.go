package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/proxy"
	"backlog-mcp/mcp"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
	"backlog-mcp/settings/keychain"
)

const (
	spaceTimeout = 15 * time.Second
	portTimeout  = 7 * time.Second // our own server may be waiting for the keychain
)

// checkProxy names a proxy by its host alone, since its address may hold a password.
func checkProxy(ctx context.Context, state space.State) []Check {
	chosen, err := backlog.ParseProxy(state.Settings.Proxy)
	switch {
	case err != nil:
		return []Check{found("proxy_invalid", "", nil)}
	case chosen != nil:
		return []Check{found("proxy_set", chosen.Host, nil)}
	}
	var checks []Check
	var finder proxy.Finder
	for _, served := range state.Spaces {
		address, err := url.Parse(served.URL)
		if err != nil || served.Demo {
			continue
		}
		route, _ := finder.Find(ctx, address) // a proxy that is no address fails the space's own check
		checks = append(checks, describeRoute(route)...)
	}
	if len(checks) == 0 {
		return []Check{found("proxy_none", "", nil)}
	}
	return slices.Compact(checks)
}

func describeRoute(route proxy.Route) (checks []Check) {
	if route.ScriptErr != nil {
		checks = append(checks, found("proxy_script_failed", "", route.ScriptErr))
	}
	switch {
	case route.Proxy == nil && route.Source == proxy.Script:
		checks = append(checks, found("proxy_script_direct", "", nil))
	case route.Proxy == nil:
	case route.Source == proxy.Script:
		checks = append(checks, found("proxy_from_script", route.Proxy.Host, nil))
	case route.Source == proxy.System:
		checks = append(checks, found("proxy_from_system", route.Proxy.Host, nil))
	default:
		checks = append(checks, found("proxy_from_environment", route.Proxy.Host, nil))
	}
	return checks
}

// reach tests the way to a space, and its key.
func reach(ctx context.Context, spaces *space.Registry, served space.Served) error {
	ctx, cancel := context.WithTimeout(ctx, spaceTimeout)
	defer cancel()
	_, err := spaces.Check(ctx, served.URL)
	return err
}

func checkSpace(ctx context.Context, spaces *space.Registry, space space.Served) []Check {
	if space.Demo {
		return []Check{found("demo_space", "", nil)}
	}
	err := reach(ctx, spaces, space)
	host := backlog.Host(space.URL)
	reached := found("network_ok", host, nil)
	if strings.HasPrefix(space.URL, "http:") {
		reached = found("network_plain_http", host, nil)
	}
	kind := backlog.KindOf(err)
	switch {
	case err == nil:
		return []Check{reached, found("key_ok", host, nil)}
	case errors.Is(err, settings.ErrNoKey):
		return []Check{found("key_missing", host, nil)}
	case errors.Is(err, keychain.ErrUnusable):
		return []Check{found("key_locked", host, nil)}
	case errors.Is(err, backlog.ErrGateway):
		return []Check{found("network_gateway", host, nil)}
	case kind == backlog.BadKey:
		return []Check{reached, found("key_refused", host, nil)}
	case kind == backlog.Forbidden:
		return []Check{reached, found("key_forbidden", host, err)}
	case kind == backlog.RateLimited:
		return []Check{reached, found("key_rate_limited", host, err)}
	case kind == backlog.Timeout:
		return []Check{found("network_timeout", host, nil)}
	case kind == backlog.Network:
		return []Check{networkFault(host, err)}
	case kind == backlog.NotFound || kind == backlog.BadReply:
		return []Check{found("network_not_backlog", host, nil)}
	}
	return []Check{found("key_unchecked", host, err)}
}

// networkFault shows only errors of known types: others may quote a reply that echoes the key.
func networkFault(host string, err error) Check {
	if failure, ok := errors.AsType[*net.OpError](err); ok && (failure.Op == "proxyconnect" || failure.Op == "socks connect") {
		return found("proxy_unreachable", host, failure)
	}
	if failure, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return found("network_certificate", host, failure.Err)
	}
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return found("network_no_such_host", host, failure)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return found("network_unreachable", host, failure)
	}
	if errors.Is(err, backlog.ErrProxyLogin) {
		return found("proxy_wants_login", host, nil)
	}
	if errors.Is(err, backlog.ErrProxyRefused) {
		return found("proxy_refused", host, nil)
	}
	return found("network_unreachable", host, nil)
}

func checkPort(ctx context.Context, port int) Check {
	subject := strconv.Itoa(port)
	if listener, err := mcp.Listen(port); err == nil {
		_ = listener.Close()
		return found("port_free", subject, nil)
	}
	if servedByUs(ctx, port) {
		return found("port_serving", subject, nil)
	}
	return found("port_busy", subject, nil)
}

// servedByUs sends no token, since the listener may be a stranger. Ours names itself when it refuses.
func servedByUs(ctx context.Context, port int) bool {
	ctx, cancel := context.WithTimeout(ctx, portTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, mcp.Endpoint(port), nil)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	switch response.StatusCode {
	case http.StatusUnauthorized:
		return strings.Contains(string(body), "backlog-mcp")
	case http.StatusServiceUnavailable: // our server, while it cannot read its token
		return strings.Contains(string(body), settings.TokenVariable)
	}
	return false
}
