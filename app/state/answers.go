package state

import (
	"context"
	"slices"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/proposal"
)

// Allow approves a waiting proposal, except for the changes at the indexes in skip.
// With forAWhile, its client may go on in the same projects for 15 minutes.
func (p *Proposals) Allow(waiting *proposal.Proposal, skip []int, forAWhile bool, done func(error)) {
	p.answer(waiting.ID, done, func(current *proposal.Proposal) error {
		// The grant comes first, or the client's next call could overtake it.
		if forAWhile && current.State == proposal.Waiting {
			if err := p.grant(current); err != nil {
				return err
			}
		}
		return p.Store.Allow(current, skip)
	})
}

// Deny refuses a waiting proposal. The reason goes to the model.
func (p *Proposals) Deny(waiting *proposal.Proposal, reason string, done func(error)) {
	p.answer(waiting.ID, done, func(current *proposal.Proposal) error { return p.Store.Deny(current, reason) })
}

// Stop ends a batch for good.
func (p *Proposals) Stop(id string, done func(error)) { p.answer(id, done, p.Store.Stop) }

// answer works on a copy of its own, because an answer changes the proposal that it is given.
func (p *Proposals) answer(id string, done func(error), decide func(*proposal.Proposal) error) {
	p.loop.Do(func(context.Context) error {
		defer p.wake()
		current, err := p.Store.Get(id)
		if err != nil {
			return err
		}
		return decide(current)
	}, done)
}

func (p *Proposals) grant(waiting *proposal.Proposal) error {
	var granted []activity.AccessChange
	for _, index := range waiting.Pending() {
		for _, project := range waiting.Changes[index].Projects() {
			line := activity.AccessChange{
				Subject: activity.Grant, Space: waiting.Space.URL, Project: project.Key, ProjectID: project.ID,
				Name: waiting.Client, From: activity.Off, To: activity.On, Wider: true,
			}
			if !slices.Contains(granted, line) {
				granted = append(granted, line)
			}
		}
	}
	if err := p.log.AppendAccess(activity.App, granted); err != nil {
		return err
	}
	return approval.GrantFor(p.home, waiting)
}
