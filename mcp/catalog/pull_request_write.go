package catalog

import (
	"cmp"
	"context"
	"net/url"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

// pullRequestLinks are the people and the issue that a pull request can name.
type pullRequestLinks struct {
	Issue    string   `json:"issue" arg:"ref"`
	Assignee string   `json:"assignee"`
	Notify   []string `json:"notify"`
}

// values also returns the project of the issue, on whose page the link shows.
func (in pullRequestLinks) values(ctx context.Context, call *tool.Call, project backlog.Project) (values fieldValues, linked []backlog.Project, err error) {
	if in.Assignee != "" {
		person, err := call.Backlog.Member(ctx, project.Key, in.Assignee)
		if err != nil {
			return nil, nil, pointToClear(err, in.Assignee)
		}
		values = append(values, chosenValue("assignee", "assigneeId", person))
	}
	if in.Issue == "" {
		return values, nil, nil
	}
	issue, err := readTarget(ctx, call, in.Issue)
	return append(values, issueLinkValue(issue.Issue)), []backlog.Project{issue.project}, pointToClear(err, in.Issue)
}

func issueLinkValue(issue backlog.Issue) fieldValue {
	return chosenValue("issue", "issueId", backlog.IfSet(issue)...)
}

func checkPullRequest(project backlog.Project, summary, description, oldDescription string) error {
	return cmp.Or(checkLength("summary", summary, longestSummary), checkLength("description", description, longestDescription), checkNotation(project, description, oldDescription))
}

// pullRequestToChange returns a pull request, and an edit of it that has no values yet.
func pullRequestToChange(ctx context.Context, call *tool.Call, text string) (backlog.PullRequest, edit, error) {
	call.Backlog.Projects().Prefetch(ctx)
	pull, ref, err := resolve.PullRequest(ctx, call.Backlog, text)
	if err != nil {
		return pull, edit{}, err
	}
	project, err := resolve.ChangeableProject(ctx, call, pull.ProjectID)
	return pull, edit{kind: "pull_request", path: pullRequestPath(pull), project: project, key: ref.String(), title: pull.Summary, url: call.Backlog.PullRequestURL(ref), extra: url.Values{}}, err
}

// pullRequestPath goes by ids, which outlast a renamed project or repository.
func pullRequestPath(pull backlog.PullRequest) string {
	return backlog.Path("/projects/%s/git/repositories/%s/pullRequests/%s", pull.ProjectID, pull.RepositoryID, pull.Number)
}

func pullRequestValues(ctx context.Context, session *backlog.Session, pull backlog.PullRequest) (fieldValues, error) {
	assignee := chosenValue("assignee", "assigneeId", backlog.IfSet(pull.Assignee)...)
	issue, err := resolve.LinkedIssue(ctx, session, pull)
	link := issueLinkValue(issue)
	if issue.ID == 0 && (pull.Issue != nil || pull.IssueIsHidden) {
		// Unlike any other value, so that neither an edit nor an undo takes the link for none.
		link = plainValue("issue", "issueId", "hidden")
	}
	return fieldValues{plainValue("summary", "summary", pull.Summary), longValue("description", "description", pull.Description), assignee, link}, err
}
