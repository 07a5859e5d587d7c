package inbox

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
)

// feed reads a list that pages by id, newest first.
type feed[T any] struct {
	fetch func(context.Context, url.Values) (backlog.Page[T], error)
	id    func(T) int64
	// before is the id of the last item read, or 0 at the start.
	before int64
}

// maxFeedPages is how much of a feed one call reads before it answers with a cursor.
const maxFeedPages = 30

func activityFeed(fetch func(context.Context, url.Values) (backlog.Page[backlog.Activity], error)) *feed[backlog.Activity] {
	return &feed[backlog.Activity]{fetch: fetch, id: func(event backlog.Activity) int64 { return event.ID }}
}

// next moves past one page, and reports whether the feed goes on.
func (f *feed[T]) next(ctx context.Context) (items []T, more bool, err error) {
	page, err := f.fetch(ctx, backlog.Before(f.before, backlog.MaxPageSize))
	if err != nil {
		return nil, true, err
	}
	bound := cmp.Or(f.before, math.MaxInt64)
	f.before = page.LastID
	// Backlog may count the bound as inside.
	items = slices.DeleteFunc(page.Items, func(item T) bool { return f.id(item) >= bound })
	return items, page.Fetched >= backlog.MaxPageSize && page.LastID < bound, nil
}

// read hands pages to take, which returns how many items it used. It stops at
// the first item that is left over, and reports whether the feed goes on.
func (f *feed[T]) read(ctx context.Context, take func([]T) (used int, err error)) (more bool, err error) {
	for range maxFeedPages {
		start := f.before
		items, more, err := f.next(ctx)
		if err != nil {
			return true, err
		}
		used, err := take(items)
		if err != nil || used < len(items) {
			f.before = start
			if used > 0 {
				f.before = f.id(items[used-1])
			}
			return true, err
		}
		if !more {
			return false, nil
		}
	}
	return true, nil
}

// skip moves past most of the items that are tooNew, as all of page is, in far
// fewer requests than reading them takes. Ids grow with time, so it doubles its
// stride until it lands on an older item, and then halves the gap.
func (f *feed[T]) skip(ctx context.Context, page []T, tooNew func(T) bool) error {
	f.before = f.id(page[len(page)-1])
	idsInPage := max(f.id(page[0])-f.before, 1)
	// floor is an id below which nothing is too new.
	var floor int64
	for stride := idsInPage; f.before-floor > 2*idsInPage; stride = min(2*stride, f.before) {
		probe := max(f.before-stride, (f.before+floor)/2)
		found, err := f.fetch(ctx, backlog.Before(probe, backlog.MaxPageSize))
		if err != nil {
			return err
		}
		if len(found.Items) == 0 || !tooNew(found.Items[0]) {
			floor = probe
			continue
		}
		for _, item := range found.Items {
			if !tooNew(item) {
				return nil
			}
			f.before = min(probe, f.id(item))
		}
	}
	return nil
}
