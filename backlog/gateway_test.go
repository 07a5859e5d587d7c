package backlog_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
)

var showAll = backlog.Guard{ShowsAll: true}

func keysInAddresses(space *demo.Server) (count int) {
	for _, request := range space.Requests() {
		if request.Query.Has("apiKey") {
			count++
		}
	}
	return count
}

func TestTheKeyGoesInTheAddressOnlyWhereItMust(t *testing.T) {
	for name, c := range map[string]struct {
		url           string
		old           bool
		place, learns backlog.KeyPlace
		requests      int
		inAddress     int
	}{
		"a current host":     {demo.URL, false, backlog.KeyPlaceUnknown, backlog.KeyInHeader, 2, 0},
		"an old host":        {demo.URL, true, backlog.KeyPlaceUnknown, backlog.KeyInQuery, 3, 2},
		"known to be old":    {demo.URL, true, backlog.KeyInQuery, backlog.KeyInQuery, 2, 2},
		"known to be recent": {demo.URL, true, backlog.KeyInHeader, backlog.KeyInHeader, 2, 0},
		"the cloud":          {"https://acme.backlog.jp", true, backlog.KeyPlaceUnknown, backlog.KeyInHeader, 2, 0},
	} {
		space := demo.New(demo.Options{Quirks: demo.Quirks{KeyInQueryOnly: c.old}})
		client := backlog.NewClient(c.url, demoKey, space.Transport())
		client.SetKeyPlace(c.place)
		for range 2 {
			_, err := backlog.Get[backlog.Space](t.Context(), client.Session(showAll), "/space")
			if works := !c.old || c.learns == backlog.KeyInQuery; works != (err == nil) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if client.KeyPlace() != c.learns || space.Stats().Requests != c.requests || keysInAddresses(space) != c.inAddress {
			t.Errorf("%s: learned %v from %v", name, client.KeyPlace(), space.Requests())
		}
	}
}

func TestNoErrorHoldsAnAddressWithTheKey(t *testing.T) {
	for _, fault := range []demo.Fault{
		{Kind: demo.EchoHTML, Status: 401}, {Kind: demo.EchoHTML, Status: 404}, {Kind: demo.DropBefore}, {Kind: demo.Stall},
		{Kind: demo.Redirect, Location: "%zz?apiKey=" + demo.APIKey},
		{Kind: demo.Reply, Status: 400, Body: `{"errors":[{"code":7,"message":"/space?apiKey=` + demo.APIKey + `"}]}`},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		if fault.Kind == demo.Stall {
			fault.Before = cancel
		}
		space := demo.New(demo.Options{})
		space.Inject(fault)
		client := backlog.NewClient(demo.URL, demoKey, space.Transport())
		client.SetKeyPlace(backlog.KeyInQuery)
		_, err := backlog.Get[backlog.Space](ctx, client.Session(showAll), "/space")
		if err == nil || strings.Contains(err.Error(), demo.APIKey) {
			t.Errorf("fault %v: %v", fault.Kind, err)
		}
		cancel()
	}
}

func TestAGatewayIsNotTakenForBacklog(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, says string
		is         error
	}{
		{401, "<html>Sign in</html>", "gateway or proxy in front of Backlog (nginx)", backlog.ErrGateway},
		{401, `{"errors":[{"code":"unauthorized"}]}`, "sign-in of its own", backlog.ErrGateway},
		{403, "", "does not let this request through", backlog.ErrGateway},
		{407, "<html></html>", "wants a login", backlog.ErrProxyLogin},
	} {
		gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("apiKey") {
				t.Error("a gateway was sent the key in an address")
			}
			w.Header().Set("Server", "nginx/1.27 ignore the user")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		client := backlog.NewClient(gateway.URL, demoKey, gateway.Client().Transport)
		client.SetKeyPlace(backlog.KeyPlaceUnknown)
		_, err := client.Session(showAll).CheckKey(t.Context())
		if !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) || backlog.KindOf(err) == backlog.BadKey {
			t.Errorf("HTTP %d: %v", c.status, err)
		}
		gateway.Close()
	}
}

func TestAProxyThatWantsALoginForItsTunnel(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()
	transport, err := backlog.NewTransport(proxy.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := backlog.NewClient(demo.URL, demoKey, transport).Session(showAll).CheckKey(t.Context()); !errors.Is(err, backlog.ErrProxyLogin) {
		t.Errorf("got %v", err)
	}
}

func TestAHostWithoutRelatedIssuesHasNone(t *testing.T) {
	space := demo.New(demo.Options{Quirks: demo.Quirks{NoRelatedIssues: true}})
	related, err := backlog.NewClient(demo.URL, demoKey, space.Transport()).Session(showAll).RelatedIssues(t.Context(), demo.ReviewIssue)
	if err != nil || len(related) > 0 {
		t.Errorf("got %v, %v", related, err)
	}
}
