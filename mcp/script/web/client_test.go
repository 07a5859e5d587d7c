package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	publicAddress = "203.0.113.7"
	token         = "tok/en+0123456789"
)

// world is a client whose look-ups are made up, and whose every connection
// goes to one loopback server. So nothing can leave, even if a guard is broken.
type world struct {
	Client
	t     *testing.T
	names map[string][]string

	mu       sync.Mutex
	dialled  []string
	received []string
}

func newWorld(t *testing.T, handler http.HandlerFunc, allowed ...Origin) *world {
	w := &world{t: t, names: map[string][]string{"a.test": {publicAddress}, "b.test": {publicAddress}}}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		w.mu.Lock()
		w.received = append(w.received, strings.TrimSpace(fmt.Sprintf("%s %s%s %s%s",
			request.Method, request.Host, request.URL.RequestURI(), request.Header.Get("X-Token"), body)))
		w.mu.Unlock()
		if to := request.URL.Query().Get("to"); to != "" {
			reply.Header().Set("Location", to)
			reply.WriteHeader(http.StatusTemporaryRedirect)
		} else if handler != nil {
			handler(reply, request)
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(w.Close)
	w.Sending = func(Origin) {}
	w.Permit = func(origin Origin) error {
		if !slices.Contains(allowed, origin) {
			return fmt.Errorf("%s is not allowed", origin)
		}
		return nil
	}
	w.Network = Network{
		Proxy:  func(*http.Request) (*url.URL, error) { return nil, nil },
		Lookup: w.lookup,
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.dialled = append(w.dialled, address)
			return net.Dial("tcp", server.Listener.Addr().String())
		},
	}
	return w
}

func (w *world) lookup(_ context.Context, _, host string) (addresses []netip.Addr, err error) {
	for _, address := range w.names[host] {
		addresses = append(addresses, netip.MustParseAddr(address))
	}
	if addresses == nil {
		return nil, errors.New("no such host")
	}
	return addresses, nil
}

func get(address string) Request { return Request{Method: "GET", Address: []Value{{Text: address}}} }

func (w *world) ok(request Request) Response {
	w.t.Helper()
	response, err := w.Do(w.t.Context(), request)
	if err != nil {
		w.t.Fatal(err)
	}
	return response
}

func (w *world) refuses(request Request, want string) {
	w.t.Helper()
	if _, err := w.Do(w.t.Context(), request); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) {
		w.t.Errorf("%+v: got %v, want %q", request.Address, err, want)
	}
}

func (w *world) got(want ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.received, want) {
		w.t.Errorf("the server got %q, want %q", w.received, want)
	}
	w.received = nil
}

