package sentence

import (
	"slices"
	"time"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// HasRecord reports whether a change record may be kept for a line of the log.
func HasRecord(entry activity.Entry) bool {
	proposed := entry.Writes > 0 || entry.Outcome != activity.OK && entry.Arguments == nil
	// A proposal may wait a whole Lifetime, and is then kept for another.
	return proposed && time.Since(entry.Time) < 2*proposal.Lifetime
}

// Record is what a write's change record adds to its line in the log.
type Record struct {
	// Changes are those that were made or, if there are none or more are to come, those that were asked for.
	Changes []change.Change
	// Made is whether anything has changed in Backlog.
	Made bool
}

// Changes reads a call's record. It is zero for a read, and for a write whose record is no longer kept.
func Changes(store *proposal.Store, entry activity.Entry) Record {
	if !HasRecord(entry) {
		return Record{}
	}
	parts, _ := store.OfCall(entry.ID) // the log's line alone gives a sentence too
	var made, asked []change.Change
	for _, part := range parts {
		made = append(made, Made(part)...)
		asked = append(asked, Allowed(part)...)
	}
	if entry.Outcome == activity.OK || len(made) > 0 && !isOpen(entry) {
		return Record{made, len(made) > 0}
	}
	// What came from a file that the user has not yet allowed shows only where they answer for it.
	return Record{slices.DeleteFunc(asked, func(c change.Change) bool { return c.Private }), len(made) > 0}
}

func isOpen(entry activity.Entry) bool {
	return entry.Outcome == activity.Waiting || entry.Outcome == activity.Running
}

// Proposal says what an open proposal asks or is doing.
func Proposal(p *proposal.Proposal) string {
	if p.State == proposal.Waiting {
		return Wish(p.Client, Pending(p))
	}
	return Work(p.Client, Allowed(p))
}

// Pending returns the changes of a proposal that are still to be made.
func Pending(p *proposal.Proposal) (changes []change.Change) {
	for _, index := range p.Pending() {
		changes = append(changes, p.Changes[index])
	}
	return changes
}

// Allowed returns the changes of a proposal that the user has not left out, made or not.
func Allowed(p *proposal.Proposal) (changes []change.Change) {
	for i, c := range p.Changes {
		if p.Outcome(i).Result != change.Denied && !c.DoesNothing() {
			changes = append(changes, c)
		}
	}
	return changes
}

// Made returns what a proposal has changed, with the values that were really replaced and saved.
func Made(p *proposal.Proposal) (changes []change.Change) {
	for i := range p.Changes {
		outcome := p.Outcome(i)
		if outcome.Result != change.Done && outcome.Result != change.Partial {
			continue
		}
		made := p.Made(i).AsMade(outcome)
		made.Edits, made.Duplicates = slices.Clone(made.Edits), nil
		for j := range made.Edits {
			made.Edits[j].Adjust = nil // it has been worked out by now
		}
		changes = append(changes, made)
	}
	return changes
}
