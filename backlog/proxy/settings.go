package proxy

import (
	"context"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// systemSettings are the proxy settings of Windows or macOS.
type systemSettings struct {
	scriptURL  string
	autoDetect bool              // look for a script on the network
	servers    map[string]string // host:port by "http", "https" or "socks"; "" serves every scheme
	bypass     []string
}

// scriptRunner asks a PAC script for the proxy to an address; nil means none. An empty scriptURL looks for a script.
type scriptRunner func(ctx context.Context, scriptURL string, address *url.URL) (*url.URL, error)

// route tries the settings in the order that browsers do.
func (s systemSettings) route(ctx context.Context, address *url.URL, run scriptRunner) Route {
	// Detection is on by default on Windows, and most networks have no script, so a failure is not reported.
	if s.autoDetect {
		if proxy, err := run(ctx, "", address); err == nil {
			return Route{Proxy: proxy, Source: Script}
		}
	}
	var route Route
	if s.scriptURL != "" {
		proxy, err := run(ctx, s.scriptURL, address)
		if err == nil {
			return Route{Proxy: proxy, Source: Script}
		}
		route.ScriptErr = err
	}
	if proxy := s.server(address.Scheme); proxy != nil && !s.bypasses(address) {
		route.Proxy, route.Source = proxy, System
	}
	return route
}

func (s systemSettings) server(scheme string) *url.URL {
	switch {
	case s.servers[scheme] != "":
		return serverURL("http", s.servers[scheme])
	case s.servers[""] != "":
		return serverURL("http", s.servers[""])
	}
	return serverURL("socks5", s.servers["socks"])
}

// serverURL gives nil for text that is no address.
func serverURL(scheme, server string) *url.URL {
	if !strings.Contains(server, "://") {
		server = scheme + "://" + server
	}
	address, err := url.Parse(server)
	if err != nil || address.Hostname() == "" {
		return nil
	}
	return address
}

// simpleHosts is how Windows lists every name that has no dot.
const simpleHosts = "<local>"

func (s systemSettings) bypasses(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	return slices.ContainsFunc(s.bypass, func(rule string) bool {
		rule = strings.TrimPrefix(strings.ToLower(rule), address.Scheme+"://")
		switch {
		case rule == simpleHosts:
			return !strings.ContainsAny(host, ".:")
		case strings.Contains(rule, "/"):
			return inNetwork(host, rule)
		case strings.HasPrefix(rule, "."):
			return strings.HasSuffix(host, rule)
		}
		matchesHost, _ := path.Match(rule, host)
		matchesHostAndPort, _ := path.Match(rule, strings.ToLower(address.Host))
		return matchesHost || matchesHostAndPort
	})
}

// inNetwork also takes the short form that macOS writes, as in 169.254/16.
func inNetwork(host, network string) bool {
	start, bits, _ := strings.Cut(network, "/")
	for !strings.Contains(start, ":") && strings.Count(start, ".") < 3 {
		start += ".0"
	}
	prefix, err := netip.ParsePrefix(start + "/" + bits)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && prefix.Contains(ip)
}

// windowsList splits a list of servers or exceptions as Windows writes it.
func windowsList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == ',' || r <= ' ' })
}

// windowsServers reads "host:port" or "http=host:port;https=host:port". Of several for one scheme, the first counts.
func windowsServers(text string) map[string]string {
	servers := map[string]string{}
	for _, entry := range slices.Backward(windowsList(text)) {
		scheme, server, hasScheme := strings.Cut(entry, "=")
		if !hasScheme {
			scheme, server = "", entry
		}
		servers[strings.ToLower(scheme)] = server
	}
	return servers
}

// macSettings reads the output of `scutil --proxy`.
func macSettings(output string) systemSettings {
	settings := systemSettings{servers: map[string]string{}}
	values := map[string]string{}
	var inside []string // the names of the lists and dictionaries around a line
	for line := range strings.Lines(output) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		switch {
		case strings.HasSuffix(value, "{"):
			inside = append(inside, name)
		case name == "}" && len(inside) > 0:
			inside = inside[:len(inside)-1]
		case len(inside) == 0:
			values[name] = value
		case slices.Equal(inside, []string{"ExceptionsList"}):
			settings.bypass = append(settings.bypass, value)
		}
	}
	for _, kind := range []string{"HTTP", "HTTPS", "SOCKS"} {
		if values[kind+"Enable"] == "1" {
			settings.servers[strings.ToLower(kind)] = values[kind+"Proxy"] + ":" + values[kind+"Port"]
		}
	}
	if values["ExcludeSimpleHostnames"] == "1" {
		settings.bypass = append(settings.bypass, simpleHosts)
	}
	// macOS does the detection itself, and lists the script that it found here too.
	if values["ProxyAutoConfigEnable"] == "1" {
		settings.scriptURL = values["ProxyAutoConfigURLString"]
	}
	return settings
}
