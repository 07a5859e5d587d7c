//go:build realclients

package realclients

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/e2e/harness"
)

func TestInspector(t *testing.T) {
	for transport, flags := range map[string]string{"stdio": "", "http": "--http"} {
		for _, era := range []string{"legacy", "modern"} {
			t.Run(transport+"/"+era, func(t *testing.T) {
				user := newUser(t)
				serve(user)
				user.MustRun(strings.Fields("config claude-code --install " + flags)...)
				inspect := func(args string) harness.Output {
					base := []string{"--cli", "--config", filepath.Join(user.UserDir, ".claude.json"), "--server", "backlog", "--protocol-era", era, "--format", "json"}
					return run(t, user, "mcp-inspector", append(base, strings.Fields(args)...)...)
				}
				listed := inspect("--method tools/list --strict")
				if !strings.Contains(listed.Stdout, `"update_issue"`) || strings.Contains(strings.ToLower(listed.Stderr), "warning") {
					t.Errorf("tools/list: %.500s\n%s", listed.Stdout, listed.Stderr)
				}
				called := inspect(`--method tools/call --tool-name get_issue_context --tool-args-json {"backlog_url":"APP-3"}`)
				if !strings.Contains(called.Stdout, "change_logs") {
					t.Errorf("tools/call: %s", called.Text())
				}
			})
		}
	}
}

// withToken puts a proxy before the server, because the conformance suite cannot send a header.
// Host and Origin pass through unchanged, so it is the server that judges them.
func withToken(t *testing.T, endpoint string) string {
	target, err := url.Parse(endpoint)
	must(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, Transport: &http.Transport{}, Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host
		r.Out.Header.Set("Authorization", "Bearer "+harness.Token)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL + target.Path
}

// The other scenarios call tools, prompts and resources that only the suite's own sample server has.
func TestConformance(t *testing.T) {
	user := newUser(t)
	endpoint := withToken(t, serve(user).URL)
	for version, scenarios := range map[string]string{
		harness.Legacy: "server-initialize ping tools-list prompts-list server-sse-multiple-streams dns-rebinding-protection",
		harness.Modern: "tools-list prompts-list caching http-header-validation server-sse-multiple-streams dns-rebinding-protection",
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				text := run(t, user, "conformance", "server", "--url", endpoint, "--scenario", scenario, "--spec-version", version).Text()
				_, result, _ := strings.Cut(text, "Passed: ")
				if result == "" || strings.HasPrefix(result, "0/") {
					t.Fatalf("nothing was checked:\n%s", text)
				}
				t.Log(strings.TrimSpace(result))
			})
		}
	}
}
