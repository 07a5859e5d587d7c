package web

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"backlog-mcp/backlog/text"
)

// Origin is a scheme, a host and a port, in the one spelling that is stored and compared:
// lower case, ASCII, and with no default port, as in https://hooks.slack.com.
type Origin string

// The errors do not repeat the address, which may be a secret.
var (
	errNotAnAddress = errors.New("the address must start with https:// or http:// and a host, as in https://hooks.slack.com")
	errBadHost      = errors.New("the address's host is neither a plain name nor an IP address in its usual form")
)

var (
	defaultPorts = map[string]string{"http": "80", "https": "443"}
	hostNames    = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.VerifyDNSLength(true))
)

// ParseOrigin reads an origin as a person types or pastes it. It assumes https, and drops a path.
func ParseOrigin(typed string) (Origin, error) {
	typed = text.Tidy(typed)
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	_, origin, err := parseAddress(typed)
	return origin, err
}

// OriginOfAddress returns the origin of text that is a whole address, such as a webhook's.
func OriginOfAddress(address string) (Origin, bool) {
	_, origin, err := parseAddress(address)
	return origin, err == nil
}

func parseAddress(address string) (*url.URL, Origin, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, "", errNotAnAddress
	}
	origin, err := originOf(parsed)
	return parsed, origin, err
}

func originOf(address *url.URL) (Origin, error) {
	defaultPort, isHTTP := defaultPorts[address.Scheme]
	if !isHTTP || address.Hostname() == "" {
		return "", errNotAnAddress
	}
	if address.User != nil {
		return "", errors.New("the address must not hold a login before an @. A script can use basicAuth")
	}
	host, err := plainHost(address.Hostname())
	if err != nil {
		return "", err
	}
	if address.Port() != "" {
		port, err := strconv.ParseUint(address.Port(), 10, 16)
		if err != nil || port == 0 {
			return "", errors.New("the address's port must be from 1 to 65535")
		}
		if number := strconv.FormatUint(port, 10); number != defaultPort {
			host += ":" + number
		}
	}
	return Origin(address.Scheme + "://" + host), nil
}

func plainHost(host string) (string, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		switch {
		case strings.Contains(host, "%"):
			return "", errBadHost
		case ip.Is6():
			return "[" + ip.String() + "]", nil
		}
		return ip.String(), nil
	}
	name, err := hostNames.ToASCII(strings.TrimSuffix(host, "."))
	if err != nil || !isPlainName(name) {
		return "", errBadHost
	}
	return name, nil
}

// isPlainName refuses a name that ends in a number, since some resolvers read 127.1 or 0x7f000001 as an address.
func isPlainName(name string) bool {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	lastLabel := name[strings.LastIndexByte(name, '.')+1:]
	isNumber := strings.Trim(lastLabel, "0123456789") == "" || strings.HasPrefix(lastLabel, "0x")
	return strings.Trim(name, nameCharacters) == "" && !isNumber
}

func (o Origin) url() *url.URL {
	scheme, host, _ := strings.Cut(string(o), "://")
	return &url.URL{Scheme: scheme, Host: host}
}

func (o Origin) port() string {
	address := o.url()
	if address.Port() == "" {
		return defaultPorts[address.Scheme]
	}
	return address.Port()
}

// IsEncrypted reports whether what is sent there is hidden from the network on the way.
func (o Origin) IsEncrypted() bool { return o.url().Scheme == "https" }

// IsLocal reports whether the origin spells out this computer or a private network.
func (o Origin) IsLocal() bool {
	ip, isAddress := o.address()
	return isAddress && !isPublic(ip)
}

// address returns the IP address that the origin spells out, if any.
func (o Origin) address() (netip.Addr, bool) {
	host := o.url().Hostname()
	if host == "localhost" {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	ip, err := netip.ParseAddr(host)
	return ip, err == nil
}

// IsHostOf reports whether the origin is the server of a URL. A name counts with any
// scheme and port. An IP address counts only with the port, since it often serves several programs.
func (o Origin) IsHostOf(serverURL string) bool {
	server, ok := OriginOfAddress(serverURL)
	if !ok {
		return false
	}
	ours, isAddress := o.address()
	if !isAddress {
		return o.url().Hostname() == server.url().Hostname()
	}
	theirs, _ := server.address()
	isThisComputer := (ours.IsLoopback() || ours.IsUnspecified()) && theirs.IsLoopback()
	return (ours == theirs || isThisComputer) && o.port() == server.port()
}

// reservedRanges are not on the internet, or lead into another network, beyond those that netip knows.
var reservedRanges = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10",
}

// nat64Range holds an IPv4 address in its last four bytes.
const nat64Range = "64:ff9b::/96"

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	isIn := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }
	if isIn(nat64Range) {
		return isPublic(netip.AddrFrom4([4]byte(ip.AsSlice()[net.IPv6len-net.IPv4len:])))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reservedRanges, isIn)
}
