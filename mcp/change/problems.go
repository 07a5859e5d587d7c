package change

import (
	"fmt"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Problems gathers what is wrong with the items of one call, so that all of it is reported at once.
type Problems struct {
	first    error
	messages []string
	// items names those that have each message.
	items map[string][]string
}

// Add notes an item's error, if there is one.
func (p *Problems) Add(item string, err error) {
	if err == nil {
		return
	}
	if p.first == nil {
		p.first, p.items = err, map[string][]string{}
	}
	message := err.Error()
	if p.items[message] == nil {
		p.messages = append(p.messages, message)
	}
	p.items[message] = append(p.items[message], item)
}

// IsAboutItem reports whether an error concerns one item only, so that the others are still worth checking or making.
func IsAboutItem(err error) bool {
	switch backlog.KindOf(err) {
	case backlog.Rejected, backlog.NotFound, backlog.Hidden, backlog.Conflict, backlog.Forbidden, backlog.BadInput:
		return true
	default:
		return false
	}
}

// Err returns nil if nothing is wrong. total is how many items the call has; a single one needs no name.
func (p *Problems) Err(total int) error {
	if p.first == nil || total < 2 && len(p.messages) == 1 {
		return p.first
	}
	const mostMessages, longestMessage = 100, 1500
	lines := []string{"Nothing was changed."}
	for _, message := range p.messages[:min(len(p.messages), mostMessages)] {
		lines = append(lines, strings.Join(p.items[message], ", ")+": "+text.Shorten(message, longestMessage))
	}
	if more := len(p.messages) - mostMessages; more > 0 {
		lines = append(lines, fmt.Sprintf("There are %d more problems.", more))
	}
	return &problemsError{strings.Join(lines, "\n"), p.first}
}

type problemsError struct {
	message string
	first   error
}

func (e *problemsError) Error() string { return e.message }
func (e *problemsError) Unwrap() error { return e.first }
