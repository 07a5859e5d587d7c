package search

import (
	"cmp"
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
)

const (
	// parallelPages is how many pages are asked for at once.
	parallelPages = 4
	// stride lets each page start with the last issue of the one before, which shows that none slipped between them.
	stride = backlog.MaxPageSize - 1
)

// Position is a place in the matches. The issue before it is remembered too,
// because offsets shift when issues start or stop matching. The zero Position is the start.
type Position struct {
	Offset, LastID, LastCreated int64
}

func positionAfter(issue backlog.Issue, offset int) Position {
	return Position{Offset: int64(offset) + 1, LastID: issue.ID, LastCreated: max(issue.Created.Unix(), 0)}
}

// walk goes once through what Backlog returns for a query.
type walk struct {
	query *Query
	totals
	// at is just after the last issue visited, and fetched just after the last one fetched. pending lie between them.
	at, fetched Position
	pending     []backlog.Issue
	// offsets has the offset of each pending issue.
	offsets []int
	// skipTo is a position whose issue has gone. What was created up to it has been visited.
	skipTo    Position
	exhausted bool
	seen      map[int64]bool
	// lost is set when issues may have been missed.
	lost bool
	// overtaken is set when issues moved ahead of where an earlier walk stopped.
	overtaken bool
}

// start fetches the totals and the first size issues from a position, together.
// It starts again if the answer shows that the request has to be worded differently.
func (q *Query) start(ctx context.Context, from Position, size int) (*walk, error) {
	w := &walk{query: q, at: from, fetched: from, seen: map[int64]bool{}, exhausted: q.impossible}
	if q.impossible {
		return w, nil
	}
	awaitNewStatuses := q.watchForNewStatuses(ctx, from)
	err := w.open(ctx, size)
	again, statusErr := awaitNewStatuses()
	switch {
	case backlog.KindOf(err) == backlog.Rejected && !q.params.Has(projectParameter):
		// Backlog documents the projects as optional, but has been seen to insist.
		projects, _ := q.scope(ctx)
		if len(projects) == 0 || len(projects) > backlog.MaxIDsInQuery {
			return w, err
		}
		q.setIDs(projectParameter, backlog.IDs(projects))
	case err != nil || statusErr != nil:
		return w, cmp.Or(err, statusErr)
	case again:
		// The query now has a status that was added a moment ago.
	case w.matches == 0 && len(q.otherSpellings) > 0:
		q.params.Set("keyword", q.otherSpellings[0])
		q.otherSpellings = q.otherSpellings[1:]
	default:
		return w, nil
	}
	q.order.arranged = nil
	return q.start(ctx, from, size)
}

func (w *walk) open(ctx context.Context, size int) error {
	if size > 0 {
		if err := w.query.arrange(ctx); err != nil {
			return err
		}
	}
	awaitTotals := safe.Start(func() (totals, error) { return w.query.totals(ctx) })
	var pageErr error
	switch {
	case size > backlog.MaxPageSize && w.at == Position{} && w.query.session.HasSearchesToSpare():
		// Pages that may prove empty travel with the count, which saves a round trip.
		if err := w.fetch(ctx, min(pagesFor(size), parallelPages-1)); len(w.pending) == 0 {
			pageErr = err
		}
	case size > 0:
		pageErr = w.seek(ctx, size)
	}
	var countErr error
	w.totals, countErr = awaitTotals()
	return cmp.Or(pageErr, countErr)
}

// seek fetches size issues that follow the last one visited. If that one has moved, it goes back
// a page at a time. Going back may repeat issues, but staying could skip some.
func (w *walk) seek(ctx context.Context, size int) error {
	from := w.at
	expected := max(int(from.Offset)-1, 0)
	if from.LastID != 0 {
		size++
	}
	size = min(size, backlog.MaxPageSize)
	for offset := expected; ; offset, size = max(offset-stride, 0), backlog.MaxPageSize {
		page, err := w.query.page(ctx, offset, size)
		if err != nil {
			return err
		}
		index := indexOf(page, from.LastID)
		switch byCreation := w.query.SortsByCreation(); {
		case index >= 0 || from.LastID == 0:
			w.overtaken = !byCreation && offset+index > expected
		case !byCreation && (offset == 0 || offset < expected):
			w.lost = true
		case byCreation && (offset == 0 || len(page) > 0 && !w.query.follows(page[0], from)):
			w.skipTo = from
		default:
			continue
		}
		w.add(page, offset, index+1, size)
		return nil
	}
}

