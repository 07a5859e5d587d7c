package backlog_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
)

func demoKey(context.Context) (string, error) { return demo.APIKey, nil }

func start(t *testing.T, options demo.Options) (*demotest.Stand, *backlog.Client) {
	t.Helper()
	stand := demotest.Start(t, options)
	return stand, backlog.NewClient(stand.URL, demoKey, stand.Client().Transport)
}

func anywhere(backlog.Project) error { return nil }

func comment(ctx context.Context, sender *backlog.Sender, issue, text string) error {
	_, err := backlog.Send[backlog.Comment](ctx, sender, backlog.Write{
		Method: http.MethodPost, Path: backlog.Path("/issues/%s/comments", issue), Form: url.Values{"content": {text}},
	})
	return err
}

func TestFailuresAreToldApartAndNeverHoldTheKey(t *testing.T) {
	twoErrors := `{"errors":[{"message":"first ` + demo.APIKey + `","code":7,"moreInfo":"more"},{"message":"second","code":7}]}`
	for name, c := range map[string]struct {
		fault    demo.Fault
		kind     backlog.Kind
		says     string
		requests int
	}{
		"bad key":         {demo.Fault{Status: 401}, backlog.BadKey, "a new one", 1},
		"forbidden":       {demo.Fault{Status: 403}, backlog.Forbidden, "role", 1},
		"lapsed plan":     {demo.Fault{Status: 401, Body: `{"errors":[{"message":"Licence expired","code":3}]}`}, backlog.Forbidden, "Licence expired", 1},
		"blocked address": {demo.Fault{Status: 401, Body: `{"errors":[{"message":"Access denied","code":4}]}`}, backlog.Forbidden, "Access denied", 1},
		"not found":       {demo.Fault{Status: 404}, backlog.NotFound, "APP-3", 1},
		"several errors":  {demo.Fault{Status: 400, Body: twoErrors}, backlog.Rejected, "first [key] (more); second", 1},
		"echoing page":    {demo.Fault{Kind: demo.EchoHTML}, backlog.ServerFault, "HTTP 500", 3},
		"sign-in page":    {demo.Fault{Kind: demo.EchoHTML, Status: 200}, backlog.BadReply, "sign-in", 1},
		"redirect":        {demo.Fault{Kind: demo.Redirect, Location: "/api/v2/space"}, backlog.BadReply, "redirect", 1},
		"endless":         {demo.Fault{Kind: demo.Endless}, backlog.BadReply, "limit", 1},
		"nested":          {demo.Fault{Kind: demo.Nested}, backlog.BadReply, "JSON", 1},
		"cut short":       {demo.Fault{Kind: demo.Truncated}, backlog.Network, "Cannot reach", 3},
		"long 429":        {demo.Fault{Kind: demo.RateLimited, Wait: 10 * time.Minute}, backlog.RateLimited, "Retry in", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stand, client := start(t, demo.Options{})
			stand.Inject(c.fault)
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
			defer cancel()
			_, err := client.Session(backlog.Guard{ShowsAll: true}).Issue(ctx, "APP-3")
			if backlog.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), demo.APIKey) {
				t.Errorf("got %q: %v", backlog.KindOf(err), err)
			}
			if got := stand.Stats().Requests; got != c.requests {
				t.Errorf("%d requests, want %d", got, c.requests)
			}
		})
	}
}

func TestStallIsATimeout(t *testing.T) {
	stand, client := start(t, demo.Options{})
	stand.Inject(demo.Fault{Kind: demo.Stall})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := client.Session(backlog.Guard{ShowsAll: true}).Issue(ctx, "APP-3"); backlog.KindOf(err) != backlog.Timeout {
		t.Errorf("got %v", err)
	}
}

func TestReadSurvivesAPassingFault(t *testing.T) {
	for _, kind := range []demo.FaultKind{demo.Reply, demo.DropBefore, demo.Truncated, demo.RateLimited} {
		stand, client := start(t, demo.Options{})
		stand.Inject(demo.Fault{Kind: kind, Times: 1})
		if issue, err := client.Session(backlog.Guard{ShowsAll: true}).Issue(t.Context(), "APP-3"); issue.Key != "APP-3" {
			t.Errorf("fault %d: %v", kind, err)
		}
	}
}

