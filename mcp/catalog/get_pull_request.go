package catalog

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type pullRequestResult struct {
	pullRequestRow
	URL string `json:"url,omitempty"`
	auditView
	Merged      string        `json:"merged,omitempty"`
	Closed      string        `json:"closed,omitempty"`
	Attachments []string      `json:"attachments,omitempty"`
	Description string        `json:"description,omitempty"`
	Issue       *issueView    `json:"issue,omitempty"`
	Comments    []commentView `json:"comments"`
	Warnings    []string      `json:"warnings,omitempty"`
	Next        string        `json:"next,omitempty"`
}

var getPullRequest = tool.Read(tool.Spec{
	Name:        "get_pull_request",
	Description: "A pull request with its comments and linked issue. Backlog's API has no diffs; use git.",
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref" doc:"URL or PROJECT/repository#number"`
	Cursor      string `json:"cursor"`
}) (answer pullRequestResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	typed, err := pullRequestRef(ctx, call.Backlog, in.PullRequest)
	if err != nil {
		return answer, err
	}
	firstComments := func() (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, typed, backlog.After(0))
	}
	if in.Cursor == "" {
		firstComments = startNow(firstComments)
	}
	pull, ref, err := findPullRequest(ctx, call.Backlog, typed.String())
	if err != nil {
		return answer, err
	}
	comments := &thread{call: call, kind: "pull_request_comment", fetch: func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, ref, query)
	}}
	var described int64
	scope := ref.String() + pull.Description
	if err := result.ReadCursor(in.Cursor, scope, &described, &comments.after, &comments.offset); err != nil {
		return answer, err
	}
	if in.Cursor != "" || ref != typed {
		firstComments = func() (backlog.Page[backlog.Comment], error) { return comments.nextPage(ctx) }
	}
	page, err := firstComments()
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}

	answer = pullRequestResult{pullRequestRow: newPullRequestRow(ref, pull), Comments: []commentView{}}
	budget := result.FullBudget()
	if in.Cursor == "" {
		answer.URL, answer.auditView, answer.Attachments = call.Backlog.PullRequestURL(ref), newAuditView(pull.Audit, zone), distinctNames(pull.Attachments)
		if answer.Merged = backlog.FormatTime(pull.MergedAt.Time, zone); answer.Merged == "" {
			answer.Closed = backlog.FormatTime(pull.ClosedAt.Time, zone)
		}
		answer.addIssue(ctx, call, pull, budget.Share(3), zone)
	}
	budget.Spend(answer)
	rest := pull.Description[min(described, int64(len(pull.Description))):]
	answer.Description = budget.TakeText(rest)
	notePullRequest(call, pull, len(answer.Description) == len(rest))
	// A comment that is cut still brings its changes whole.
	more := len(answer.Description) < len(rest) || rest != "" && len(page.Items) > 0 && !budget.Share(1).Take(newCommentView(page.Items[0], zone))
	if !more {
		answer.Comments, more, err = comments.views(ctx, page, budget, zone)
	}
	if more {
		answer.Next = result.Cursor(scope, described+int64(len(answer.Description)), comments.after, comments.offset)
	}
	return answer, err
})

func (r *pullRequestResult) addIssue(ctx context.Context, call *tool.Call, pull backlog.PullRequest, budget *result.Budget, zone *time.Location) {
	issue, err := linkedIssue(ctx, call.Backlog, pull)
	if err != nil {
		r.Warnings = append(r.Warnings, "The linked issue could not be read: "+text.Shorten(err.Error(), 200))
	}
	if issue.ID == 0 {
		return
	}
	r.Issue = new(newIssueView(issue, zone))
	next, _ := r.Issue.addTexts(issue, budget, "")
	if noteIssue(call, issue, next == ""); next != "" {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The issue's text is cut. get_issue with issue %s and cursor %s continues it.", issue.Key, next))
	}
}