// fetch asks for that many further pages at once. On an error, the pages before the failed one are kept.
func (w *walk) fetch(ctx context.Context, count int) error {
	first := max(int(w.fetched.Offset)-1, 0)
	pages, errs := make([][]backlog.Issue, count), make([]error, count)
	var group safe.Group
	for i := range count {
		group.Go(func() error {
			pages[i], errs[i] = w.query.page(ctx, first+i*stride, backlog.MaxPageSize)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i := 0; i < count && !w.exhausted; i++ {
		index := indexOf(pages[i], w.fetched.LastID)
		switch {
		case errs[i] != nil:
			return errs[i]
		case index < 0 && w.fetched.LastID != 0 && len(w.pending) > 0:
			// The matches have shifted. The next fetch looks for the place again.
			return nil
		case index < 0 && w.fetched.LastID != 0:
			return w.seek(ctx, backlog.MaxPageSize)
		case index > 0 && index+1 < len(pages[i]):
			// Issues have come in ahead. Unless they are new ones, they may be some that were still to be read.
			w.places += index
			w.lost = w.lost || !w.query.SortsByCreation()
		}
		w.add(pages[i], first+i*stride, index+1, backlog.MaxPageSize)
	}
	return nil
}

// add queues a page's issues from an index on. size is how many were asked for.
func (w *walk) add(page []backlog.Issue, offset, from, size int) {
	for i := from; i < len(page); i++ {
		w.pending = append(w.pending, page[i])
		w.offsets = append(w.offsets, offset+i)
	}
	if last := len(page) - 1; last >= 0 {
		w.fetched = positionAfter(page[last], offset+last)
	}
	w.exhausted = len(page) < size
}

func indexOf(page []backlog.Issue, id int64) int {
	return slices.IndexFunc(page, func(issue backlog.Issue) bool { return issue.ID == id })
}

func pagesFor(issues int) int { return (issues + stride - 1) / stride }

// pagesLeft returns how many more requests the walk takes.
func (w *walk) pagesLeft() int {
	if w.exhausted {
		return 0
	}
	return max(pagesFor(w.places-int(w.fetched.Offset)), 0)
}

func (w *walk) ended() bool { return len(w.pending) == 0 && w.pagesLeft() == 0 }

// visit calls take for each pending issue not yet seen. If none is pending, it first fetches up to that many pages.
func (w *walk) visit(ctx context.Context, pages int, take func(backlog.Issue)) (err error) {
	if len(w.pending) == 0 {
		err = w.fetch(ctx, min(pages, w.pagesLeft()))
	}
	for i, issue := range w.pending {
		if w.seen[issue.ID] || w.skipTo.LastID != 0 && !w.query.follows(issue, w.skipTo) {
			continue
		}
		if !issue.IsGap() {
			take(issue)
			w.seen[issue.ID] = true
		}
		w.at, w.skipTo = positionAfter(issue, w.offsets[i]), Position{}
	}
	w.pending, w.offsets = nil, nil
	return err
}

// SortsByCreation reports whether the order is the one in which no change can move an issue.
func (q *Query) SortsByCreation() bool { return q.params.Get("sort") == "created" }

// follows reports whether an issue comes after a position, in the order of creation.
func (q *Query) follows(issue backlog.Issue, position Position) bool {
	order := cmp.Or(cmp.Compare(issue.Created.Unix(), position.LastCreated), cmp.Compare(issue.ID, position.LastID))
	if q.params.Get("order") == "desc" {
		return order < 0
	}
	return order > 0
}
