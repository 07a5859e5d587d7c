package pipeline_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

func TestProxyPasswordIsKeptInTheKeychain(t *testing.T) {
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "mock")
	space := demo.New(demo.Options{})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("staff:p@ss-word")) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		space.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	pipeline := pipelineWith(t, false, func(*settings.Settings) {})
	host := strings.TrimPrefix(proxy.URL, "http://")
	stored := "http://staff@" + host

	// Saving the address as the window shows it keeps the password.
	for _, typed := range []string{" staff:p@ss-word@" + host + "\n", stored} {
		if err := pipeline.Spaces().SetProxy(t.Context(), typed); err != nil {
			t.Fatal(err)
		}
		if account, err := pipeline.Spaces().Login(t.Context(), "http://pm.example", demo.APIKey, true); account.User != demo.MyName {
			t.Fatalf("after %q: %+v, %v", typed, account, err)
		}
		if file, _ := os.ReadFile(pipeline.store.Path()); strings.Contains(string(file), "ss-word") || !strings.Contains(string(file), stored) {
			t.Fatalf("after %q the settings are %s", typed, file)
		}
	}
	if err := pipeline.Spaces().SetProxy(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	if password, err := pipeline.store.ProxyPassword(t.Context(), stored); password != "" || err != nil {
		t.Errorf("the password outlives its proxy: %q, %v", password, err)
	}
}
