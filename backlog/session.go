package backlog

import (
	"sync"
	"time"
)

// Guard is the user's access settings, as the requests of one call meet them.
type Guard struct {
	// ShowsAll means that no project is hidden, which spares the look-ups that Shows needs.
	ShowsAll bool
	// Shows reports whether a project may be seen. Nil, without ShowsAll, shows none.
	Shows func(Project) bool
	// SkipsUnreadable leaves out a field of an unexpected type, which otherwise fails its reply.
	// It is for calls that only read: a write must not build on a value that is missing.
	SkipsUnreadable bool
	// MaySend is asked just before each request leaves, after any wait. Nil allows all.
	MaySend func() error
}

// Usage is what a call has cost so far.
type Usage struct {
	Requests, Writes int
	// Rate is the scarcest limit met. Its Limit is 0 if Backlog named none.
	Rate Rate
}

// Session makes the requests of one call under one Guard. It is safe for concurrent use.
type Session struct {
	client *Client
	guard  Guard
	// mayWrite is nil in every session but a Sender's.
	mayWrite func(Project) error
	started  time.Time
	*ledger
}

type ledger struct {
	mu    sync.Mutex
	usage Usage
	// unreadable are the fields that replies lost.
	unreadable []string
	// owners maps the path of each item seen in this call to its project.
	owners map[string]int64
}

// Session starts a call.
func (c *Client) Session(guard Guard) *Session {
	if guard.ShowsAll {
		guard.Shows = nil
	} else if guard.Shows == nil {
		guard.Shows = func(Project) bool { return false }
	}
	return &Session{client: c, guard: guard, started: time.Now(), ledger: &ledger{owners: map[string]int64{}}}
}

// URL returns the address of the session's space.
func (s *Session) URL() string { return s.client.url }

// HidesProjects reports whether the access settings hide anything. Counts
// that Backlog makes across projects would then include what is hidden.
func (s *Session) HidesProjects() bool { return s.guard.Shows != nil }

// Usage returns what the call has cost so far.
func (l *ledger) Usage() Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.usage
}

func (l *ledger) noteRequest(writes bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.usage.Requests++
	if writes {
		l.usage.Writes++
	}
}

func (l *ledger) noteRate(rate Rate) {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.usage.Rate
	if rate.Limit > 0 && rate.Remaining*held.Limit <= held.Remaining*rate.Limit {
		l.usage.Rate = rate
	}
}

func (l *ledger) noteOwner(path string, projectID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owners[path] = projectID
}

func (l *ledger) knownOwner(path string) (int64, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	projectID, ok := l.owners[path]
	return projectID, ok
}
