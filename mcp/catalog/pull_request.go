package catalog

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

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
}) (result pullRequestResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	typed, err := pullRequestRef(ctx, call.Backlog, in.PullRequest)
	if err != nil {
		return result, err
	}
	firstComments := func() (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, typed, backlog.After(0))
	}
	if in.Cursor == "" {
		firstComments = startNow(firstComments)
	}
	pull, ref, err := findPullRequest(ctx, call.Backlog, typed.String())
	if err != nil {
		return result, err
	}
	comments := &thread{call: call, kind: "pull_request_comment", fetch: func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return call.Backlog.PullRequestComments(ctx, ref, query)
	}}
	var described int64
	scope := ref.String() + pull.Description
	if err := tool.ReadCursor(in.Cursor, scope, &described, &comments.after, &comments.offset); err != nil {
		return result, err
	}
	if in.Cursor != "" || ref != typed {
		firstComments = func() (backlog.Page[backlog.Comment], error) { return comments.nextPage(ctx) }
	}
	page, err := firstComments()
	if err != nil {
		return result, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return result, err
	}

	result = pullRequestResult{pullRequestRow: newPullRequestRow(ref, pull), Comments: []commentView{}}
	budget := tool.FullBudget()
	if in.Cursor == "" {
		result.URL, result.auditView, result.Attachments = call.Backlog.PullRequestURL(ref), newAuditView(pull.Audit, zone), distinctNames(pull.Attachments)
		if result.Merged = backlog.FormatTime(pull.MergedAt.Time, zone); result.Merged == "" {
			result.Closed = backlog.FormatTime(pull.ClosedAt.Time, zone)
		}
		result.addIssue(ctx, call, pull, budget.Share(3), zone)
	}
	budget.Spend(result)
	rest := pull.Description[min(described, int64(len(pull.Description))):]
	result.Description = budget.TakeText(rest)
	notePullRequest(call, pull, len(result.Description) == len(rest))
	// A comment that is cut still brings its changes whole.
	more := len(result.Description) < len(rest) || rest != "" && len(page.Items) > 0 && !budget.Share(1).Take(newCommentView(page.Items[0], zone))
	if !more {
		result.Comments, more, err = comments.views(ctx, page, budget, zone)
	}
	if more {
		result.Next = tool.Cursor(scope, described+int64(len(result.Description)), comments.after, comments.offset)
	}
	return result, err
})

func (r *pullRequestResult) addIssue(ctx context.Context, call *tool.Call, pull backlog.PullRequest, budget *tool.Budget, zone *time.Location) {
	issue, err := linkedIssue(ctx, call.Backlog, pull)
	if err != nil {
		r.Warnings = append(r.Warnings, "The linked issue could not be read: "+backlog.Shorten(err.Error(), 200))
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

// linkedIssue returns the zero Issue if there is none to show. Backlog may send only its id.
func linkedIssue(ctx context.Context, session *backlog.Session, pull backlog.PullRequest) (backlog.Issue, error) {
	if pull.Issue == nil {
		return backlog.Issue{}, nil
	}
	if pull.Issue.Key != "" {
		return *pull.Issue, nil
	}
	issue, err := session.Issue(ctx, strconv.FormatInt(pull.Issue.ID, 10))
	if backlog.IsMissing(err) {
		return backlog.Issue{}, nil
	}
	return issue, err
}

// findPullRequest looks the repository up only after a miss, for its spelling or for the candidates.
func findPullRequest(ctx context.Context, session *backlog.Session, text string) (pull backlog.PullRequest, ref backlog.PullRequestRef, err error) {
	if ref, err = pullRequestRef(ctx, session, text); err != nil {
		return pull, ref, err
	}
	if pull, err = session.PullRequest(ctx, ref); !backlog.IsMissing(err) {
		return pull, ref, err
	}
	repository, lookupErr := session.Repositories(ref.Project).Find(ctx, ref.Repository)
	switch {
	case backlog.KindOf(lookupErr) == backlog.BadInput:
		err = lookupErr
	case lookupErr == nil && repository.Name != ref.Repository:
		ref.Repository = repository.Name
		pull, err = session.PullRequest(ctx, ref)
	}
	return pull, ref, err
}

// pullRequestRef also takes repository#number, if only one project has that repository.
func pullRequestRef(ctx context.Context, session *backlog.Session, text string) (ref backlog.PullRequestRef, err error) {
	name, number, _ := strings.Cut(backlog.Tidy(text), "#")
	if name == "" || strings.Contains(name, "/") || !backlog.IsID(number) {
		return session.PullRequestRef(text)
	}
	_, found, err := findRepositories(ctx, session, nil, name, true)
	if err != nil {
		return ref, err
	}
	if len(found) != 1 {
		return ref, tool.BadInput("Pass PROJECT/repository#number, with one of: %s.", strings.Join(mapped(found, projectRepository.path), ", "))
	}
	return backlog.PullRequestRef{Project: found[0].project.Key, Repository: found[0].Name, Number: number}, nil
}
