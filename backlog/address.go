package backlog

import (
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
)

var cloudDomains = []string{"backlog.com", "backlog.jp", "backlogtool.com"}

// pageSegments begin the path of a Backlog page. What comes before one is an
// on-premise installation's prefix.
var pageSegments = []string{
	"api", "dashboard", "view", "projects", "find", "board", "gantt", "wiki",
	"alias", "document", "file", "git", "subversion", "user", "add",
}

// ParseSpaceURL turns a space's address, as typed or pasted from any of its
// pages, into the one form that keys and settings are bound to.
func ParseSpaceURL(typed string, allowHTTP bool) (string, error) {
	typed = text.Tidy(typed)
	if typed == "" {
		return "", Errorf(BadInput, "The space's address is empty. It looks like acme.backlog.jp.")
	}
	hasScheme := strings.Contains(typed, "://")
	if !hasScheme {
		typed = "https://" + typed
	}
	address, err := parseWebURL(typed)
	if err != nil {
		return "", err
	}
	host := address.Hostname()
	if !hasScheme && address.Port() == "" && !strings.ContainsAny(host, ".:") {
		// The word is not repeated: it may be a key, pasted into the wrong place.
		return "", Errorf(BadInput,
			"Which domain is the space on? Give its whole address, such as acme.backlog.com, acme.backlog.jp or "+
				"acme.backlogtool.com.")
	}
	for _, domain := range cloudDomains {
		if host == domain || strings.HasSuffix(host, "."+domain) {
			return cloudSpaceURL(address, domain)
		}
	}
	if address.Scheme == "http" && !allowHTTP {
		return "", Errorf(BadInput,
			"Plain HTTP would send the API key unencrypted. "+
				"Use https://, or, for an on-premise Backlog, allow it with the check box or --allow-http.")
	}
	prefix := ""
	for segment := range strings.SplitSeq(address.EscapedPath(), "/") {
		if slices.Contains(pageSegments, segment) || strings.Contains(segment, ".") {
			break
		}
		if segment != "" {
			prefix += "/" + segment
		}
	}
	return address.Scheme + "://" + address.Host + prefix, nil
}

func cloudSpaceURL(address *url.URL, domain string) (string, error) {
	space := strings.TrimSuffix(strings.TrimSuffix(address.Hostname(), domain), ".")
	if space == "" || space == "www" || strings.HasPrefix(space, "support-") || strings.Contains(space, ".") {
		return "", Errorf(BadInput,
			"%s is not a space. Give the address that the browser shows in your Backlog, such as acme.%s.",
			address.Hostname(), domain)
	}
	// The cloud has only HTTPS, whatever was typed.
	return "https://" + space + "." + domain, nil
}

// parseWebURL returns an http or https URL with its host in lower case and no default port.
func parseWebURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, Errorf(BadInput, "That is not a web address such as https://acme.backlog.jp/view/APP-1.")
	}
	if address.User != nil {
		return nil, Errorf(BadInput, "A Backlog address has no user name or password in it.")
	}
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	if host == "" || strings.HasSuffix(host, ".") || strings.Contains(host, "%") {
		return nil, Errorf(BadInput, "The address has no valid host name.")
	}
	port := map[string]int{"https": 443, "http": 80}[address.Scheme]
	defaultPort := port
	if address.Port() != "" {
		if port, err = strconv.Atoi(address.Port()); err != nil || port < 1 || port > 65535 {
			return nil, Errorf(BadInput, "The address has no valid port.")
		}
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(port)), ":"+strconv.Itoa(defaultPort))
	return address, nil
}

// Host returns a space's URL without its scheme, as people name the space.
func Host(spaceURL string) string {
	_, host, _ := strings.Cut(spaceURL, "://")
	return host
}

// APIKeyPage returns the page on which the user issues API keys.
func APIKeyPage(spaceURL string) string { return spaceURL + "/EditApiSettings.action" }
