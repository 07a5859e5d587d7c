package pullrequest

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type pullRequestResult struct {
	pullRequestRow
	URL string `json:"url,omitempty"`
	view.Audit
	Merged      string         `json:"merged,omitempty"`
	Closed      string         `json:"closed,omitempty"`
	Attachments []string       `json:"attachments,omitempty"`
	Description string         `json:"description,omitempty"`
	Issue       *view.Issue    `json:"issue,omitempty"`
	Comments    []view.Comment `json:"comments"`
	Warnings    []string       `json:"warnings,omitempty"`
	Next        string         `json:"next,omitempty"`
}

var getPullRequest = tool.Read(tool.Spec{
	Name:        "get_pull_request",
	Purpose:     "Read a pull request with its comments",
	Description: "A pull request with its comments and linked issue. Backlog's API has no diffs; use git.",
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref" doc:"URL or PROJECT/repository#number"`
	Cursor      string `json:"cursor"`
}) (answer pullRequestResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	typed, err := resolve.PullRequestRef(ctx, call.Backlog, in.PullRequest)
	if err != nil {
		return answer, err
	}
	firstComments := func() (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, typed, backlog.After(0))
	}
	if in.Cursor == "" {
		firstComments = safe.Start(firstComments)
	}
	pull, ref, err := resolve.PullRequest(ctx, call.Backlog, typed.String())
	if err != nil {
		return answer, err
	}
	comments := &view.Thread{Fetch: func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, ref, query)
	}}
	var described int64
	scope := ref.String() + pull.Description
	if err := result.ReadCursor(in.Cursor, scope, &described, &comments.After, &comments.Offset); err != nil {
		return answer, err
	}
	if in.Cursor != "" || ref != typed {
		firstComments = func() (backlog.Page[backlog.Comment], error) { return comments.NextPage(ctx) }
	}
	page, err := firstComments()
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}

	answer = pullRequestResult{pullRequestRow: newPullRequestRow(ref, pull), Comments: []view.Comment{}}
	budget := result.FullBudget()
	if in.Cursor == "" {
		answer.URL, answer.Audit, answer.Attachments = call.Backlog.PullRequestURL(ref), view.NewAudit(pull.Audit, zone), view.DistinctNames(pull.Attachments)
		if answer.Merged = backlog.FormatTime(pull.MergedAt.Time, zone); answer.Merged == "" {
			answer.Closed = backlog.FormatTime(pull.ClosedAt.Time, zone)
		}
		answer.addIssue(ctx, call, pull, budget.Share(3), zone)
	}
	budget.Spend(answer)
	rest := pull.Description[min(described, int64(len(pull.Description))):]
	answer.Description = budget.TakeText(rest)
	// A comment that is cut still brings its changes whole.
	more := len(answer.Description) < len(rest) || rest != "" && len(page.Items) > 0 && !budget.Share(1).Take(view.NewComment(page.Items[0], zone))
	if !more {
		answer.Comments, more, err = comments.Views(ctx, page, budget, zone)
	}
	if more {
		answer.Next = result.Cursor(scope, described+int64(len(answer.Description)), comments.After, comments.Offset)
	}
	return answer, err
})

func (r *pullRequestResult) addIssue(ctx context.Context, call *tool.Call, pull backlog.PullRequest, budget *result.Budget, zone *time.Location) {
	issue, err := resolve.LinkedIssue(ctx, call.Backlog, pull)
	if err != nil {
		r.Warnings = append(r.Warnings, "The linked issue could not be read: "+text.Shorten(err.Error(), 200))
	}
	if issue.ID == 0 {
		return
	}
	r.Issue = new(view.NewIssue(issue, zone))
	next, _ := r.Issue.AddTexts(issue, budget, "")
	if next != "" {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The issue's text is cut. get_issue with issue %s and cursor %s continues it.", issue.Key, next))
	}
}

type pullRequestRow struct {
	// Ref is PROJECT/repository#number, which the tools take.
	Ref      string `json:"pull_request"`
	Summary  string `json:"summary"`
	Status   string `json:"status"`
	Branch   string `json:"branch"`
	Base     string `json:"base"`
	Assignee string `json:"assignee,omitempty"`
}

func newPullRequestRow(ref backlog.PullRequestRef, pull backlog.PullRequest) pullRequestRow {
	return pullRequestRow{ref.String(), pull.Summary, pull.Status.Name, pull.Branch, pull.Base, pull.Assignee.Name}
}
