package pullrequest

import (
	"context"
	"fmt"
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
	view.PullRequestRow
	URL string `json:"url,omitempty"`
	view.Audit
	Merged      string   `json:"merged,omitempty"`
	Closed      string   `json:"closed,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	Description string   `json:"description,omitempty"`
	// TextVersion comes with the end of the description.
	TextVersion string         `json:"text_version,omitempty"`
	Issue       *view.Issue    `json:"issue,omitempty"`
	Matches     *int           `json:"matches,omitempty"`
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
	Keyword     string `json:"keyword" doc:"Only comments with this"`
	Cursor      string `json:"cursor"`
}) (*pullRequestResult, error) {
	session := call.Backlog
	session.PrefetchZone(ctx)
	session.PrefetchMyself(ctx)
	typed, err := resolve.PullRequestRef(ctx, session, in.PullRequest)
	if err != nil {
		return nil, err
	}
	r := reading{session: session, thread: view.PullRequestThread(ctx, session, typed)}
	searches := text.Tidy(in.Keyword) != ""
	if in.Cursor == "" || searches {
		// The comments are fetched alongside the pull request, and again if the repository was misspelled.
		thread := r.thread
		r.awaitComments = safe.Start(func() (backlog.Page[backlog.Comment], error) { return thread.NextPage(ctx) })
	}
	if r.pull, r.ref, err = resolve.PullRequest(ctx, session, typed.String()); err != nil {
		return nil, err
	}
	if r.ref != typed {
		r.thread, r.awaitComments = view.PullRequestThread(ctx, session, r.ref), nil
	}
	row := view.NewPullRequestRow(r.ref.Project, r.ref.Repository, r.pull)
	r.answer = pullRequestResult{PullRequestRow: row, Comments: []view.Comment{}}
	if searches {
		return &r.answer, r.search(ctx, in.Keyword, in.Cursor)
	}
	return &r.answer, r.read(ctx, call.FullBudget(), in.Cursor)
})

// reading is one call of get_pull_request.
type reading struct {
	session *backlog.Session
	pull    backlog.PullRequest
	ref     backlog.PullRequestRef
	thread  *view.Thread
	// awaitComments is nil unless the right page of comments is already on its way.
	awaitComments func() (backlog.Page[backlog.Comment], error)
	answer        pullRequestResult
}

func (r *reading) comments(ctx context.Context) (backlog.Page[backlog.Comment], error) {
	if r.awaitComments != nil {
		return r.awaitComments()
	}
	return r.thread.NextPage(ctx)
}

func (r *reading) search(ctx context.Context, keyword, cursor string) error {
	page, err := r.comments(ctx)
	if err != nil {
		return err
	}
	found, err := r.thread.Search(ctx, page, keyword)
	if err != nil {
		return err
	}
	r.answer.Matches = new(len(found))
	r.answer.Comments, r.answer.Next, err = result.PageList(result.PageBudget(), found, result.TypedScope(r.ref, keyword), cursor)
	return err
}

// read gives the description and then the comments, from where a cursor stands.
func (r *reading) read(ctx context.Context, budget *result.Budget, cursor string) error {
	answer, thread, description := &r.answer, r.thread, r.pull.Description
	var described int64
	scope := r.ref.String() + description
	if cursor != "" {
		if err := result.ReadCursor(cursor, scope, &described, &thread.After, &thread.Offset, &thread.CutDigest); err != nil {
			return err
		}
	}
	page, err := r.comments(ctx)
	if err != nil {
		return err
	}
	zone, err := r.session.Zone(ctx)
	if err != nil {
		return err
	}
	if cursor == "" {
		r.addDetails(zone)
		r.addIssue(ctx, budget.Share(3), zone)
	}
	budget.Spend(answer)
	rest := description[min(described, int64(len(description))):]
	answer.Description = budget.TakeText(rest)
	more := len(answer.Description) < len(rest)
	if !more && (rest != "" || cursor == "") {
		answer.TextVersion = text.Version(description)
	}
	// A comment that is cut still brings its changes whole, so it waits for a result of its own.
	if rest != "" && len(page.Items) > 0 && !budget.Share(1).Take(thread.Whole(page.Items[0], zone)) {
		more = true
	}
	if !more {
		answer.Comments, more, err = thread.Views(ctx, page, budget)
	}
	if more {
		answer.Next = result.Cursor(scope, described+int64(len(answer.Description)), thread.After, thread.Offset, thread.CutDigest)
	}
	return err
}

func (r *reading) addDetails(zone *time.Location) {
	r.answer.URL = r.session.PullRequestURL(r.ref)
	r.answer.Audit = view.NewAudit(r.pull.Audit, zone)
	r.answer.Attachments = view.DistinctNames(r.pull.Attachments)
	r.answer.Merged = backlog.FormatTime(r.pull.MergedAt.Time, zone)
	if r.answer.Merged == "" {
		r.answer.Closed = backlog.FormatTime(r.pull.ClosedAt.Time, zone)
	}
}

func (r *reading) addIssue(ctx context.Context, budget *result.Budget, zone *time.Location) {
	answer := &r.answer
	issue, err := resolve.LinkedIssue(ctx, r.session, r.pull)
	if err != nil {
		answer.Warnings = append(answer.Warnings, "The linked issue could not be read: "+text.Shorten(err.Error(), 200))
	}
	if issue.ID == 0 {
		return
	}
	answer.Issue = new(view.NewIssue(issue, zone))
	if next, _ := answer.Issue.AddTexts(issue, budget, ""); next != "" {
		answer.Warnings = append(answer.Warnings,
			fmt.Sprintf("The issue's text is cut. get_issue with issue %s and cursor %s continues it.", issue.Key, next))
	}
}
