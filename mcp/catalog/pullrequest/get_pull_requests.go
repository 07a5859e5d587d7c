package pullrequest

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type pullRequestsInput struct {
	Project      []string `json:"project" arg:"ref" doc:"Default: all"`
	Repository   string   `json:"repository" arg:"ref" doc:"Name or URL. Default: all"`
	Status       []string `json:"status" enum:"open,closed,merged,not closed" doc:"'not closed' = open"`
	Assignee     []string `json:"assignee" doc:"Names, me or none"`
	CreatedBy    []string `json:"created_by"`
	Issue        string   `json:"issue" arg:"ref"`
	Repositories bool     `json:"repositories" doc:"List repositories and clone URLs instead"`
	Cursor       string   `json:"cursor"`
}

type pullRequestListRow struct {
	view.PullRequestRow
	Issue     string `json:"issue,omitempty"`
	CreatedBy string `json:"created_by,omitempty"`
	Updated   string `json:"updated,omitempty"`
}

type repositoryRow struct {
	Repository  string `json:"repository"`
	Description string `json:"description,omitempty"`
	HTTPURL     string `json:"http_url,omitempty"`
	SSHURL      string `json:"ssh_url,omitempty"`
	Pushed      string `json:"pushed,omitempty"`
}

type pullRequestsResult struct {
	Total        int                  `json:"total"`
	PullRequests []pullRequestListRow `json:"pull_requests,omitzero"`
	Repositories []repositoryRow      `json:"repositories,omitzero"`
	Next         string               `json:"next,omitempty"`
}

var getPullRequests = tool.Read(tool.Spec{
	Name:        "get_pull_requests",
	Purpose:     "List pull requests",
	Description: "List and count pull requests, newest first in each Git repository.",
}, func(ctx context.Context, call *tool.Call, in pullRequestsInput) (answer pullRequestsResult, err error) {
	if in.Repositories && len(in.Status)+len(in.Assignee)+len(in.CreatedBy)+len(in.Issue) > 0 {
		return answer, tool.BadInput(
			"status, assignee, created_by and issue filter pull requests. Leave them out, or leave out repositories.")
	}
	call.Backlog.PrefetchZone(ctx)
	projects, repositories, err := resolve.Repositories(ctx, call.Backlog, in.Project, in.Repository, in.Repositories)
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}
	list := &pullList{call: call, zone: zone, repositories: repositories, query: url.Values{}}
	if in.Repositories {
		return list.pageOfRepositories(in.Cursor)
	}
	if err := list.setFilters(ctx, projects, in); err != nil {
		return answer, err
	}
	return list.page(ctx, in.Cursor)
})

// pullList pages through the pull requests of several repositories as if they were one list.
type pullList struct {
	call         *tool.Call
	zone         *time.Location
	repositories []resolve.ProjectRepository
	query        url.Values
	// checks are the filters that Backlog has no form for.
	checks []func(backlog.PullRequest) bool
	// counts has Backlog's count for each repository, and total their sum.
	counts []int
	total  int
}

func (l *pullList) pageOfRepositories(cursor string) (answer pullRequestsResult, err error) {
	rows := slice.Map(l.repositories, func(r resolve.ProjectRepository) repositoryRow {
		return repositoryRow{
			Repository:  r.Path(),
			Description: view.Excerpt(r.Description, l.call.TextLimit(view.LongestExcerpt)),
			HTTPURL:     r.HTTPURL,
			SSHURL:      r.SSHURL,
			Pushed:      backlog.FormatTime(r.PushedAt, l.zone),
		}
	})
	answer.Total = len(rows)
	scope := result.Scope(slice.Map(l.repositories, resolve.ProjectRepository.Path))
	answer.Repositories, answer.Next, err = result.PageList(l.call.PageBudget(), rows, scope, cursor)
	return answer, err
}

var pullStatusIDs = map[string]string{"open": "1", "not closed": "1", "closed": "2", "merged": "3"}

