package pullrequest

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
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
		return answer, tool.BadInput("status, assignee, created_by and issue filter pull requests. Leave them out, or leave out repositories.")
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
	if !in.Repositories {
		query, err := in.query(ctx, call.Backlog, projects)
		if err != nil {
			return answer, err
		}
		return listPullRequests(ctx, call.Backlog, repositories, query, slices.ContainsFunc(in.Assignee, search.IsNone), zone, in.Cursor)
	}
	rows := slice.Map(repositories, func(r resolve.ProjectRepository) repositoryRow {
		return repositoryRow{r.Path(), view.Excerpt(r.Description, 300), r.HTTPURL, r.SSHURL, backlog.FormatTime(r.PushedAt, zone)}
	})
	answer.Total = len(rows)
	answer.Repositories, answer.Next, err = result.PageList(result.PageBudget(), rows, result.Scope(slice.Map(repositories, resolve.ProjectRepository.Path)), in.Cursor)
	return answer, err
})

func (in pullRequestsInput) query(ctx context.Context, session *backlog.Session, projects []backlog.Project) (url.Values, error) {
	query := url.Values{}
	for _, status := range in.Status {
		query.Add("statusId[]", map[string]string{"open": "1", "not closed": "1", "closed": "2", "merged": "3"}[status])
	}
	for parameter, names := range map[string][]string{"assigneeId[]": in.Assignee, "createdUserId[]": in.CreatedBy} {
		for _, name := range names {
			if parameter == "assigneeId[]" && search.IsNone(name) {
				continue
			}
			person, err := search.Person(ctx, session, projects, name)
			if err != nil {
				return nil, err
			}
			query.Add(parameter, strconv.FormatInt(person.ID, 10))
		}
	}
	if in.Issue != "" {
		ref, err := session.IssueRef(in.Issue)
		if err != nil {
			return nil, err
		}
		issue, err := session.Issue(ctx, ref)
		if err != nil {
			return nil, err
		}
		query.Set("issueId[]", strconv.FormatInt(issue.ID, 10))
	}
	return query, nil
}

// maxScannedPulls caps the pull requests that are read to find those without an assignee.
const maxScannedPulls = 2000

// listPullRequests pages through the repositories as if they were one list.
func listPullRequests(ctx context.Context, session *backlog.Session, repositories []resolve.ProjectRepository, query url.Values, orUnassigned bool, zone *time.Location, cursor string) (answer pullRequestsResult, err error) {
	// Backlog has no filter for an empty assignee, so then all assignees are checked here.
	assignees := append(slices.Clone(query["assigneeId[]"]), "0")
	if orUnassigned {
		query.Del("assigneeId[]")
	}
	counts, err := resolve.Gather(ctx, repositories, func(ctx context.Context, r resolve.ProjectRepository) ([]int, error) {
		count, err := session.CountPullRequests(ctx, r.Project.Key, r.Name, query)
		return []int{count}, err
	})
	if err != nil {
		return answer, err
	}
	for _, count := range counts {
		answer.Total += count
	}
	source := func(offset int) (rows []pullRequestListRow, next int, err error) {
		if offset >= answer.Total {
			return nil, 0, nil
		}
		index, within := 0, offset
		for ; within >= counts[index]; index++ {
			within -= counts[index]
		}
		r, paged := repositories[index], result.OffsetQuery(within, backlog.MaxPageSize)
		maps.Copy(paged, query)
		page, err := session.PullRequests(ctx, r.Project.Key, r.Name, paged)
		if err != nil {
			return nil, 0, err
		}
		for _, pull := range page.Items {
			if orUnassigned && !slices.Contains(assignees, strconv.FormatInt(pull.Assignee.ID, 10)) {
				continue
			}
			issue, err := resolve.LinkedIssue(ctx, session, pull)
			if err != nil {
				return nil, 0, err
			}
			rows = append(rows, pullRequestListRow{view.NewPullRequestRow(r.Project.Key, r.Name, pull), issue.Key, pull.CreatedBy.Name, backlog.FormatTime(pull.Updated, zone)})
		}
		return rows, offset + min(counts[index]-within, backlog.MaxPageSize), nil
	}
	// With the counts in its scope, a cursor notices that the rows have shifted.
	scope := result.Scope(slice.Map(repositories, resolve.ProjectRepository.Path), query, counts, assignees, orUnassigned)
	if !orUnassigned {
		answer.PullRequests, answer.Next, err = result.PageSource(source, scope, cursor)
		return answer, err
	}
	if answer.Total > maxScannedPulls {
		return answer, tool.BadInput("Assignee none would read %d pull requests, and the limit is %d. Name a status or a repository.", answer.Total, maxScannedPulls)
	}
	var all, rows []pullRequestListRow
	for offset := 0; offset < answer.Total; all = append(all, rows...) {
		if rows, offset, err = source(offset); err != nil {
			return answer, err
		}
	}
	answer.Total = len(all)
	answer.PullRequests, answer.Next, err = result.PageList(result.PageBudget(), all, scope, cursor)
	return answer, err
}
