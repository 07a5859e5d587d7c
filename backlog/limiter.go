package backlog

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	parallelReads = 4
	longestPace   = time.Second
	// workAfterWait is the least time that a call must have left after waiting for the limit.
	workAfterWait = 2 * time.Second
)

// Rate is what is left of one of Backlog's per-minute limits.
type Rate struct {
	Bucket           string
	Limit, Remaining int
	Reset            time.Time
}

// limiter keeps a client inside the limits that the reply headers tell of.
type limiter struct {
	reads, writes        chan struct{}
	read, search, update *bucket
}

type bucket struct {
	// turn is held by the one request that may go once half the limit is used.
	turn     chan struct{}
	mu       sync.Mutex
	rate     Rate
	lastSent time.Time
}

func newLimiter() *limiter {
	named := func(name string) *bucket { return &bucket{turn: make(chan struct{}, 1), rate: Rate{Bucket: name}} }
	return &limiter{
		reads: make(chan struct{}, parallelReads), writes: make(chan struct{}, 1),
		read: named("read"), search: named("search"), update: named("update"),
	}
}

func (l *limiter) route(req *request) (*bucket, chan struct{}) {
	switch {
	case req.method != http.MethodGet:
		return l.update, l.writes
	case req.path == "/issues" || req.path == "/issues/count" || req.path == "/wikis" || req.path == "/wikis/count":
		return l.search, l.reads
	}
	return l.read, l.reads
}

// admit waits until a request may leave. The caller must call done afterwards.
func (b *bucket) admit(ctx context.Context, slots chan struct{}) (done func(), err error) {
	if err := enter(ctx, slots); err != nil {
		return nil, err
	}
	if _, scarce := b.nextSend(); !scarce {
		b.noteSent()
		return func() { <-slots }, nil
	}
	// A slot that is held through the wait would hold up the other buckets.
	<-slots
	if err := enter(ctx, b.turn); err != nil {
		return nil, err
	}
	sendAt, _ := b.nextSend()
	if deadline, ok := ctx.Deadline(); ok && time.Until(sendAt) > 0 && sendAt.Add(workAfterWait).After(deadline) {
		err = rateLimited(b.current().Reset)
	} else if err = sleep(ctx, time.Until(sendAt)); err == nil {
		err = enter(ctx, slots)
	}
	if err != nil {
		<-b.turn
		return nil, err
	}
	b.noteSent()
	return func() {
		<-slots
		<-b.turn
	}, nil
}

// nextSend spreads what is left of a scarce bucket over the time until its reset.
func (b *bucket) nextSend() (at time.Time, scarce bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	untilReset := time.Until(b.rate.Reset)
	switch {
	case untilReset <= 0 || b.rate.Remaining*2 > b.rate.Limit:
		return time.Time{}, false
	case b.rate.Remaining <= 0:
		return b.rate.Reset, true
	}
	return b.lastSent.Add(min(untilReset/time.Duration(b.rate.Remaining), longestPace)), true
}

func (b *bucket) noteSent() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastSent = time.Now()
}

func (b *bucket) current() Rate {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.rate
}

// learn takes in a reply's rate-limit headers.
func (b *bucket) learn(reply *http.Response) {
	limit, limitErr := strconv.Atoi(reply.Header.Get("X-RateLimit-Limit"))
	remaining, remainingErr := strconv.Atoi(reply.Header.Get("X-RateLimit-Remaining"))
	resetSeconds, resetErr := strconv.ParseInt(reply.Header.Get("X-RateLimit-Reset"), 10, 64)
	now := time.Now()
	reset := time.Unix(resetSeconds, 0)
	// The reset is on Backlog's clock, and this machine's may be wrong.
	if serverNow, err := http.ParseTime(reply.Header.Get("Date")); err == nil && now.Sub(serverNow).Abs() > 2*time.Second {
		reset = now.Add(reset.Sub(serverNow))
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if limitErr == nil && remainingErr == nil && resetErr == nil {
		b.rate.Limit, b.rate.Remaining, b.rate.Reset = limit, remaining, reset
	}
	if reply.StatusCode == http.StatusTooManyRequests {
		wait := time.Minute
		if resetErr == nil {
			wait = max(reset.Sub(now), time.Second)
		}
		b.rate.Remaining, b.rate.Reset = 0, now.Add(wait)
	}
}

func enter(ctx context.Context, slots chan struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return contextError(ctx.Err())
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return contextError(ctx.Err())
	}
}
