package catalog

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

const maxRelatedIssues = 50

// issueLink is a related issue that is to be added or removed.
type issueLink struct {
	other backlog.Issue
	add   bool
}

func (l issueLink) request(issueID int64) applyFunc {
	if l.add {
		return request(http.MethodPost, backlog.Path("/issues/%s/relatedIssues", issueID), url.Values{"targetIssueId": {fmt.Sprint(l.other.ID)}})
	}
	return request(http.MethodDelete, backlog.Path("/issues/%s/relatedIssues/%s", issueID, l.other.ID), nil)
}

func (l issueLink) undo(issue backlog.Issue) tool.Undo {
	return undoSteps(undoStep{Kind: linkStep, ProjectID: issue.ProjectID, Key: issue.Key, IssueID: issue.ID, OtherID: l.other.ID, Added: l.add})
}

// linkPlan is the changes to one issue's related issues. Each is a request of its own.
type linkPlan struct {
	links     []issueLink
	removeAll bool
}

func (p *linkPlan) name(ctx context.Context, d *issueDraft, refs []string, add bool) error {
	if len(refs) > maxRelatedIssues {
		return tool.BadInput("Backlog allows %d related issues on one issue.", maxRelatedIssues)
	}
	for _, ref := range refs {
		other, err := d.other(ctx, ref)
		if err != nil {
			return err
		}
		p.links = slices.DeleteFunc(p.links, func(link issueLink) bool { return link.other.ID == other.ID })
		if other.ID != d.issue.ID {
			p.links = append(p.links, issueLink{other, add})
		}
	}
	return nil
}

// settle leaves only the links that change something, and that no earlier
// issue of the call changes from its other end.
func (p *linkPlan) settle(ctx context.Context, d *issueDraft, taken map[[2]int64]bool) error {
	if len(p.links) == 0 && !p.removeAll {
		return nil
	}
	related, err := d.call.Backlog.RelatedIssues(ctx, fmt.Sprint(d.issue.ID))
	if err != nil {
		return err
	}
	linked := map[int64]bool{}
	for _, other := range related {
		linked[other.ID] = true
		if p.removeAll && !slices.ContainsFunc(p.links, func(link issueLink) bool { return link.other.ID == other.ID }) {
			p.links = append(p.links, issueLink{other: other})
		}
	}
	p.links = slices.DeleteFunc(p.links, func(link issueLink) bool {
		pair := [2]int64{min(d.issue.ID, link.other.ID), max(d.issue.ID, link.other.ID)}
		needless := linked[link.other.ID] == link.add || taken[pair]
		taken[pair] = true
		return needless
	})
	return nil
}

// addTo shows the links in a change. A link appears on both issues, so both projects' levels count.
func (p *linkPlan) addTo(ctx context.Context, call *tool.Call, change *tool.Change) error {
	for _, link := range p.links {
		project, err := resolve.ChangeableProject(ctx, call, link.other.ProjectID)
		if err != nil {
			return err
		}
		field := approval.Field{Name: "related", New: link.other.Key + " " + link.other.Summary}
		if !link.add {
			field.Old, field.New = field.New, ""
		}
		change.Linked, change.Fields, change.Unchanged = append(change.Linked, project), append(change.Fields, field), false
	}
	return nil
}

// send makes the links after the issue's own write, and adds each to the item.
func (p *linkPlan) send(ctx context.Context, session *backlog.Session, issue backlog.Issue, item tool.Item) (tool.Item, error) {
	for _, link := range p.links {
		if _, err := link.request(issue.ID)(ctx, session); err != nil {
			if item.Undo != nil {
				err = fmt.Errorf("%s is saved and needs no repeat, but its related issues are not, from %s on. %w", issue.Key, link.other.Key, err)
			}
			return item, err
		}
		undo := link.undo(issue)
		if item.Undo != nil {
			undo = joinUndo(*item.Undo, undo)
		}
		changed := tool.FieldChange{Field: "related", To: link.other.Key}
		if !link.add {
			changed.From, changed.To = changed.To, ""
		}
		item.Undo, item.Changes = &undo, append(item.Changes, changed)
	}
	return item, nil
}
