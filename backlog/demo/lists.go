package demo

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// ident gives an entity its numeric id.
type ident struct {
	ID int64 `json:"id"`
}

func (i ident) identity() int64 { return i.ID }

type identified interface{ identity() int64 }

func find[T identified](list []T, id int64) (found T, ok bool) {
	for _, item := range list {
		if item.identity() == id {
			return item, true
		}
	}
	return found, false
}

// lookUp finds what a path names.
func lookUp[T identified](list []T, id int64, kind string) T {
	item, ok := find(list, id)
	if !ok {
		panic(notFound(kind))
	}
	return item
}

// pickAll finds what a parameter names, each once.
func pickAll[T identified](c *call, name string, list []T) []T {
	picked := []T{}
	for _, id := range c.ids(name) {
		item, ok := find(list, id)
		if !ok {
			panic(badParameter(name))
		}
		if _, twice := find(picked, id); !twice {
			picked = append(picked, item)
		}
	}
	return picked
}

// pick gives the zero value for an empty parameter.
func pick[T identified](c *call, name string, list []T) (picked T) {
	if all := pickAll(c, name, list); len(all) > 0 {
		return all[0]
	}
	return picked
}

// pickOne is pick for a field that cannot be cleared.
func pickOne[T identified](c *call, name string, list []T) T {
	if c.text(name) == "" {
		panic(badParameter(name))
	}
	return pick(c, name, list)
}

// where never returns nil, which would be sent as null.
func where[T any](list []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func without[T comparable](list []T, unwanted T) []T {
	return where(list, func(item T) bool { return item != unwanted })
}

func convert[T, U any](list []T, to func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = to(item)
	}
	return converted
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// allows applies an id filter, which is off when empty.
func allows(ids []int64, id int64) bool { return len(ids) == 0 || slices.Contains(ids, id) }

func countOf[T any](list []T) object { return object{"count": len(list)} }

// offsetPage pages a list that is in ascending order.
func offsetPage[T any](c *call, list []T) []T {
	return window(c, list, c.offset(), c.pageSize())
}

// idPage pages a list that is in ascending order of id.
func idPage[T identified](c *call, list []T) []T {
	return window(c, idRange(c, list, c.quirks.InclusiveIDBounds), 0, c.pageSize())
}

// commentPage is idPage for comments, whose bounds have a quirk of their own.
func commentPage(c *call, list []*comment) []*comment {
	return window(c, idRange(c, list, c.quirks.InclusiveCommentBounds), 0, c.pageSize())
}

// idRange applies minId and maxId to a list that is in ascending order of id.
func idRange[T identified](c *call, list []T, inclusive bool) []T {
	low, high := c.idOr("minId", 0), c.idOr("maxId", math.MaxInt64-1)
	if inclusive {
		low, high = low-1, high+1
	}
	start := sort.Search(len(list), func(n int) bool { return list[n].identity() > low })
	end := sort.Search(len(list), func(n int) bool { return list[n].identity() >= high })
	return list[start:max(start, end)]
}

func (c *call) offset() int {
	return c.between("offset", 0, int64(cmp.Or(c.quirks.MaxOffset, math.MaxInt32)), 0)
}

func (c *call) pageSize() int { return c.between("count", 1, 100, 20) }

func window[T any](c *call, list []T, offset, count int) []T {
	descending := c.oneOf("order", "desc", "asc") == "desc" || c.quirks.IgnoresOrder
	page := []T{}
	for i := offset; i < len(list) && len(page) < count; i++ {
		if descending {
			page = append(page, list[len(list)-1-i])
		} else {
			page = append(page, list[i])
		}
	}
	return page
}