func TestWriteOfUnknownOutcomeIsSentOnce(t *testing.T) {
	for _, kind := range []demo.FaultKind{demo.DropAfter, demo.ReplyAfter, demo.Truncated} {
		stand, client := start(t, demo.Options{})
		session := client.Session(backlog.Guard{ShowsAll: true})
		stand.Inject(demo.Fault{Method: http.MethodPost, Kind: kind})
		if err := comment(t.Context(), client.Sender(session, anywhere), "APP-3", "once"); err == nil || !strings.Contains(err.Error(), "may have happened") {
			t.Errorf("fault %d: %v", kind, err)
		}
		if count, err := session.CountIssueComments(t.Context(), "APP-3"); count != demo.ReviewComments+1 {
			t.Errorf("fault %d: %d comments, %v", kind, count, err)
		}
	}
}

func TestRefusedEmojiIsNamed(t *testing.T) {
	_, client := start(t, demo.Options{})
	err := comment(t.Context(), client.Sender(client.Session(backlog.Guard{ShowsAll: true}), anywhere), "APP-3", "done 🎉")
	if err == nil || !strings.Contains(err.Error(), "🎉 (U+1F389)") {
		t.Errorf("got %v", err)
	}
}

func TestHowManyRequestsGoAtOnce(t *testing.T) {
	burst := func(stand *demotest.Stand, count int, request func() error) int {
		stand.ResetRequests()
		var group sync.WaitGroup
		for range count {
			group.Go(func() {
				if err := request(); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		return stand.Stats().MaxParallel
	}
	stand, client := start(t, demo.Options{Delay: 20 * time.Millisecond, RateLimits: demo.RateLimits{Read: 40}})
	session := client.Session(backlog.Guard{ShowsAll: true})
	read := func() error { _, err := session.Issue(t.Context(), "APP-3"); return err }
	if got := burst(stand, 4, func() error { return comment(t.Context(), client.Sender(session, anywhere), "APP-3", "hello") }); got != 1 {
		t.Errorf("%d writes at once", got)
	}
	if got := burst(stand, 22, read); got < 2 || got > 4 {
		t.Errorf("%d reads at once with a full bucket", got)
	}
	if got := burst(stand, 3, read); got != 1 {
		t.Errorf("%d reads at once with under half of the bucket", got)
	}
}

func TestOnPremisePrefixThroughAProxy(t *testing.T) {
	space := demo.New(demo.Options{Prefix: "/backlog"})
	var proxied atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Host == "pm.example" && r.URL.RawQuery == "" {
			proxied.Add(1)
		}
		space.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	transport, err := backlog.NewTransport(strings.TrimPrefix(proxy.URL, "http://"), nil)
	if err != nil {
		t.Fatal(err)
	}
	client := backlog.NewClient("http://pm.example/backlog", demoKey, transport)
	defer client.Close()
	if user, err := client.Session(backlog.Guard{ShowsAll: true}).CheckKey(t.Context()); user.Name != demo.MyName || proxied.Load() != 1 {
		t.Errorf("%+v, %v, %d through the proxy", user, err, proxied.Load())
	}
}

func TestLookupIsCachedAndAMissRefreshesOnce(t *testing.T) {
	stand, client := start(t, demo.Options{})
	find := func(name string) error {
		_, err := client.Session(backlog.Guard{ShowsAll: true}).Categories("APP").Find(t.Context(), name)
		return err
	}
	if err := find("Docs team"); !errors.Is(err, backlog.ErrUnknownName) {
		t.Fatalf("got %v", err)
	}
	stand.Do(demo.AdminAPIKey, http.MethodPost, "/projects/APP/categories", url.Values{"name": {"Docs team"}})
	if err := errors.Join(find("docs team"), find("DOCSTEAM")); err != nil || stand.Stats().Requests != 2 {
		t.Errorf("%d requests, %v", stand.Stats().Requests, err)
	}
}
