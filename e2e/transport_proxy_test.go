package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// startTunnelProxy leads every CONNECT to the stand, and counts them.
func startTunnelProxy(t *testing.T, stand *demotest.Stand) (url string, tunnels *atomic.Int32) {
	t.Helper()
	tunnels = new(atomic.Int32)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Header.Get("Backlog-API-Key") != "" {
			t.Errorf("the proxy could read a request: %s %s", r.Method, r.URL)
		}
		tunnels.Add(1)
		upstream, err := net.Dial("tcp", stand.Host)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer upstream.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, upstream) }()
		_, _ = io.Copy(upstream, client)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, tunnels
}

func TestTheProxySettingReachesARunningServer(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	proxy, tunnels := startTunnelProxy(t, stand)
	client := home.Stdio()
	client.MustCall("get_issue", reviewIssueArgs)

	home.Update(func(s *settings.Settings) { s.Proxy = strings.TrimPrefix(proxy, "http://") })
	harness.WantText(t, client.MustCall("get_issue", reviewIssueArgs).Text, reviewIssueSummary)
	if tunnels.Load() == 0 {
		t.Error("the call went round the proxy")
	}

	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer refusing.Close()
	home.Update(func(s *settings.Settings) { s.Proxy = refusing.URL })
	stand.ResetRequests()
	client.Call("get_issue", reviewIssueArgs).WantError(t, "wants a login")
	if stand.Stats().Requests > 0 {
		t.Error("the call went round a proxy that refused it")
	}
}

func TestTheProxyVariableIsUsedAndCertificatesAreStillChecked(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	proxy, tunnels := startTunnelProxy(t, stand)
	// Go never proxies 127.0.0.1. This is the stand too, under a name that its certificate lacks.
	otherName := strings.Replace(stand.URL, "127.0.0.1", "0.0.0.0", 1)
	home.With("HTTPS_PROXY="+proxy, settings.URLVariable+"="+otherName).Run("call", "get_issue", reviewIssueJSON).Want(t, 1, "x509")
	if tunnels.Load() == 0 || stand.Stats().Requests > 0 {
		t.Errorf("%d tunnels carried %d requests", tunnels.Load(), stand.Stats().Requests)
	}
}

func TestARedirectTakesTheKeyNowhere(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	elsewhere := demotest.Start(t, demo.Options{})
	stand.Inject(demo.Fault{Kind: demo.Redirect, Location: elsewhere.URL + "/api/v2/issues/APP-3"})
	home.Run("call", "get_issue", reviewIssueJSON).Want(t, 1, "redirect")
	if elsewhere.Stats().Requests > 0 {
		t.Error("the redirect was followed")
	}
}
