package issue

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
)

// contextParts is an issue, and the functions that await what else is on its way. Any of those may fail.
type contextParts struct {
	issue             backlog.Issue
	thread            *view.Thread
	zone              func() (*time.Location, error)
	firstComments     func() (backlog.Page[backlog.Comment], error)
	parent            func() (backlog.Issue, error)
	children, related func() ([]backlog.Issue, error)
	pullRequests      func() ([]view.PullRequestRow, error)
}

// fetchContext takes a second round trip only for what needs the issue's ids.
func fetchContext(ctx context.Context, session *backlog.Session, ref string) (parts *contextParts, err error) {
	awaitIssue := safe.Start(func() (backlog.Issue, error) { return session.IssueWithChildCount(ctx, ref) })
	thread := view.IssueThread(ctx, session, ref)
	parts = &contextParts{
		thread:        thread,
		zone:          safe.Start(func() (*time.Location, error) { return session.Zone(ctx) }),
		firstComments: safe.Start(func() (backlog.Page[backlog.Comment], error) { return thread.NextPage(ctx) }),
		related:       safe.Start(func() ([]backlog.Issue, error) { return session.RelatedIssues(ctx, ref) }),
	}
	issue, err := awaitIssue()
	if err != nil {
		return nil, err
	}
	parts.issue = issue
	session.PrefetchMyself(ctx)
	parts.parent = safe.Start(func() (backlog.Issue, error) { return parentOf(ctx, session, issue) })
	parts.children = safe.Start(func() ([]backlog.Issue, error) { return childrenOf(ctx, session, issue) })
	parts.pullRequests = safe.Start(func() ([]view.PullRequestRow, error) { return pullRequestsOf(ctx, session, issue) })
	return parts, nil
}

func parentOf(ctx context.Context, session *backlog.Session, child backlog.Issue) (backlog.Issue, error) {
	if child.ParentID == 0 {
		return backlog.Issue{}, nil
	}
	return session.Issue(ctx, strconv.FormatInt(child.ParentID, 10))
}

// maxChildren is more than a result has room for.
const maxChildren = 3 * backlog.MaxPageSize

func childrenOf(ctx context.Context, session *backlog.Session, parent backlog.Issue) (children []backlog.Issue, err error) {
	if parent.Children != nil && parent.Children.Total == 0 {
		return nil, nil
	}
	for offset := 0; offset < maxChildren; offset += backlog.MaxPageSize {
		query := result.OffsetQuery(offset, backlog.MaxPageSize)
		query.Set("projectId[]", strconv.FormatInt(parent.ProjectID, 10))
		query.Set("parentIssueId[]", view.IDText(parent))
		query.Set("sort", "created")
		query.Set("order", "asc")
		page, err := session.Issues(ctx, query)
		children = append(children, page.Items...)
		if err != nil || page.Fetched < backlog.MaxPageSize {
			return children, err
		}
	}
	return children, nil
}

// maxRepositories caps the requests for an issue's pull requests, which take one for each repository.
const maxRepositories = 10

func pullRequestsOf(ctx context.Context, session *backlog.Session, issue backlog.Issue) ([]view.PullRequestRow, error) {
	project, err := session.ProjectByID(ctx, issue.ProjectID)
	if err != nil || project.UseGit != nil && !*project.UseGit {
		return nil, unlessOutOfReach(err)
	}
	repositories, err := session.Repositories(project.Key).All(ctx)
	if err != nil {
		return nil, unlessOutOfReach(err)
	}
	var skipped error
	if len(repositories) > maxRepositories {
		skipped = fmt.Errorf("only the %d repositories pushed to last were searched. get_pull_requests with issue %s searches all",
			maxRepositories, issue.Key)
		lastPushedFirst := func(a, b backlog.Repository) int { return b.PushedAt.Compare(a.PushedAt) }
		repositories = slices.SortedFunc(slices.Values(repositories), lastPushedFirst)[:maxRepositories]
	}
	query := url.Values{"issueId[]": {view.IDText(issue)}, "count": {strconv.Itoa(backlog.MaxPageSize)}}
	rows, err := resolve.Gather(ctx, repositories, func(ctx context.Context, in backlog.Repository) ([]view.PullRequestRow, error) {
		page, err := session.PullRequests(ctx, project.Key, in.Name, query)
		return slice.Map(page.Items, func(pull backlog.PullRequest) view.PullRequestRow {
			return view.NewPullRequestRow(project.Key, in.Name, pull)
		}), err
	})
	return rows, cmp.Or(unlessOutOfReach(err), skipped)
}

// unlessOutOfReach drops the error of a role or plan that has no Git, since nothing that the user could see is missing then.
func unlessOutOfReach(err error) error {
	if backlog.IsMissing(err) || backlog.KindOf(err) == backlog.Forbidden {
		return nil
	}
	return err
}
