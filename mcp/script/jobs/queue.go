// Package jobs keeps the async functions that wait for their time, one file
// each, so that they outlive their process and run at most once.
package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings/statefile"
)

// The limits of a chain of async functions.
const (
	MaxHops  = 10
	MaxDelay = 7 * 24 * time.Hour

	maxPending = 1000
)

const (
	jobSuffix   = ".json"
	ownerSuffix = ".owner"
)

// Job is one call of an async function.
type Job struct {
	Package  string          `json:"package"`
	Module   string          `json:"module"`
	Tool     string          `json:"tool"`
	Function string          `json:"function"`
	Stored   json.RawMessage `json:"stored"`
	Hops     int             `json:"hops"`
	// Request, if set, is sent first. Function, which may then be empty, gets the response.
	Request *web.Request `json:"request,omitempty"`

	// Who scheduled it, and with what access.
	Client string       `json:"client"`
	UserID int64        `json:"user_id"`
	Space  space.Served `json:"space"`
	Writes bool         `json:"writes"`
}

// Ticket is a waiting job's file name, which tells enough to leave most files unread.
type Ticket struct {
	Due        time.Time
	key, owner string
}

func (t Ticket) fileName() string {
	return fmt.Sprintf("%015d-%s-%s%s", t.Due.UnixMilli(), t.key, t.owner, jobSuffix)
}

func parseTicket(fileName string) (Ticket, bool) {
	name, isJob := strings.CutSuffix(fileName, jobSuffix)
	parts := strings.Split(name, "-")
	due, err := strconv.ParseInt(parts[0], 10, 64)
	if !isJob || err != nil || len(parts) != 3 {
		return Ticket{}, false
	}
	return Ticket{Due: time.UnixMilli(due), key: parts[1], owner: parts[2]}, true
}

// Queue is one process's view of the jobs in a folder. A job stays with the
// process that added it for as long as that holds the lock of its owner file.
type Queue struct {
	dir   string
	added chan struct{}

	mu    sync.Mutex
	owner string
	lock  *flock.Flock
}

// Open returns the queue in dir. It touches no file.
func Open(dir string) *Queue { return &Queue{dir: dir, added: make(chan struct{}, 1)} }

// Added signals that this process has added a job or, while Watch runs, that any has.
func (q *Queue) Added() <-chan struct{} { return q.added }

func (q *Queue) signal() {
	select {
	case q.added <- struct{}{}:
	default:
	}
}

// Watch signals other processes' jobs until ctx ends, and once when it is ready.
func (q *Queue) Watch(ctx context.Context) error {
	return statefile.Watch(ctx, q.dir, func(name string) {
		if _, isJob := parseTicket(name); isJob || name == "" {
			q.signal()
		}
	})
}

// Add stores a job, in place of a waiting one of the same script, space, user and key.
func (q *Queue) Add(job Job, due time.Time, deduplicationKey string) error {
	if deduplicationKey == "" {
		deduplicationKey = rand.Text()
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %d %q %q %q", job.Space.URL, job.UserID, job.Package, job.Module, deduplicationKey))
	ticket := Ticket{Due: due, key: fmt.Sprintf("%x", digest[:16])}
	err := stored.Locked(q.dir, func() (err error) {
		if ticket.owner, err = q.own(); err != nil {
			return err
		}
		waiting := q.tickets()
		for _, other := range waiting {
			if other.key == ticket.key {
				// One rename, so that a crash leaves one job and not two.
				if err := stored.Write(q.path(other), job); err != nil {
					return err
				}
				return os.Rename(q.path(other), q.path(ticket))
			}
		}
		if len(waiting) >= maxPending {
			return fmt.Errorf("%d async functions are already waiting, which is the limit. "+
				"Give ctx.invokeAsync a deduplication key", maxPending)
		}
		return stored.Write(q.path(ticket), job)
	})
	q.signal()
	return err
}

func (q *Queue) own() (owner string, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lock != nil {
		return q.owner, nil
	}
	if err := os.MkdirAll(q.dir, 0o700); err != nil {
		return "", err
	}
	owner = rand.Text()
	lock := flock.New(filepath.Join(q.dir, owner+ownerSuffix))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	q.owner, q.lock = owner, lock
	return owner, nil
}

// Release leaves this process's jobs to any other.
func (q *Queue) Release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lock != nil {
		_ = q.lock.Unlock()
		_ = os.Remove(q.lock.Path())
		q.owner, q.lock = "", nil
	}
}

// IsEmpty reports whether no process has a job waiting.
func (q *Queue) IsEmpty() bool { return len(q.tickets()) == 0 }

// Waiting returns this process's jobs and those whose process has ended, earliest first.
func (q *Queue) Waiting() (waiting []Ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ours := map[string]bool{q.owner: true}
	for _, ticket := range q.tickets() {
		if _, known := ours[ticket.owner]; !known {
			ours[ticket.owner] = q.hasEnded(ticket.owner)
		}
		if ours[ticket.owner] {
			waiting = append(waiting, ticket)
		}
	}
	return waiting
}

func (q *Queue) hasEnded(owner string) bool {
	lock := flock.New(filepath.Join(q.dir, owner+ownerSuffix), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if free {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
	return free || os.IsNotExist(err)
}

// Read returns a job without taking it. One that has gone is the zero Job.
func (q *Queue) Read(ticket Ticket) (Job, error) { return stored.Read[Job](q.path(ticket)) }

// Take removes a job, and reports whether this caller was the one who did.
func (q *Queue) Take(ticket Ticket) bool {
	return stored.Locked(q.dir, func() error { return os.Remove(q.path(ticket)) }) == nil
}

func (q *Queue) tickets() (tickets []Ticket) {
	entries, _ := os.ReadDir(q.dir)
	for _, entry := range entries {
		if ticket, ok := parseTicket(entry.Name()); ok {
			tickets = append(tickets, ticket)
		}
	}
	return tickets
}

func (q *Queue) path(ticket Ticket) string { return filepath.Join(q.dir, ticket.fileName()) }
