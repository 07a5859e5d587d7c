package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"backlog-mcp/backlog"
)

// parallelPages is how many pages are asked for at once.
const parallelPages = 4

// Position is a place in the matches. The issue before it is remembered too,
// because offsets shift when issues start or stop matching. The zero Position is the start.
type Position struct {
	Offset, LastID, LastCreated int64
}

// walk goes once through what Backlog returns for a query.
type walk struct {
	query *Query
	// count is Backlog's own, before any check.
	count int
	// at is just after the last issue visited. pending follow it.
	at      Position
	pending []backlog.Issue
	// resumed is where an earlier walk stopped, until this one has passed it.
	resumed   Position
	exhausted bool
	// lost is set when the place of an earlier walk could not be found again.
	lost bool
	seen map[int64]bool
}

// start fetches the count and the first size issues from a position, together.
func (q *Query) start(ctx context.Context, from Position, size int) (*walk, error) {
	w := &walk{query: q, at: from, seen: map[int64]bool{}, exhausted: q.impossible}
	if q.impossible {
		return w, nil
	}
	err := w.open(ctx, size)
	if backlog.KindOf(err) == backlog.Rejected && !q.params.Has("projectId[]") {
		// Backlog documents the projects as optional, but has been seen to insist.
		if projects, _ := q.scope(ctx); len(projects) > 0 {
			q.setIDs("projectId[]", backlog.IDs(projects))
			return q.start(ctx, from, size)
		}
	}
	return w, err
}

func (w *walk) open(ctx context.Context, size int) error {
	if w.query.order.isEmpty != nil && size > 0 {
		if err := w.query.arrange(ctx); err != nil {
			return err
		}
	}
	var countErr, pageErr error
	var group sync.WaitGroup
	group.Go(func() { w.count, countErr = w.query.count(ctx) })
	if size > backlog.MaxPageSize && w.at == (Position{}) && w.query.session.HasSearchesToSpare() {
		// Pages that may prove empty travel with the count, which saves a round trip.
		if err := w.fetch(ctx, min(pagesFor(size), parallelPages-1)); len(w.pending) == 0 {
			pageErr = err
		}
	} else if size > 0 {
		pageErr = w.seek(ctx, size)
	}
	group.Wait()
	return cmp.Or(pageErr, countErr)
}

// seek fills pending with what follows the walk's position.
func (w *walk) seek(ctx context.Context, size int) error {
	from := w.at
	offset := max(int(from.Offset)-1, 0)
	if from.LastID != 0 {
		size++
	}
	for ; ; offset, size = max(offset-backlog.MaxPageSize+1, 0), backlog.MaxPageSize {
		size = min(size, backlog.MaxPageSize)
		page, err := w.query.page(ctx, offset, size)
		if err != nil {
			return err
		}
		next := 1 + slices.IndexFunc(page, func(issue backlog.Issue) bool { return issue.ID == from.LastID })
		w.at.Offset, w.pending, w.exhausted = int64(offset+next), page[next:], len(page) < size
		switch {
		case next > 0 || from.LastID == 0:
			return nil
		case w.query.params.Get("sort") != "created":
			// Going back one page repeats issues, where staying could skip some.
			if w.lost = offset == 0 || offset < int(from.Offset)-1; w.lost {
				return nil
			}
		case offset == 0 || len(page) > 0 && !w.query.follows(page[0], from):
			w.resumed = from
			return nil
		}
	}
}

// follows reports whether an issue comes after a position, in the order of creation.
func (q *Query) follows(issue backlog.Issue, position Position) bool {
	order := cmp.Or(cmp.Compare(issue.Created.Unix(), position.LastCreated), cmp.Compare(issue.ID, position.LastID))
	if q.params.Get("order") == "desc" {
		return order < 0
	}
	return order > 0
}

func (w *walk) ended() bool {
	return len(w.pending) == 0 && (w.exhausted || int(w.at.Offset) >= w.count)
}

// visit hands the pending issues to take, after fetching up to that many pages
// if none is pending. On an error, the pages before the failed one are still visited.
func (w *walk) visit(ctx context.Context, pages int, take func(backlog.Issue)) (err error) {
	if len(w.pending) == 0 {
		err = w.fetch(ctx, min(pages, pagesFor(w.count-int(w.at.Offset))))
	}
	for ; len(w.pending) > 0; w.pending = w.pending[1:] {
		issue := w.pending[0]
		if w.resumed.LastID != 0 && !w.query.follows(issue, w.resumed) || w.seen[issue.ID] {
			w.at.Offset++
			continue
		}
		take(issue)
		w.seen[issue.ID], w.resumed = true, Position{}
		w.at = Position{Offset: w.at.Offset + 1, LastID: issue.ID, LastCreated: max(issue.Created.Unix(), 0)}
	}
	return err
}

func pagesFor(issues int) int { return (issues + backlog.MaxPageSize - 1) / backlog.MaxPageSize }

func (w *walk) fetch(ctx context.Context, pages int) error {
	start := int(w.at.Offset)
	fetched, errs := make([][]backlog.Issue, pages), make([]error, pages)
	var group sync.WaitGroup
	for i := range pages {
		group.Go(func() { fetched[i], errs[i] = w.query.page(ctx, start+i*backlog.MaxPageSize, backlog.MaxPageSize) })
	}
	group.Wait()
	for i, page := range fetched {
		if errs[i] != nil {
			return errs[i]
		}
		w.pending = append(w.pending, page...)
		if w.exhausted = len(page) < backlog.MaxPageSize; w.exhausted {
			break
		}
	}
	return nil
}
