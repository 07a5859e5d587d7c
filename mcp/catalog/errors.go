package catalog

import (
	"errors"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/tool"
)

// hinted is an error with one more sentence.
type hinted struct {
	error
	hint string
}

func (h *hinted) Error() string { return h.error.Error() + " " + h.hint }

func (h *hinted) Unwrap() error { return h.error }

// pointToClear adds to the error about a value such as "none", which only a filter takes.
func pointToClear(err error, value string) error {
	if backlog.KindOf(err) != backlog.BadInput || !search.IsNone(value) {
		return err
	}
	return &hinted{err, "To empty a field, name it in clear; on a new item, leave it out."}
}

func isUnknownName(err error) bool { return errors.Is(err, backlog.ErrUnknownName) }

func errNothingGiven() error {
	return tool.BadInput("Nothing to change was given. An empty value counts as not given.")
}

// inBatch says which item of several failed the check.
func inBatch(err error, items int, which string) error {
	if items < 2 {
		return err
	}
	return fmt.Errorf("Nothing was changed. %s: %w", which, err)
}
