package catalog

import (
	"crypto/sha256"
	"encoding/hex"

	"backlog-mcp/mcp/tool"
)

// pageVersion names one state of a page's text. Only the last part of a read
// gives it, so whoever has it has seen the whole of that state.
func pageVersion(text string) string {
	sum := sha256.Sum256([]byte(text))
	// The letter keeps a model from sending it as a number.
	return "v" + hex.EncodeToString(sum[:5])
}

// pageText returns the part of a long text that starts at cursor and fits the
// budget. Its cursors fit this very text, so an edit between parts is noticed.
func pageText(budget *tool.Budget, text, cursor string) (part, next string, err error) {
	var start int64
	if err := tool.ReadCursor(cursor, text, &start); err != nil {
		return "", "", err
	}
	start = min(start, int64(len(text)))
	part = budget.TakeText(text[start:])
	if end := start + int64(len(part)); end < int64(len(text)) {
		next = tool.Cursor(text, end)
	}
	return part, next, nil
}

// pageList returns the rows that start at cursor and fit the budget, one at least.
func pageList[Row any](budget *tool.Budget, rows []Row, scope, cursor string) (page []Row, next string, err error) {
	var start int64
	if err := tool.ReadCursor(cursor, scope, &start); err != nil {
		return nil, "", err
	}
	page = []Row{}
	for i := start; i < int64(len(rows)); i++ {
		if !budget.Take(rows[i]) && i > start {
			return page, tool.Cursor(scope, i), nil
		}
		page = append(page, rows[i])
	}
	return page, "", nil
}
