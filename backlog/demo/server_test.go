package demo_test

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"backlog-mcp/backlog/demo"
)

func TestRateLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := start(t, demo.Options{RateLimits: demo.RateLimits{Search: 2}})
		c.get("/issues").ok()
		c.get("/wikis/count?projectIdOrKey=APP").ok()
		limited := c.get("/issues/count")
		limited.refused(429, 13, "")
		if h := limited.header; h.Get("Retry-After") != "" || h.Get("X-RateLimit-Remaining") != "0" || h.Get("X-RateLimit-Limit") != "2" {
			t.Errorf("headers: %v", h)
		}
		c.get("/rateLimit").want("rateLimit.read.remaining", 599).want("rateLimit.search.remaining", 0).want("rateLimit.update.limit", 150)
		c.as(demo.ColleagueAPIKey).get("/issues").ok()
		reset, _ := strconv.ParseInt(limited.header.Get("X-RateLimit-Reset"), 10, 64)
		time.Sleep(time.Until(time.Unix(reset, 0)))
		c.get("/issues").ok()
	})
}

func TestFaultsOnAWrite(t *testing.T) {
	for kind, want := range map[demo.FaultKind]struct {
		status, written int
		broken          bool
	}{
		demo.Reply: {status: 500}, demo.EchoHTML: {status: 500}, demo.RateLimited: {status: 429}, demo.Redirect: {status: 302},
		demo.Endless: {status: 200}, demo.Nested: {status: 200}, demo.Hook: {status: 201, written: 1}, demo.ReplyAfter: {status: 500, written: 1},
		demo.DropBefore: {broken: true}, demo.DropAfter: {written: 1, broken: true}, demo.Truncated: {status: 201, written: 1, broken: true},
	} {
		c := start(t, demo.Options{})
		c.Inject(demo.Fault{Method: "POST", Path: "/issues/*/comments", Kind: kind})
		got, err := c.try("POST", "/issues/APP-7/comments", formType, strings.NewReader("content=Hello"))
		if got.status != want.status || (err != nil) != want.broken {
			t.Errorf("kind %d: status %d, error %v", kind, got.status, err)
		}
		if echoed := bytes.Contains(got.body, []byte(demo.APIKey)); echoed != (kind == demo.EchoHTML) {
			t.Errorf("kind %d: key echoed: %v", kind, echoed)
		}
		c.get("/issues/APP-7/comments/count").want("count", want.written)
	}
}

func TestFaultSchedule(t *testing.T) {
	c := start(t, demo.Options{})
	c.Inject(demo.Fault{Path: "/space", Skip: 1, Every: 2, Times: 2, Status: 503})
	var statuses []string
	for range 7 {
		statuses = append(statuses, strconv.Itoa(c.get("/space").status))
	}
	if got := strings.Join(statuses, " "); got != "200 200 503 200 503 200 200" {
		t.Error(got)
	}
	c.Inject(demo.Fault{Kind: demo.Hook, Before: func() { c.Do(demo.ColleagueAPIKey, "PATCH", "/issues/APP-7", url.Values{"summary": {"Theirs"}}) }})
	c.get("/issues/APP-7").want("summary", "Theirs")
	c.Inject(demo.Fault{})
	c.ClearFaults()
	c.get("/space").ok()
}

func TestDelayAndStallAddUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := start(t, demo.Options{Delay: time.Second}), time.Now()
		c.Inject(demo.Fault{Kind: demo.Stall, Wait: time.Minute})
		c.get("/space").ok()
		if waited := time.Since(began); waited != 61*time.Second {
			t.Errorf("waited %v of simulated time", waited)
		}
	})
}

func TestRecordIsBounded(t *testing.T) {
	c := start(t, demo.Options{})
	for n := range 100 {
		c.send("POST", "/nowhere?n="+strconv.Itoa(n), "text="+strings.Repeat("x", 100_000))
	}
	requests := c.Requests()
	if last := requests[len(requests)-1]; len(requests) > 50 || last.Path != "/nowhere" || last.Query.Get("n") != "99" || c.Stats().Requests != 100 {
		t.Errorf("%d requests kept of %d, the last %s %v", len(requests), c.Stats().Requests, last.Path, last.Query)
	}
	if c.ResetRequests(); len(c.Requests()) > 0 {
		t.Error("requests survive a reset")
	}
}

func TestConcurrentUse(t *testing.T) {
	c := start(t, demo.Options{})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 10 {
				c.send("POST", "/issues/APP-7/comments", "content=<@project>").ok()
				c.get("/issues?keyword=cart").ok()
				c.get("/notifications").ok()
			}
		})
	}
	group.Wait()
	c.get("/issues/APP-7/comments/count").want("count", 80)
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		demo.New(demo.Options{})
	}
}

func BenchmarkPageOf6000(b *testing.B) {
	server := demo.New(demo.Options{Bulk: 6000})
	for b.Loop() {
		server.Do(demo.APIKey, "GET", "/issues", url.Values{"count": {"100"}, "offset": {"3000"}})
	}
}