func (l *pullList) setFilters(ctx context.Context, projects []backlog.Project, in pullRequestsInput) error {
	session := l.call.Backlog
	for _, status := range in.Status {
		l.query.Add("statusId[]", pullStatusIDs[status])
	}
	assignees, err := search.ChoosePeople(ctx, session, projects, in.Assignee)
	if err != nil {
		return err
	}
	creators, err := search.ChoosePeople(ctx, session, projects, in.CreatedBy)
	if err != nil {
		return err
	}
	if !assignees.Send(l.query, "assigneeId[]") {
		l.checks = append(l.checks, func(pull backlog.PullRequest) bool { return assignees.Has(pull.Assignee) })
	}
	if !creators.Send(l.query, "createdUserId[]") {
		l.checks = append(l.checks, func(pull backlog.PullRequest) bool { return creators.Has(pull.CreatedBy) })
	}
	if in.Issue == "" {
		return nil
	}
	ref, err := resolve.IssueToRead(ctx, session, in.Issue)
	if err != nil {
		return err
	}
	issue, err := session.Issue(ctx, ref)
	l.query.Set("issueId[]", view.IDText(issue))
	return err
}

// maxScannedPulls caps the pull requests that are read for a filter that Backlog lacks.
const maxScannedPulls = 2000

func (l *pullList) page(ctx context.Context, cursor string) (answer pullRequestsResult, err error) {
	l.counts, err = resolve.Gather(ctx, l.repositories, func(ctx context.Context, r resolve.ProjectRepository) ([]int, error) {
		count, err := l.call.Backlog.CountPullRequests(ctx, r.Project.Key, r.Name, l.query)
		return []int{count}, err
	})
	if err != nil {
		return answer, err
	}
	for _, count := range l.counts {
		l.total += count
	}
	source := func(offset int) ([]pullRequestListRow, int, error) { return l.rowsAt(ctx, offset) }
	if len(l.checks) == 0 {
		// With the counts in its scope, a cursor notices that the rows have shifted.
		scope := result.Scope(slice.Map(l.repositories, resolve.ProjectRepository.Path), l.query, l.counts)
		answer.Total = l.total
		answer.PullRequests, answer.Next, err = result.PageSource(source, scope, cursor)
		return answer, err
	}
	if l.total > maxScannedPulls {
		return answer, tool.BadInput(
			"A filter with none or not would read %d pull requests, and the limit is %d. Name a status or a repository.",
			l.total, maxScannedPulls)
	}
	var all []pullRequestListRow
	for offset := 0; offset < l.total; {
		rows, next, err := source(offset)
		if err != nil {
			return answer, err
		}
		all, offset = append(all, rows...), next
	}
	answer.Total = len(all)
	scope := result.Scope(slice.Map(all, func(row pullRequestListRow) string { return row.Ref }))
	answer.PullRequests, answer.Next, err = result.PageList(l.call.PageBudget(), all, scope, cursor)
	return answer, err
}

// rowsAt returns one of Backlog's pages, from the repository that an offset falls in.
func (l *pullList) rowsAt(ctx context.Context, offset int) (rows []pullRequestListRow, next int, err error) {
	if offset >= l.total {
		return nil, 0, nil
	}
	index, within := 0, offset
	for within >= l.counts[index] {
		within -= l.counts[index]
		index++
	}
	repository, query := l.repositories[index], result.OffsetQuery(within, backlog.MaxPageSize)
	maps.Copy(query, l.query)
	page, err := l.call.Backlog.PullRequests(ctx, repository.Project.Key, repository.Name, query)
	if err != nil {
		return nil, 0, err
	}
	for _, pull := range page.Items {
		if slices.ContainsFunc(l.checks, func(fits func(backlog.PullRequest) bool) bool { return !fits(pull) }) {
			continue
		}
		issue, err := resolve.LinkedIssue(ctx, l.call.Backlog, pull)
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, pullRequestListRow{
			PullRequestRow: view.NewPullRequestRow(repository.Project.Key, repository.Name, pull),
			Issue:          issue.Key,
			CreatedBy:      pull.CreatedBy.Name,
			Updated:        backlog.FormatTime(pull.Updated, l.zone),
		})
	}
	return rows, offset + min(l.counts[index]-within, backlog.MaxPageSize), nil
}
