package result

import (
	"net/url"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Pager fills one result from a run of texts and lists, which must be offered
// in the same order on each call.
type Pager struct {
	budget *Budget
	// scope is what a cursor fits. With the texts in it, an edit between two parts is noticed.
	scope string
	// The result starts at offset in section. offered counts the sections so far.
	section, offset, offered int64
	filled                   bool
	// Next is the cursor, which is set once the result is full.
	Next string
}

func NewPager(budget *Budget, scope, cursor string) (*Pager, error) {
	p := &Pager{budget: budget, scope: scope}
	return p, ReadCursor(cursor, scope, &p.section, &p.offset)
}

// enter returns where this result starts in the next section, which has that length.
func (p *Pager) enter(length int) int {
	current := p.offered
	p.offered++
	switch {
	case p.Next != "" || current < p.section:
		return length
	case current == p.section:
		return int(min(p.offset, int64(length)))
	}
	return 0
}

func (p *Pager) stop(offset int) { p.Next = Cursor(p.scope, p.offered-1, int64(offset)) }

// Text returns this result's part of a text.
func (p *Pager) Text(text string) string {
	start := p.enter(len(text))
	if start == len(text) {
		return ""
	}
	part := p.budget.TakeText(text[start:])
	p.filled = true
	if start+len(part) < len(text) {
		p.stop(start + len(part))
	}
	return part
}

// PageRows returns this result's part of a list. An empty result takes one row at least.
func PageRows[Row any](p *Pager, rows []Row) []Row {
	page := []Row{}
	for i := p.enter(len(rows)); i < len(rows); i++ {
		if !p.budget.Take(rows[i]) && p.filled {
			p.stop(i)
			break
		}
		page, p.filled = append(page, rows[i]), true
	}
	return page
}

// PageText returns the part of a long text that starts at cursor and fits the budget.
func PageText(budget *Budget, text, cursor string) (part, next string, err error) {
	p, err := NewPager(budget, text, cursor)
	if err != nil {
		return "", "", err
	}
	part = p.Text(text)
	return part, p.Next, nil
}

// PageList returns the rows that start at cursor and fit the budget.
func PageList[Row any](budget *Budget, rows []Row, scope, cursor string) (page []Row, next string, err error) {
	p, err := NewPager(budget, scope, cursor)
	if err != nil {
		return nil, "", err
	}
	page = PageRows(p, rows)
	return page, p.Next, nil
}

// Scope words the arguments that a cursor belongs to.
func Scope(arguments ...any) string {
	encoded, _ := Encode(arguments)
	return string(encoded)
}

// TypedScope is Scope for what people type, where case, width and spaces mean nothing.
func TypedScope(arguments ...any) string { return text.Fold(Scope(arguments...)) }

// OffsetSource returns the rows at an offset of one of Backlog's lists, and
// the offset after them, which is 0 at the end.
type OffsetSource[Row any] func(offset int) (rows []Row, next int, err error)

// PageSource returns one default page of a list that Backlog pages by offset.
// Hidden items take up offsets, so a cursor also counts the rows shown from there.
func PageSource[Row any](source OffsetSource[Row], scope, cursor string) (page []Row, next string, err error) {
	var offset, shown int64
	if err := ReadCursor(cursor, scope, &offset, &shown); err != nil {
		return nil, "", err
	}
	page = []Row{}
	for budget := PageBudget(); ; {
		rows, after, err := source(int(offset))
		if err != nil {
			return nil, "", err
		}
		for ; shown < int64(len(rows)); shown++ {
			if !budget.Take(rows[shown]) && len(page) > 0 {
				return page, Cursor(scope, offset, shown), nil
			}
			page = append(page, rows[shown])
		}
		if after == 0 {
			return page, "", nil
		}
		offset, shown = int64(after), 0
	}
}

func OffsetQuery(offset, count int) url.Values {
	return url.Values{"offset": {strconv.Itoa(offset)}, "count": {strconv.Itoa(count)}}
}

// OffsetAfter returns the offset that follows a page of at most count items, or 0 at the end.
func OffsetAfter[T any](page backlog.Page[T], offset, count int) int {
	if page.Fetched < count {
		return 0
	}
	return offset + page.Fetched
}

// RoomForNotes is kept free for a warning.
const RoomForNotes = 400
