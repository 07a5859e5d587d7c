package search

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"backlog-mcp/backlog"
)

// ScanTime is how long a search may go on reading. It leaves a call time to answer with what it has.
const ScanTime = 35 * time.Second

// Outcome says how far a listing or a tally got.
type Outcome struct {
	// Total counts the matches. With AtLeast, reading stopped before all were counted.
	Total   int
	AtLeast bool
	// More is whether there may be matches from Next on.
	More bool
	Next Position
	// Stopped is why reading ended early, after Read of Candidates issues.
	Stopped          error
	Read, Candidates int
	// Shifted is set when the matches changed so much that some may have been missed.
	Shifted bool
	// Overtaken is set when issues have moved ahead of the position that the listing started from.
	Overtaken bool
	// Counted is set when Total comes from reading the issues and not from Backlog's count.
	Counted bool
}

// listing is one call of List.
type listing struct {
	Outcome
	walk           *walk
	fromStart      bool
	limit          int
	take           func(backlog.Issue) bool
	matched, taken int
	full           bool
}

// List hands take up to limit matches from a position on, until it refuses one.
// A Total that an earlier part Counted can be passed as known, which spares
// reading everything again; otherwise known is 0.
func (q *Query) List(ctx context.Context, from Position, limit, known int, take func(backlog.Issue) bool) (Outcome, error) {
	size := limit
	if !q.isCountable() || q.filtersCustomField || limit > 0 && len(q.excluded) > 0 {
		size = backlog.MaxPageSize
	}
	w, err := q.start(ctx, from, size)
	if err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, ScanTime)
	defer cancel()

	l := listing{walk: w, fromStart: from == Position{}, limit: limit, take: take, full: limit == 0}
	l.Counted = !q.isCountable() || known > 0
	for l.goesOn() {
		// A result has room for about two pages.
		pages := min(2, pagesFor(limit-l.taken))
		if l.isCounting() {
			pages = parallelPages
		}
		l.Stopped = w.visit(ctx, pages, l.consider)
	}
	if l.Stopped != nil && !IsPassing(l.Stopped) {
		return Outcome{}, l.Stopped
	}
	if !l.More && !w.ended() && !l.foundAll() {
		l.More, l.Next = true, w.at
	}
	l.Read, l.Candidates = len(w.seen), w.matches
	l.Shifted, l.Overtaken = w.lost, w.overtaken
	switch {
	case !l.Counted:
		l.Total = max(w.matches, l.matched)
	case known > 0:
		l.Total = known
	default:
		l.Total, l.AtLeast = l.matched, !l.isCounting() || !w.ended()
	}
	return l.Outcome, nil
}

// isCounting reports whether every issue has to be read for the total, which only a listing from the start can do.
func (l *listing) isCounting() bool { return l.Counted && l.fromStart }

// foundAll spares reading on through issues that are all excluded or hidden.
func (l *listing) foundAll() bool {
	return l.fromStart && !l.Counted && l.walk.places > l.walk.matches && l.matched >= l.walk.matches
}

func (l *listing) goesOn() bool {
	if l.walk.ended() || l.Stopped != nil {
		return false
	}
	return len(l.walk.pending) > 0 || l.isCounting() || !l.full && !l.foundAll()
}

func (l *listing) consider(issue backlog.Issue) {
	if l.walk.query.excludes(issue) {
		return
	}
	if !l.walk.query.Matches(issue) {
		// Backlog has not applied some filter, so its count is not ours.
		l.Counted = true
		return
	}
	l.matched++
	if !l.full && l.take(issue) {
		l.taken++
		l.full = l.taken == l.limit
		return
	}
	l.full = true
	if !l.More {
		l.More, l.Next = true, l.walk.at
	}
}

// UpdatedSince returns up to 20 matches that changed at or after a moment. Any of them may have moved in the order.
func (q *Query) UpdatedSince(ctx context.Context, moment time.Time) ([]backlog.Issue, error) {
	latest, err := q.request(ctx, 0, 20, url.Values{"sort": {"updated"}, "order": {"desc"}})
	return slices.DeleteFunc(latest, func(issue backlog.Issue) bool { return issue.Updated.Before(moment) || !q.Matches(issue) }), err
}

// Tally hands every match to add, in the order of creation, which shifts least.
func (q *Query) Tally(ctx context.Context, add func(backlog.Issue)) (Outcome, error) {
	w, err := q.startTally(ctx, parallelPages*backlog.MaxPageSize)
	if err != nil {
		return Outcome{}, err
	}
	return w.tally(ctx, add)
}

func (q *Query) startTally(ctx context.Context, size int) (*walk, error) {
	q.order = order{}
	q.sortBy("created", false)
	return q.start(ctx, Position{}, size)
}

func (w *walk) tally(ctx context.Context, add func(backlog.Issue)) (Outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, ScanTime)
	defer cancel()
	out := Outcome{Candidates: w.matches}
	for !w.ended() && out.Stopped == nil {
		out.Stopped = w.visit(ctx, parallelPages, func(issue backlog.Issue) {
			if !w.query.excludes(issue) {
				out.Read++
			}
			if w.query.Matches(issue) {
				out.Total++
				add(issue)
			}
		})
	}
	switch {
	case out.Stopped == nil:
	case !IsPassing(out.Stopped):
		return out, out.Stopped
	case !w.query.isCountable() || out.Total < out.Read:
		out.AtLeast = true
	default:
		out.Total = w.matches
	}
	return out, nil
}

// IsPassing reports whether err is a rate limit or a timeout, after which a partial answer is still useful.
func IsPassing(err error) bool {
	kind := backlog.KindOf(err)
	return kind == backlog.RateLimited || kind == backlog.Timeout || errors.Is(err, context.DeadlineExceeded)
}
