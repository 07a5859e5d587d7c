//go:build !headless

package review

import (
	"slices"

	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// choice is which of a proposal's pending changes are ticked. Its positions count those changes only.
type choice struct {
	changes []change.Change
	// indexes has each one's place in the proposal.
	indexes   []int
	leftOut   []bool
	observers []func()
}

func newChoice(p *proposal.Proposal) *choice {
	c := &choice{indexes: p.Pending()}
	c.leftOut = make([]bool, len(c.indexes))
	for _, index := range c.indexes {
		c.changes = append(c.changes, p.Changes[index])
	}
	return c
}

// observe calls observer now, and after each tick.
func (c *choice) observe(observer func()) {
	c.observers = append(c.observers, observer)
	observer()
}

func (c *choice) tell() {
	for _, observer := range c.observers {
		observer()
	}
}

// set keeps the choice possible: a child issue needs the new issue that is to be its parent.
func (c *choice) set(position int, ticked bool) {
	if ticked {
		c.tick(position)
	} else {
		c.leaveOut(position)
	}
	c.tell()
}

func (c *choice) tick(position int) {
	c.leftOut[position] = false
	for _, needed := range c.needs(position) {
		if c.leftOut[needed] {
			c.tick(needed)
		}
	}
}

func (c *choice) leaveOut(position int) {
	c.leftOut[position] = true
	// A change needs only earlier ones, so one pass reaches them all.
	for later := position + 1; later < len(c.changes); later++ {
		if slices.ContainsFunc(c.needs(later), func(needed int) bool { return c.leftOut[needed] }) {
			c.leftOut[later] = true
		}
	}
}

// needs returns the positions of the changes that create the issues to which one refers.
func (c *choice) needs(position int) (positions []int) {
	c.changes[position].WithIssueIDs(func(creator int) int64 {
		if needed, pending := slices.BinarySearch(c.indexes, creator); pending {
			positions = append(positions, needed)
		}
		return 0
	})
	return positions
}

func (c *choice) setAll(ticked bool) {
	for position := range c.leftOut {
		c.leftOut[position] = !ticked
	}
	c.tell()
}

func (c *choice) isAll() bool { return !slices.Contains(c.leftOut, true) }

func (c *choice) ticked() (changes []change.Change) {
	for position, leftOut := range c.leftOut {
		if !leftOut {
			changes = append(changes, c.changes[position])
		}
	}
	return changes
}

// skipped returns the proposal's indexes of what is left out.
func (c *choice) skipped() (indexes []int) {
	for position, leftOut := range c.leftOut {
		if leftOut {
			indexes = append(indexes, c.indexes[position])
		}
	}
	return indexes
}
