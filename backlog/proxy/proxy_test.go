package proxy

import (
	"context"
	"errors"
	"net/url"
	"testing"
)

func parse(t *testing.T, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func describe(route Route) string {
	if route.Proxy == nil {
		return "direct"
	}
	return route.Proxy.String()
}

func TestWindowsSettings(t *testing.T) {
	const exceptions = "*.corp.example; 10.*;<local>;backlog.example:8443;https://Intra.example"
	for _, c := range []struct{ servers, address, want string }{
		{"p:8080", "https://acme.backlog.example", "http://p:8080"},
		{"http://p:8080", "https://acme.backlog.example", "http://p:8080"},
		{"http=a:1;https=b:2;socks=c:3", "https://acme.backlog.example", "http://b:2"},
		{"http=a:1;socks=c:3", "https://acme.backlog.example", "socks5://c:3"},
		{"http=a:1", "https://acme.backlog.example", "direct"},
		{"a:1;b:2", "https://acme.backlog.example", "http://a:1"},
		{"p:8080", "https://BACKLOG.corp.example", "direct"},
		{"p:8080", "http://10.2.3.4:8080", "direct"},
		{"p:8080", "http://backlog", "direct"},
		{"p:8080", "https://backlog.example:8443", "direct"},
		{"p:8080", "https://backlog.example", "http://p:8080"},
		{"p:8080", "https://intra.example", "direct"},
		{"", "https://backlog.example", "direct"},
	} {
		settings := systemSettings{servers: windowsServers(c.servers), bypass: windowsList(exceptions)}
		if got := describe(settings.route(t.Context(), parse(t, c.address), nil)); got != c.want {
			t.Errorf("%s through %q: got %s, want %s", c.address, c.servers, got, c.want)
		}
	}
}

func TestMacSettings(t *testing.T) {
	settings := macSettings(`<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 172.16/12
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 3128
  HTTPSProxy : proxy.example
  ProxyAutoConfigEnable : 1
  ProxyAutoConfigURLString : http://config.example/proxy.pac
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      HTTPSPort : 1
    }
  }
}`)
	broken := func(_ context.Context, scriptURL string, _ *url.URL) (*url.URL, error) {
		return nil, errors.New(scriptURL)
	}
	for address, want := range map[string]string{
		"https://acme.backlog.example": "http://proxy.example:3128",
		"http://acme.backlog.example":  "direct",
		"https://backlog.local":        "direct",
		"https://172.20.0.9":           "direct",
		"https://backlog":              "direct",
	} {
		route := settings.route(t.Context(), parse(t, address), broken)
		if describe(route) != want || route.ScriptErr == nil || route.ScriptErr.Error() != "http://config.example/proxy.pac" {
			t.Errorf("%s: got %+v, want %s", address, route, want)
		}
	}
}

func TestAScriptComesBeforeAFixedProxy(t *testing.T) {
	settings := systemSettings{autoDetect: true, scriptURL: "http://config.example/", servers: windowsServers("fixed:1")}
	notDetected := func(_ context.Context, scriptURL string, _ *url.URL) (*url.URL, error) {
		if scriptURL == "" {
			return nil, errors.New("no script on this network")
		}
		return nil, nil
	}
	route := settings.route(t.Context(), parse(t, "https://acme.backlog.example"), notDetected)
	if route != (Route{Source: Script}) {
		t.Errorf("got %+v", route)
	}
}

func TestTheEnvironmentComesFirst(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "proxy.example:8080")
	t.Setenv("NO_PROXY", ".corp.example")
	for address, want := range map[string]string{
		"https://acme.backlog.example/api/v2": "http://proxy.example:8080",
		"https://backlog.corp.example":        "direct",
		"https://127.0.0.1:8443":              "direct",
	} {
		route, err := new(Finder).Find(t.Context(), parse(t, address))
		if err != nil || describe(route) != want {
			t.Errorf("%s: got %+v, %v", address, route, err)
		}
	}
}
