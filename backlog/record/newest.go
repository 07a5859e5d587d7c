package record

import (
	"context"
	"net/url"
	"strconv"

	"backlog-mcp/backlog"
)

// Newest returns the items that were last created where ref points, newest
// first where Backlog orders them. It is how a create whose reply was lost is found.
func Newest(ctx context.Context, session *backlog.Session, ref Ref) ([]Record, error) {
	me, err := session.Myself(ctx)
	if err != nil {
		return nil, err
	}
	project := strconv.FormatInt(ref.Project, 10)
	count := strconv.Itoa(backlog.MaxPageSize)
	mine := []string{strconv.FormatInt(me.ID, 10)}
	latest := url.Values{"projectId[]": {project}, "sort": {"created"}, "order": {"desc"}, "offset": {"0"}, "count": {count}}
	switch ref.Kind {
	case Issue:
		latest["createdUserId[]"] = mine
		page, err := session.Issues(ctx, latest)
		if err != nil {
			return nil, err
		}
		return backlog.Each(ctx, page.Items, func(ctx context.Context, issue backlog.Issue) (Record, error) {
			return OfIssue(ctx, session, issue)
		})
	case IssueComment, PullRequestComment:
		return newestComments(ctx, session, ref)
	case Document:
		page, err := session.Documents(ctx, latest)
		return records(page.Items, OfDocument), err
	case PullRequest:
		query := url.Values{"createdUserId[]": mine, "count": {count}}
		page, err := session.PullRequests(ctx, project, strconv.FormatInt(ref.Repository, 10), query)
		return records(page.Items, OfPullRequest), err
	case Wiki:
		pages, err := session.Wikis(ctx, project, "")
		return records(pages, OfWiki), err
	case Project:
		projects, err := backlog.Get[[]projectReply](ctx, session, ref.listPath())
		return records(projects, projectReply.record), err
	}
	// Milestones and categories are told apart by their names alone.
	named, err := backlog.Get[[]backlog.Item](ctx, session, ref.listPath())
	return records(named, func(item backlog.Item) Record { return ofCategory(ref, item) }), err
}

func newestComments(ctx context.Context, session *backlog.Session, ref Ref) ([]Record, error) {
	parent := strconv.FormatInt(ref.Parent, 10)
	newest := backlog.Before(0, backlog.MaxPageSize)
	toRecord := func(comment backlog.Comment) Record { return OfComment(ref, comment) }
	if ref.Kind == IssueComment {
		page, err := session.IssueComments(ctx, parent, newest)
		return records(page.Items, toRecord), err
	}
	pull := backlog.PullRequestRef{Project: strconv.FormatInt(ref.Project, 10), Repository: strconv.FormatInt(ref.Repository, 10), Number: parent}
	page, err := session.PullRequestComments(ctx, pull, newest)
	return records(page.Items, toRecord), err
}

func records[T any](items []T, toRecord func(T) Record) []Record {
	converted := make([]Record, len(items))
	for i, item := range items {
		converted[i] = toRecord(item)
	}
	return converted
}
