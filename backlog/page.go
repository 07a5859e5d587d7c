package backlog

import (
	"context"
	"net/url"
	"strconv"
)

// MaxPageSize is the most items that Backlog returns at once.
const MaxPageSize = 100

// Page is one reply of a paged list, without what the access settings hide.
type Page[T any] struct {
	Items []T
	// Fetched counts hidden items too: page by it, not by len(Items).
	Fetched int
	// LastID is the id of the last item fetched, for lists that page by id.
	LastID int64
}

// pagedByID is an entity whose list continues from minId or maxId.
type pagedByID interface{ pageID() int64 }

func getPage[T any](ctx context.Context, s *Session, path string, query url.Values) (Page[T], error) {
	items, err := get[[]T](ctx, s, path, query)
	if err != nil || len(items) == 0 {
		return Page[T]{}, err
	}
	page := Page[T]{Fetched: len(items)}
	if last, ok := any(items[len(items)-1]).(pagedByID); ok {
		page.LastID = last.pageID()
	}
	page.Items, err = shown(ctx, s, items)
	return page, err
}

func getList[T any](ctx context.Context, s *Session, path string, query url.Values) ([]T, error) {
	page, err := getPage[T](ctx, s, path, query)
	return page.Items, err
}

// After is the query for a full page, oldest first, of a list that pages by id.
func After(id int64) url.Values {
	query := url.Values{"order": {"asc"}, "count": {strconv.Itoa(MaxPageSize)}}
	if id > 0 {
		query.Set("minId", strconv.FormatInt(id, 10))
	}
	return query
}

// Before is the query for a page, newest first, of a list that pages by id. Id 0 is its start.
func Before(id int64, count int) url.Values {
	query := url.Values{"order": {"desc"}, "count": {strconv.Itoa(count)}}
	if id > 0 {
		query.Set("maxId", strconv.FormatInt(id, 10))
	}
	return query
}
