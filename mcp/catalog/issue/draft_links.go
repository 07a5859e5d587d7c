package issue

import (
	"context"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

const maxRelatedIssues = 50

// link adds or removes related issues, and keeps the others.
func (d *issueDraft) link(ctx context.Context, names []string, add bool) error {
	if len(names) > maxRelatedIssues {
		return tool.BadInput("Backlog allows %d related issues on one issue.", maxRelatedIssues)
	}
	for _, name := range names {
		other, err := d.issues.Find(ctx, name)
		if err == nil && other.ID != d.issue.ID {
			err = d.linkTo(ctx, other, add)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *issueDraft) linkTo(ctx context.Context, other backlog.Issue, add bool) error {
	held, err := d.relatedNow(ctx)
	if err != nil {
		return err
	}
	link := change.Link{Issue: backlog.Item{ID: other.ID, Name: other.Key}, Summary: other.Summary, Add: add}
	link.AsAsked = slices.Contains(backlog.IDs(held), other.ID) == add
	d.change.Links = slices.DeleteFunc(d.change.Links, func(earlier change.Link) bool { return earlier.Issue.ID == other.ID })
	d.change.Links = append(d.change.Links, link)
	if link.AsAsked {
		return nil
	}
	// A link shows on both issues, so both projects' levels count.
	project, err := resolve.ChangeableProject(ctx, d.call, other.ProjectID)
	d.change.AlsoIn = append(d.change.AlsoIn, change.In(project))
	return err
}

func (d *issueDraft) unlinkAll(ctx context.Context) error {
	if slices.ContainsFunc(d.change.Links, func(link change.Link) bool { return link.Add }) {
		return tool.BadInput("related is both given and in clear. Pass it in one place.")
	}
	held, err := d.relatedNow(ctx)
	if err != nil {
		return err
	}
	for _, other := range held {
		if err := d.linkTo(ctx, other, false); err != nil {
			return err
		}
	}
	return nil
}

// relatedNow reads the issue's links once. An issue that is still to be created has none.
func (d *issueDraft) relatedNow(ctx context.Context) ([]backlog.Issue, error) {
	if d.related == nil && d.issue.ID > 0 {
		held, err := d.call.Backlog.RelatedIssues(ctx, strconv.FormatInt(d.issue.ID, 10))
		if err != nil {
			return nil, err
		}
		d.related = append([]backlog.Issue{}, held...)
	}
	return d.related, nil
}
