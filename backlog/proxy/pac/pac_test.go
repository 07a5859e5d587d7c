package pac

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"
)

var space = &url.URL{Scheme: "https", Host: "acme.backlog.example", Path: "/"}

func serve(t *testing.T, script string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, script)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestHelpers(t *testing.T) {
	for condition, want := range map[string]bool{
		`dnsDomainIs(host, ".backlog.example")`:                         true,
		`shExpMatch(url, "https://*.backlog.example/*")`:                true,
		`shExpMatch(host, "acme?backlog.(example|test)")`:               true,
		`shExpMatch("acmeXbacklog", "acme.backlog")`:                    false,
		`isPlainHostName(host) || dnsDomainLevels(host) != 2`:           false,
		`localHostOrDomainIs("www", "www.example")`:                     true,
		`isInNet("192.168.4.7", "192.168.0.0", "255.255.0.0")`:          true,
		`isInNet("10.1.2.3", "192.168.0.0", "255.255.0.0")`:             false,
		`isInNet(myIpAddress(), "0.0.0.0", "0.0.0.0")`:                  true,
		`weekdayRange("MON", "SUN") && timeRange(0, 0, 23, 59, "GMT")`:  true,
		`dateRange(1, "JAN", 2000, 31, "DEC", 2999) && dateRange(1,31)`: true,
		`dateRange(1995, 1997)`:                                         false,
	} {
		script := fmt.Sprintf(`function FindProxyForURL(url, host) { return (%s) ? "PROXY p.example:8080; DIRECT" : "DIRECT" }`, condition)
		proxy, err := Find(t.Context(), serve(t, script), space)
		if err != nil || (proxy != nil) != want || want && proxy.String() != "http://p.example:8080" {
			t.Errorf("%s: got %v, %v", condition, proxy, err)
		}
	}
}

func TestBrokenScriptsAreErrors(t *testing.T) {
	for _, script := range []string{
		"<html>Sign in</html>",
		"var x = 1",
		"function FindProxyForURL() { while (true) {} }",
		"function FindProxyForURL() { return FindProxyForURL() }",
		`function FindProxyForURL() { return "QUIC p.example:1" }`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		if proxy, err := Find(ctx, serve(t, script), space); err == nil {
			t.Errorf("%s: got %v", script, proxy)
		}
		cancel()
	}
}
