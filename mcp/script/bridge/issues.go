package bridge

import (
	"context"
	"net/url"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
)

func (b *Bridge) viewer(ctx context.Context) (viewer, error) {
	zone, err := b.session.Zone(ctx)
	return viewer{zone}, err
}

func (b *Bridge) viewIssues(ctx context.Context, issues []backlog.Issue, err error) ([]issueView, error) {
	if err != nil {
		return nil, err
	}
	view, err := b.viewer(ctx)
	if err != nil {
		return nil, err
	}
	views := slice.Map(issues, view.issue)
	for i := range views {
		views[i].Copy = len(b.copies) + i
	}
	b.copies = append(b.copies, issues...)
	return views, nil
}

func (b *Bridge) issue(ctx context.Context, in query) (*issueView, error) {
	ref, err := b.session.IssueRef(in.Name)
	if err != nil {
		// No issue has such a key. A URL's error is worth telling, since it may be of another space.
		if !backlog.IsURL(in.Name) {
			err = nil
		}
		return nil, err
	}
	b.session.PrefetchZone(ctx)
	issue, err := b.session.Issue(ctx, ref)
	views, err := b.viewIssues(ctx, []backlog.Issue{issue}, err)
	if err != nil {
		return nil, unlessMissing(err)
	}
	return &views[0], nil
}

// issueQuery selects the issues of a project, or with an ID that issue's children.
func issueQuery(in query) url.Values {
	values := url.Values{"projectId[]": {strconv.FormatInt(in.ProjectID, 10)}}
	if in.ID != 0 {
		values.Set("parentIssueId[]", strconv.FormatInt(in.ID, 10))
	}
	return values
}

func (b *Bridge) countIssues(ctx context.Context, in query) (int, error) {
	return b.session.CountIssues(ctx, issueQuery(in))
}

// issues go oldest first, so that a script's own changes do not shift the pages.
func (b *Bridge) issues(ctx context.Context, in query) (found page[issueView], err error) {
	values := issueQuery(in)
	values.Set("sort", "created")
	values.Set("order", "asc")
	values.Set("offset", strconv.FormatInt(in.From, 10))
	values.Set("count", strconv.Itoa(backlog.MaxPageSize))
	fetched, err := b.session.Issues(ctx, values)
	if fetched.Fetched == backlog.MaxPageSize {
		found.Next = in.From + backlog.MaxPageSize
	}
	found.Items, err = b.viewIssues(ctx, fetched.Items, err)
	return found, err
}

func (b *Bridge) related(ctx context.Context, in query) ([]issueView, error) {
	issues, err := b.session.RelatedIssues(ctx, strconv.FormatInt(in.ID, 10))
	return b.viewIssues(ctx, issues, err)
}

type commentView struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
	auditView
}

// comments leaves out the entries that only record a change.
func (b *Bridge) comments(ctx context.Context, in query) (found page[commentView], err error) {
	fetched, err := b.session.IssueComments(ctx, strconv.FormatInt(in.ID, 10), backlog.After(in.From))
	if fetched.Fetched == backlog.MaxPageSize {
		found.Next = fetched.LastID
	}
	found.Items = []commentView{}
	for _, comment := range fetched.Items {
		if comment.Content != "" && comment.ID > in.From {
			audit := backlog.Audit{CreatedBy: comment.CreatedBy, Created: comment.Created, Updated: comment.Updated}
			found.Items = append(found.Items, commentView{comment.ID, comment.Content, viewAudit(audit)})
		}
	}
	return found, err
}
