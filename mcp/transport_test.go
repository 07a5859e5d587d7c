package mcp

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/mcp/pipeline"
)

func TestOnlyLocalHostsAndOriginsPass(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		want         bool
	}{
		{"127.0.0.1:8765", "", true}, {"LOCALHOST:8765", "http://localhost:6274", true}, {"[::1]:8765", "", true},
		{"example.com:8765", "", false}, {"127.0.0.1.example.com", "", false}, {"127.0.0.1:8765", "null", false},
		{"127.0.0.1:8765", "https://example.com", false}, {"127.0.0.1:8765", "http://localhost.example.com", false},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", nil)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		if isLocal(request) != c.want {
			t.Errorf("Host %q, Origin %q: want %v", c.host, c.origin, c.want)
		}
	}
}

func TestURLParameters(t *testing.T) {
	got, err := parseFilter("customToolPackages=a,+b&tools=x&tools=y&ignoreTools=z&enableToolOutputSchema=True")
	want := pipeline.Filter{Packages: []string{"a", "b"}, Only: []string{"x", "y"}, Ignore: []string{"z"}, OutputSchemas: true}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, query := range []string{"ignoreTool=delete_issue", "enableToolOutputSchema=maybe", "tools=a;b"} {
		if _, err := parseFilter(query); err == nil {
			t.Errorf("%s was accepted", query)
		}
	}
}
