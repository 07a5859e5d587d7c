package demo

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// RateLimits are the requests that each user may make in one window. A zero
// field takes the paid plan's value. Windows follow the real clock and not
// Options.Now, because clients sleep until the reset.
type RateLimits struct {
	Read, Update, Search, Icon int
	Window                     time.Duration
}

// PaidPlan returns the limits of Backlog's paid plans, for a window that Backlog sets at a minute.
// A window ends on a whole second, so one second is the shortest.
func PaidPlan(window time.Duration) RateLimits {
	return RateLimits{Read: 600, Update: 150, Search: 150, Icon: 60, Window: window}
}

// FreePlan returns the limits of Backlog's free plan, as PaidPlan does.
func FreePlan(window time.Duration) RateLimits {
	return RateLimits{Read: 60, Update: 15, Search: 15, Icon: 6, Window: window}
}

// NoRateLimits returns limits that no run reaches.
func NoRateLimits() RateLimits {
	const plenty = 1_000_000_000
	return RateLimits{Read: plenty, Update: plenty, Search: plenty, Icon: plenty}
}

// SetRateLimits replaces the limits and refills every bucket.
func (s *Server) SetRateLimits(limits RateLimits) {
	l := &s.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	paid := PaidPlan(time.Minute)
	l.window = cmp.Or(limits.Window, paid.Window)
	l.limits = map[string]int{
		"read":   cmp.Or(limits.Read, paid.Read),
		"update": cmp.Or(limits.Update, paid.Update),
		"search": cmp.Or(limits.Search, paid.Search),
		"icon":   cmp.Or(limits.Icon, paid.Icon),
	}
	l.quotas = map[quotaKey]quota{}
}

type quotaKey struct {
	userID int64
	bucket string
}

type quota struct {
	Limit     int   `json:"limit"`
	Remaining int   `json:"remaining"`
	Reset     int64 `json:"reset"`
}

type limiter struct {
	mu     sync.Mutex
	window time.Duration
	limits map[string]int
	quotas map[quotaKey]quota
}

func bucketOf(method, path string) string {
	switch {
	case method != http.MethodGet:
		return "update"
	case path == "/issues", path == "/issues/count", path == "/wikis", path == "/wikis/count":
		return "search"
	case (strings.HasSuffix(path, "/image") || strings.HasSuffix(path, "/icon")) && strings.Count(path, "/") <= 3:
		return "icon"
	}
	return "read"
}

func (l *limiter) current(key quotaKey) quota {
	if q := l.quotas[key]; time.Now().Unix() < q.Reset {
		return q
	}
	limit := l.limits[key.bucket]
	return quota{Limit: limit, Remaining: limit, Reset: resetAfter(l.window)}
}

func (l *limiter) spend(header http.Header, userID int64, bucket string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := quotaKey{userID, bucket}
	q := l.current(key)
	allowed := q.Remaining > 0
	if allowed {
		q.Remaining--
	}
	l.quotas[key] = q
	q.report(header)
	return allowed
}

func (q quota) report(header http.Header) {
	header.Set("X-RateLimit-Limit", strconv.Itoa(q.Limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(q.Remaining))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(q.Reset, 10))
}

// resetAfter rounds up, so that a window is never shorter than asked.
func resetAfter(wait time.Duration) int64 {
	return time.Now().Add(wait + time.Second - 1).Unix()
}

func tooManyRequests() reply {
	return refusal(http.StatusTooManyRequests, codeTooManyRequests, "Too many requests.").reply()
}

func (c *call) getRateLimit() any {
	c.limiter.mu.Lock()
	defer c.limiter.mu.Unlock()
	quotas := map[string]quota{}
	for bucket := range c.limiter.limits {
		quotas[bucket] = c.limiter.current(quotaKey{c.caller.ID, bucket})
	}
	return object{"rateLimit": quotas}
}
