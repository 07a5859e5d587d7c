package proposal

import (
	"errors"
	"fmt"
	"log/slog"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
)

// ErrDecided means that the proposal was answered, ended or withdrawn first.
var ErrDecided = errors.New("the proposal was already answered or has ended")

const longestReason = 1000

// Allow approves a waiting proposal, except for the changes at the indexes in skip.
// A process that holds its user's key then makes it. Only the user's own request may lead here.
func (s *Store) Allow(p *Proposal, skip []int) error {
	return s.decide(p, event{To: Running, Approved: true, Skip: skip})
}

// Deny refuses a waiting proposal. The model receives the reason, which may be empty.
func (s *Store) Deny(p *Proposal, reason string) error {
	return s.decide(p, event{To: Denied, Reason: text.Shorten(reason, longestReason)})
}

// Stop ends a proposal for good. A write that is on its way still lands.
func (s *Store) Stop(p *Proposal) error {
	return s.decide(p, event{To: Stopped, Reason: "The user stopped it."})
}

// Replace ends a proposal whose changes a later call has taken over.
func (s *Store) Replace(p *Proposal) error {
	return s.decide(p, event{To: Stopped, Reason: "A later call took its place."})
}

func (s *Store) decide(p *Proposal, decision event) error {
	decision.By = activity.NewID()
	if err := s.record(p, true, decision); err != nil {
		return err
	}
	// The journal may have moved on already, so the decision counts if it was ever in force.
	if !p.decisions[decision.By] {
		return fmt.Errorf("%w: it is %s", ErrDecided, p.State)
	}
	if !p.State.IsOpen() {
		s.Log(p)
	}
	return nil
}

// Enter moves a proposal to a state on behalf of the process that makes it.
func (s *Store) Enter(p *Proposal, state State, reason string) error {
	return s.record(p, false, event{To: state, Reason: reason})
}

// SetOutcome records what became of one change. An Unknown one is written just
// before its request leaves, and has to outlive a loss of power.
func (s *Store) SetOutcome(p *Proposal, index int, outcome change.Outcome) error {
	return s.record(p, outcome.Result == change.Unknown, event{Index: index, Outcome: &outcome})
}

// MarkUndone records that what the proposal changed was taken back.
func (s *Store) MarkUndone(p *Proposal) error { return s.record(p, false, event{Undone: true}) }

// CanUndo reports whether anything that the proposal made can be taken back.
func (p *Proposal) CanUndo() bool {
	if p.Undone || p.Undoes != "" {
		return false
	}
	for index, outcome := range p.outcomes {
		if index < len(p.Changes) {
			if _, ok := p.Changes[index].Inverse(outcome); ok {
				return true
			}
		}
	}
	return false
}

// Log brings the activity log's line up to date for a proposal that moved on after its call had ended.
func (s *Store) Log(p *Proposal) {
	entry, err := s.log.Find(p.Call)
	if err != nil {
		entry = activity.Entry{ID: p.Call, Time: p.At, Client: p.Client, Transport: p.Transport, Tool: p.Tool, Space: p.Space.URL, Demo: p.Space.Demo}
	}
	entry.Outcome, entry.Reason = p.logOutcome()
	entry.Undoable = entry.Undoable || p.CanUndo()
	writes := 0
	for _, outcome := range p.outcomes {
		if outcome.WasSaved() {
			writes++
		}
	}
	entry.Writes = max(entry.Writes, writes)
	if err := s.log.Append(entry); err != nil {
		slog.Warn("the activity log does not show what became of a proposal", "id", p.ID, "cause", err)
	}
}

func (p *Proposal) logOutcome() (activity.Outcome, string) {
	switch p.State {
	case Waiting:
		return activity.Waiting, ""
	case Running:
		return activity.Waiting, activity.ReasonInBackground
	case Denied:
		return activity.Denied, "denied"
	case Expired:
		return activity.Denied, "no_answer"
	case Stopped:
		return activity.Cancelled, ""
	}
	for _, outcome := range p.outcomes {
		if outcome.Error != "" {
			return activity.Error, "failed"
		}
	}
	return activity.OK, ""
}
