// Package proposal keeps changes on disk, with what was decided about them and
// what became of each. Every call that writes is stored here first, whether or
// not it needs approval, so the same record serves review, batches, repeats and undo.
package proposal

import (
	"encoding/json"
	"slices"
	"time"

	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/space"
)

// format is the version of a stored Plan, the changes in it and its journal.
const format = 1

const (
	// Lifetime is how long a proposal waits, and how long a finished one is kept for undo.
	Lifetime = 7 * 24 * time.Hour
	// longestInterruption is how long a batch may stand still before the user is asked again.
	longestInterruption = time.Hour
)

// Plan is the part of a proposal that never changes.
type Plan struct {
	Format int `json:"format"`
	// ID is Call, with a suffix for each further set of changes that a script sends.
	ID        string    `json:"id"`
	Call      string    `json:"call"`
	At        time.Time `json:"at"`
	Client    string    `json:"client"`
	Transport string    `json:"transport,omitempty"`
	Tool      string    `json:"tool"`
	// Arguments is a digest of a custom tool's name and arguments. Its changes repeat only those of the same call.
	Arguments string `json:"arguments,omitempty"`
	// Space has the access that was in force then. Later settings can only narrow it.
	Space space.Served `json:"space"`
	// Demo names the demo space that the changes are for, since each process has its own.
	Demo   string `json:"demo,omitempty"`
	UserID int64  `json:"user_id"`

	Changes []change.Change `json:"changes"`
	// Effects is what a custom tool leaves behind once all its changes are made.
	Effects json.RawMessage `json:"effects,omitempty"`
	// Undoes is the call that these changes take back.
	Undoes string `json:"undoes,omitempty"`
	// Listed marks what needs approval or is a batch, which the user sees while it is open.
	Listed bool `json:"listed,omitempty"`
	// Deadline is set where a running script needs the outcome. The proposal ends with that call.
	Deadline time.Time `json:"deadline,omitzero"`
}

// OutlivesCall reports whether any process may carry on with the plan after its call.
func (p Plan) OutlivesCall() bool { return p.Listed && p.Deadline.IsZero() }

// State is where a proposal stands.
type State string

// The states. The last four are final.
const (
	Waiting State = "waiting"
	Running State = "running"
	Done    State = "done"
	Denied  State = "denied"
	// Stopped is one that the user or its call ended early.
	Stopped State = "stopped"
	Expired State = "expired"
)

// IsOpen reports whether more may still be written.
func (s State) IsOpen() bool { return s == Waiting || s == Running }

// Proposal is a plan with what has happened to it so far.
type Proposal struct {
	Plan
	Progress
}

// Outcome returns what has become of the change at an index.
func (p *Proposal) Outcome(index int) change.Outcome {
	if outcome, found := p.outcomes[index]; found {
		return outcome
	}
	return change.Outcome{Result: change.NotTried}
}

// Pending returns the indexes of the changes that are still to be made. While
// the proposal waits, these are the items to show and to choose from.
func (p *Proposal) Pending() []int {
	var pending []int
	for i, c := range p.Changes {
		if !p.Outcome(i).IsSettled() && !c.DoesNothing() {
			pending = append(pending, i)
		}
	}
	return pending
}

// Counts returns how many changes are dealt with, and how many there are.
func (p *Proposal) Counts() (finished, total int) {
	return len(p.Changes) - len(p.Pending()), len(p.Changes)
}

// Grantable reports whether "allow for 15 minutes" may be offered for the proposal, and may cover it.
func (p *Proposal) Grantable() bool {
	return !slices.ContainsFunc(p.Pending(), func(i int) bool { return p.Changes[i].NeedsApproval() })
}

// Made returns the change at an index with the ids and key of the issues that earlier changes have created.
func (p *Proposal) Made(index int) change.Change {
	planned := p.Changes[index]
	made := planned.WithIssueIDs(func(creator int) int64 { return p.Outcome(creator).Saved.ID })
	if creator, isNew := change.CreatorOf(min(planned.Target.ID, planned.Target.Parent)); isNew {
		made.Key, made.URL = p.Outcome(creator).Key, p.Outcome(creator).URL
	}
	for i, link := range planned.Links {
		if creator, isNew := change.CreatorOf(link.Issue.ID); isNew {
			made.Links[i].Issue.Name = p.Outcome(creator).Key
		}
	}
	return made
}
