package commit

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// recentlyFinished is how many finished proposals Statuses lists.
const recentlyFinished = 10

// Statuses returns the user's open and recent proposals in a space, newest first, or the one with an id.
// A proposal that touches a project that the space now hides is left out.
func (c *Committer) Statuses(ctx context.Context, session *backlog.Session, served space.Served, id string) ([]change.Status, error) {
	me, err := session.Myself(ctx)
	if err != nil {
		return nil, err
	}
	zone, err := session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	isShown := func(p *proposal.Proposal) bool {
		return p.Space.URL == served.URL && p.UserID == me.ID && p.Undoes == "" && !touchesHidden(p, served)
	}
	var found []*proposal.Proposal
	if id == "" {
		found = slices.DeleteFunc(c.Proposals.Unfinished(), func(p *proposal.Proposal) bool { return !isShown(p) || !p.OutlivesCall() })
		slices.Reverse(found)
		found = append(found, c.Proposals.Finished(recentlyFinished, isShown)...)
	} else if p, err := c.Proposals.Get(id); err == nil && isShown(p) {
		found = append(found, p)
	} else {
		return nil, backlog.Errorf(backlog.NotFound,
			"No change has the id %q. They are kept for seven days; leave id out to list the recent ones.", text.Shorten(id, 40))
	}
	statuses := make([]change.Status, len(found))
	for i, p := range found {
		statuses[i] = change.Status{ID: p.ID, State: string(p.State), Undone: p.Undone, Tool: p.Tool, At: p.At, Report: p.Report(zone)}
		c.followHeld(p, statuses[i].Report.Items, zone)
		if p.State == proposal.Denied {
			statuses[i].Reason = p.Reason
		}
	}
	return statuses, nil
}

// followHeld replaces each item that an earlier proposal holds with its current result there.
func (c *Committer) followHeld(p *proposal.Proposal, items []change.Item, zone *time.Location) {
	reports := map[string]change.Report{}
	for i, item := range items {
		if item.Proposal == "" {
			continue
		}
		if _, loaded := reports[item.Proposal]; !loaded {
			holder, err := c.Proposals.Get(item.Proposal)
			if err != nil {
				continue
			}
			reports[item.Proposal] = holder.Report(zone)
		}
		items[i] = reports[item.Proposal].Items[p.Outcome(i).Index]
		items[i].Proposal = item.Proposal
	}
}

func touchesHidden(p *proposal.Proposal, served space.Served) bool {
	for _, planned := range p.Changes {
		for _, project := range planned.Projects() {
			// The titles of the user's notifications can be of any project.
			if served.Level(project.Backlog()) == settings.Hidden || project.ID == 0 && !served.Guard().ShowsAll {
				return true
			}
		}
	}
	return false
}
