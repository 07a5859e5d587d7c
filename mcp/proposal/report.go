package proposal

import (
	"time"

	"backlog-mcp/mcp/change"
)

// Report says what has become of each change so far. Times are in zone.
func (p *Proposal) Report(zone *time.Location) change.Report {
	report := change.Report{ID: p.ID}
	if p.State == Stopped {
		report.Stopped = p.Reason
	}
	for i := range p.Changes {
		report.Add(p.Made(i), p.shownOutcome(i), zone)
	}
	return report
}

// shownOutcome gives a change that the journal has not settled the result that the proposal's state implies.
func (p *Proposal) shownOutcome(index int) change.Outcome {
	outcome := p.Outcome(index)
	switch {
	case outcome.IsSettled():
	case p.Changes[index].DoesNothing() && !outcome.Repeats.IsZero():
		outcome.Result = change.AlreadyDone
	case p.Changes[index].DoesNothing():
		outcome.Result = change.Unchanged
	case p.State == Waiting:
		outcome.Result = change.Waiting
	case p.State == Running:
		outcome.Result = change.Running
	case p.State == Denied && outcome.Result == change.NotTried:
		outcome.Result = change.Denied
	}
	return outcome
}
