package catalog

import (
	"net/url"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// pager fills one result from a run of texts and lists, which must be offered
// in the same order on each call.
type pager struct {
	budget *tool.Budget
	// scope is what a cursor fits. With the texts in it, an edit between two parts is noticed.
	scope string
	// The result starts at offset in section. offered counts the sections so far.
	section, offset, offered int64
	filled                   bool
	// next is set once the result is full.
	next string
}

func newPager(budget *tool.Budget, scope, cursor string) (*pager, error) {
	p := &pager{budget: budget, scope: scope}
	return p, tool.ReadCursor(cursor, scope, &p.section, &p.offset)
}

// enter returns where this result starts in the next section, which has that length.
func (p *pager) enter(length int) int {
	p.offered++
	switch current := p.offered - 1; {
	case p.next != "" || current < p.section:
		return length
	case current == p.section:
		return int(min(p.offset, int64(length)))
	}
	return 0
}

func (p *pager) stop(offset int) { p.next = tool.Cursor(p.scope, p.offered-1, int64(offset)) }

// text returns this result's part of a text.
func (p *pager) text(text string) string {
	start := p.enter(len(text))
	if start == len(text) {
		return ""
	}
	part := p.budget.TakeText(text[start:])
	if p.filled = true; start+len(part) < len(text) {
		p.stop(start + len(part))
	}
	return part
}

// pageRows returns this result's part of a list. An empty result takes one row at least.
func pageRows[Row any](p *pager, rows []Row) []Row {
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

// pageText returns the part of a long text that starts at cursor and fits the budget.
func pageText(budget *tool.Budget, text, cursor string) (part, next string, err error) {
	p, err := newPager(budget, text, cursor)
	if err != nil {
		return "", "", err
	}
	part = p.text(text)
	return part, p.next, nil
}

// pageList returns the rows that start at cursor and fit the budget.
func pageList[Row any](budget *tool.Budget, rows []Row, scope, cursor string) (page []Row, next string, err error) {
	p, err := newPager(budget, scope, cursor)
	if err != nil {
		return nil, "", err
	}
	page = pageRows(p, rows)
	return page, p.next, nil
}

// scopeOf words the arguments that a cursor belongs to.
func scopeOf(arguments ...any) string {
	encoded, _ := tool.Encode(arguments)
	return string(encoded)
}

// typedScope is scopeOf for what people type, where case, width and spaces mean nothing.
func typedScope(arguments ...any) string { return backlog.Fold(scopeOf(arguments...)) }

// offsetSource returns the rows at an offset of one of Backlog's lists, and
// the offset after them, which is 0 at the end.
type offsetSource[Row any] func(offset int) (rows []Row, next int, err error)

// pageSource returns one default page of a list that Backlog pages by offset.
// Hidden items take up offsets, so a cursor also counts the rows shown from there.
func pageSource[Row any](source offsetSource[Row], scope, cursor string) (page []Row, next string, err error) {
	var offset, shown int64
	if err := tool.ReadCursor(cursor, scope, &offset, &shown); err != nil {
		return nil, "", err
	}
	page = []Row{}
	for budget := tool.PageBudget(); ; {
		rows, after, err := source(int(offset))
		if err != nil {
			return nil, "", err
		}
		for ; shown < int64(len(rows)); shown++ {
			if !budget.Take(rows[shown]) && len(page) > 0 {
				return page, tool.Cursor(scope, offset, shown), nil
			}
			page = append(page, rows[shown])
		}
		if after == 0 {
			return page, "", nil
		}
		offset, shown = int64(after), 0
	}
}

func offsetQuery(offset, count int) url.Values {
	return url.Values{"offset": {strconv.Itoa(offset)}, "count": {strconv.Itoa(count)}}
}

// offsetAfter returns the offset that follows a page of at most count items, or 0 at the end.
func offsetAfter[T any](page backlog.Page[T], offset, count int) int {
	if page.Fetched < count {
		return 0
	}
	return offset + page.Fetched
}

// roomForNotes is kept free for a warning.
const roomForNotes = 400
