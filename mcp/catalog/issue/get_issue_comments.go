package issue

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type commentsInput struct {
	Issue   string `json:"issue" arg:"required,ref" alias:"backlog_url" doc:"Key, id or URL; a comment's URL starts there"`
	Last    int    `json:"last" doc:"Only this many of the newest"`
	Keyword string `json:"keyword" doc:"Only those with this"`
	Cursor  string `json:"cursor"`
}

type commentsResult struct {
	Total    int            `json:"total"`
	Matches  *int           `json:"matches,omitempty"`
	Comments []view.Comment `json:"comments"`
	Next     string         `json:"next,omitempty"`
}

var getIssueComments = tool.Read(tool.Spec{
	Name:        "get_issue_comments",
	Purpose:     "Read an issue's comments",
	Description: "An issue's comments and field changes, oldest first.",
}, func(ctx context.Context, call *tool.Call, in commentsInput) (answer commentsResult, err error) {
	ref, err := resolve.IssueToRead(ctx, call.Backlog, in.Issue)
	if err != nil {
		return answer, err
	}
	call.Backlog.PrefetchZone(ctx)
	call.Backlog.PrefetchMyself(ctx)
	awaitTotal := safe.Start(func() (int, error) { return call.Backlog.CountIssueComments(ctx, ref) })
	thread := view.IssueThread(ctx, call.Backlog, ref)
	if link, _ := backlog.ParseLink(call.Backlog.URL(), in.Issue); link.Comment != 0 {
		thread.After = link.Comment - 1
	}
	if text.Tidy(in.Keyword) == "" {
		answer, err = readComments(ctx, call, thread, ref, in)
	} else {
		answer, err = searchComments(ctx, thread, ref, in)
	}
	if err != nil {
		return answer, err
	}
	answer.Total, err = awaitTotal()
	return answer, err
})

func readComments(
	ctx context.Context, call *tool.Call, thread *view.Thread, ref string, in commentsInput,
) (answer commentsResult, err error) {
	if err := result.ReadCursor(in.Cursor, commentsScope+ref, &thread.After, &thread.Offset, &thread.CutDigest); err != nil {
		return answer, err
	}
	page, err := firstComments(ctx, thread, in.Last, in.Cursor == "")
	if err != nil {
		return answer, err
	}
	budget := call.PageBudget()
	if in.Last > 0 {
		budget = call.FullBudget()
	}
	var more bool
	answer.Comments, more, err = thread.Views(ctx, page, budget)
	if more {
		answer.Next = commentsCursor(ref, thread)
	}
	return answer, err
}

func searchComments(ctx context.Context, thread *view.Thread, ref string, in commentsInput) (answer commentsResult, err error) {
	page, err := firstComments(ctx, thread, in.Last, true)
	if err != nil {
		return answer, err
	}
	found, err := thread.Search(ctx, page, in.Keyword)
	if err != nil {
		return answer, err
	}
	answer.Matches = new(len(found))
	answer.Comments, answer.Next, err = result.PageList(result.PageBudget(), found, result.TypedScope(ref, in.Keyword), in.Cursor)
	return answer, err
}

func firstComments(ctx context.Context, thread *view.Thread, last int, isStart bool) (backlog.Page[backlog.Comment], error) {
	if last > 0 && isStart {
		return thread.LastPage(ctx, last)
	}
	return thread.NextPage(ctx)
}

// commentsScope, followed by the issue's key or id, ties a cursor to that issue's comments.
const commentsScope = "comments"

func commentsCursor(ref string, thread *view.Thread) string {
	return result.Cursor(commentsScope+ref, thread.After, thread.Offset, thread.CutDigest)
}