func TestAnOriginHasOneSpelling(t *testing.T) {
	for typed, want := range map[string]Origin{
		"hooks.slack.com":                 "https://hooks.slack.com",
		" HTTPS://Hooks.Slack.com.:443/a": "https://hooks.slack.com",
		"ｈｔｔｐ：／／ａ．ｔｅｓｔ：０８０":               "http://a.test",
		"https://例え.jp":                   "https://xn--r8jz45g.jp",
		"http://[0:0::1]:81":              "http://[::1]:81",
		"http://[::ffff:127.0.0.1]":       "http://127.0.0.1",
		"":                                "", "*.a.test": "", "ftp://a.test": "", "https://a.test@b.test": "", "https://a.test:0": "",
		"http://2130706433": "", "http://0x7f000001": "", "http://127.1": "", "http://0177.0.0.1": "", "http://[fe80::1%25x]": "",
	} {
		if got, err := ParseOrigin(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestNoSpellingOrRedirectReachesAnotherOrigin(t *testing.T) {
	w := newWorld(t, nil, "http://a.test")
	for _, address := range []string{
		"http://b.test", "https://a.test", "http://a.test:81", "http://a.test.b.test", "http://x.a.test", "http://a.test@b.test",
		`http://a.test\@b.test`, "http://b.test#@a.test", "http://b.test?a.test", "//a.test", "http:a.test", "http://" + publicAddress,
	} {
		w.refuses(get(address), "")
		w.got()
		if strings.HasPrefix(address, "http") {
			redirected := "/?to=" + url.QueryEscape(address)
			if response, err := w.Do(t.Context(), get("http://a.test"+redirected)); err == nil && response.Exception == "" {
				t.Errorf("the redirect to %s was followed", address)
			}
			w.got("GET a.test" + redirected)
		}
	}
	disguised := get("HTTP://A.TEST.:80/x?q=a 日")
	disguised.Headers = []Pair{{"Host", Value{Text: "b.test"}}}
	w.ok(disguised)
	w.got("GET a.test/x?q=a%20%E6%97%A5")
}

func TestARedirectToAnAllowedOriginLeavesHeadersBehind(t *testing.T) {
	w := newWorld(t, nil, "http://a.test", "http://b.test")
	request := get("http://a.test/?to=http://b.test/")
	request.Headers = []Pair{{"X-Token", Value{Text: "plain"}}}
	w.ok(request)
	w.got("GET a.test/?to=http://b.test/ plain", "GET b.test/")
}

func TestANameMayNotLeadToAPrivateAddress(t *testing.T) {
	for _, proxy := range []*url.URL{nil, {Scheme: "http", Host: "proxy.test:8080"}} {
		for _, private := range []string{
			"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
			"::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "224.0.0.1",
		} {
			w := newWorld(t, nil, "http://a.test")
			w.Network.Proxy = http.ProxyURL(proxy)
			w.names["a.test"] = []string{publicAddress, private}
			w.refuses(get("http://a.test"), "local or private")
			if len(w.dialled) > 0 {
				t.Errorf("%s: dialled %v", private, w.dialled)
			}
		}
	}
}

func TestOnlyCheckedOrSpelledOutAddressesAreDialled(t *testing.T) {
	w := newWorld(t, func(reply http.ResponseWriter, _ *http.Request) { reply.Header().Set("Connection", "close") },
		"http://a.test", "http://localhost:81")
	w.ok(get("http://a.test"))
	w.names["a.test"] = []string{"127.0.0.1"}
	w.ok(get("http://a.test"))
	w.ok(get("http://localhost:81"))
	if want := []string{publicAddress + ":80", publicAddress + ":80", "127.0.0.1:81"}; !slices.Equal(w.dialled, want) {
		t.Errorf("dialled %v", w.dialled)
	}
}

func TestAProxyGetsNamesThatWeCannotLookUp(t *testing.T) {
	w := newWorld(t, nil, "http://c.test")
	w.Network.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test:8080"})
	w.ok(get("http://c.test/x"))
	w.got("GET c.test/x")
	if !slices.Equal(w.dialled, []string{"proxy.test:8080"}) {
		t.Errorf("dialled %v", w.dialled)
	}
}

func TestASecretGoesOnlyToItsOrigin(t *testing.T) {
	w := newWorld(t, nil, "http://a.test", "http://b.test")
	w.Secrets = map[string]Secret{"token": {token, "http://a.test"}, "loose": {Value: token}, "hook": {"http://a.test", "http://a.test"}}
	with := func(address, key string) Request {
		request := get(address)
		request.Headers = []Pair{{"X-Token", Value{Secret: key}}}
		return request
	}
	w.refuses(with("http://b.test", "token"), "goes only to http://a.test")
	w.refuses(with("http://a.test", "loose"), "no origin is chosen")
	w.refuses(with("http://a.test", "unset"), "not set")
	w.refuses(Request{Method: "GET", Address: []Value{{Text: "http://"}, {Secret: "token"}}}, "whole start")
	w.refuses(Request{Method: "GET", Address: []Value{{Text: "http://b.test/", Secret: "hook"}}}, "whole start")
	w.refuses(Request{Method: "GET", Address: []Value{{Secret: "hook"}, {Text: ".b.test"}}}, "path or a query")
	w.got()

	if response := w.ok(with("http://a.test/?to=/next", "token")); response.Code != http.StatusTemporaryRedirect {
		t.Errorf("got %+v", response)
	}
	w.got("GET a.test/?to=/next " + token)
	w.refuses(get("http://a.test/?to="+url.QueryEscape("http://b.test/"+token)), "holds a secret")
}

func TestLimits(t *testing.T) {
	w := newWorld(t, func(reply http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/large":
			_, _ = reply.Write(make([]byte, maxResponseBytes+1))
		case "/slow":
			<-request.Context().Done()
		case "/loop":
			http.Redirect(reply, request, "/loop", http.StatusFound)
		}
	}, "http://a.test")
	slow := get("http://a.test/slow")
	slow.TimeoutMS = 20
	for want, request := range map[string]Request{"4 MB": get("http://a.test/large"), "0.02 s": slow, "5 times": get("http://a.test/loop")} {
		if response := w.ok(request); !strings.Contains(response.Exception, want) || response.Code != 0 {
			t.Errorf("got %+v, want %q", response, want)
		}
	}
	post := Request{Method: "POST", Address: []Value{{Text: "http://a.test"}}, Body: strings.Repeat("x", maxRequestBytes+1)}
	w.refuses(post, "4 MB")
	w.refuses(Request{Method: "CONNECT", Address: post.Address}, "not supported")
	w.ReadOnly, post.Body = true, ""
	w.refuses(post, "readOnlyHint")
	for w.sent < maxRequests {
		w.ok(get("http://a.test"))
	}
	w.refuses(get("http://a.test"), "100 HTTP requests")
}

func TestABodyIsReadInItsDeclaredCharacterSet(t *testing.T) {
	w := newWorld(t, func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Content-Type", "text/plain; charset=Shift_JIS")
		_, _ = reply.Write([]byte("\x93\xfa\x96\x7b"))
	}, "http://a.test")
	if got := w.ok(get("http://a.test")).Body; got != "日本" {
		t.Errorf("got %q", got)
	}
}

func TestASpacesHost(t *testing.T) {
	for _, test := range []struct {
		origin Origin
		space  string
		want   bool
	}{
		{"http://x.backlog.com:8080", "https://X.backlog.com", true},
		{"https://y.backlog.com", "https://x.backlog.com", false},
		{"http://localhost:81", "http://127.0.0.1:81/backlog", true},
		{"http://127.0.0.1:82", "http://127.0.0.1:81", false},
	} {
		if test.origin.IsHostOf(test.space) != test.want {
			t.Errorf("%+v", test)
		}
	}
}
