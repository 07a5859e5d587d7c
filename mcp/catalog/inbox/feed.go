package inbox

import (
	"context"
	"math"
	"net/url"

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

// read hands pages to take, which returns how many items it used. It stops at
// the first item that is left over, and reports whether the feed goes on.
func (f *feed[T]) read(ctx context.Context, take func([]T) (used int, err error)) (more bool, err error) {
	for range maxFeedPages {
		edge := f.before
		page, err := f.fetch(ctx, backlog.Before(edge, backlog.MaxPageSize))
		if err != nil {
			return true, err
		}
		if edge == 0 {
			edge = math.MaxInt64
		}
		items := page.Items
		// Backlog may count the bound as inside.
		for len(items) > 0 && f.id(items[0]) >= edge {
			items = items[1:]
		}
		used, err := take(items)
		if used > 0 {
			f.before = f.id(items[used-1])
		}
		if err != nil || used < len(items) {
			return true, err
		}
		if f.before = page.LastID; page.Fetched < backlog.MaxPageSize || page.LastID >= edge {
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
	span := max(f.id(page[0])-f.before, 1)
	for floor, stride := int64(0), span; f.before-floor > 2*span; stride = min(stride, f.before/2) * 2 {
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
