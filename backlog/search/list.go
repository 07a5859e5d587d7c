package search

import (
	"context"
	"errors"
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
	// Shifted is set when the matches changed so much that Next had to be estimated.
	Shifted bool
	// Counted is set when Total comes from reading the issues and not from Backlog's count.
	Counted bool
}

// List hands take up to limit matches from a position on, until it refuses one.
// A Total that an earlier part Counted can be passed as known, which spares
// reading everything again; otherwise known is 0.
func (q *Query) List(ctx context.Context, from Position, limit, known int, take func(backlog.Issue) bool) (Outcome, error) {
	size := limit
	if q.inexact || q.filtersCustomField {
		size = backlog.MaxPageSize
	}
	w, err := q.start(ctx, from, size)
	if err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, ScanTime)
	defer cancel()

	out := Outcome{Candidates: w.count, Shifted: w.lost, Counted: q.inexact || known > 0}
	var matched, taken int
	full := limit == 0
	// Only a walk from the start can count.
	counting := func() bool { return out.Counted && from == Position{} }
	for !w.ended() && out.Stopped == nil && (!full || counting() || len(w.pending) > 0) {
		// A result has room for about two pages.
		pages := min(2, pagesFor(limit-taken))
		if counting() {
			pages = parallelPages
		}
		out.Stopped = w.visit(ctx, pages, func(issue backlog.Issue) {
			if !q.passes(issue) {
				// Backlog has not applied some filter, so its count is not ours.
				out.Counted = true
				return
			}
			if matched++; !full && take(issue) {
				taken++
				full = taken == limit
			} else if full = true; !out.More {
				out.More, out.Next = true, w.at
			}
		})
	}
	if out.Stopped != nil && !IsPassing(out.Stopped) {
		return out, out.Stopped
	}
	if !out.More && !w.ended() {
		out.More, out.Next = true, w.at
	}
	out.Read = len(w.seen)
	switch {
	case !out.Counted:
		out.Total = max(w.count, matched)
	case known > 0:
		out.Total = known
	default:
		out.Total, out.AtLeast = matched, !counting() || !w.ended()
	}
	return out, nil
}

// Tally hands every match to add, in the order of creation, which shifts least.
func (q *Query) Tally(ctx context.Context, add func(backlog.Issue)) (Outcome, error) {
	q.order = order{}
	q.sortBy("created", false)
	w, err := q.start(ctx, Position{}, parallelPages*backlog.MaxPageSize)
	if err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, ScanTime)
	defer cancel()
	out := Outcome{Candidates: w.count}
	for !w.ended() && out.Stopped == nil {
		out.Stopped = w.visit(ctx, parallelPages, func(issue backlog.Issue) {
			if q.passes(issue) {
				out.Total++
				add(issue)
			}
		})
	}
	if out.Stopped != nil && !IsPassing(out.Stopped) {
		return out, out.Stopped
	}
	out.Read = len(w.seen)
	switch {
	case out.Stopped == nil:
		out.Shifted = out.Read < w.count
	case q.inexact || out.Total < out.Read:
		out.AtLeast = true
	default:
		out.Total = w.count
	}
	return out, nil
}

// IsPassing reports whether what was read before err is still worth an answer.
func IsPassing(err error) bool {
	kind := backlog.KindOf(err)
	return kind == backlog.RateLimited || kind == backlog.Timeout || errors.Is(err, context.DeadlineExceeded)
}
