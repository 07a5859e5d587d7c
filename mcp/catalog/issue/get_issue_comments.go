package issue

import (
	"context"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// commentsScope, with the issue, is what a cursor into its comments fits.
const commentsScope = "comments"

type commentsResult struct {
	Total    int            `json:"total"`
	Comments []view.Comment `json:"comments"`
	Next     string         `json:"next,omitempty"`
}

var getIssueComments = tool.Read(tool.Spec{
	Name:        "get_issue_comments",
	Purpose:     "Read an issue's comments",
	Description: "An issue's comments and field changes, oldest first.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Issue  string `json:"issue" arg:"required,ref" doc:"Key, id or URL; a comment's URL starts there"`
	Last   int    `json:"last" doc:"Only this many of the newest"`
	Cursor string `json:"cursor" doc:"The last result's next"`
}) (answer commentsResult, err error) {
	ref, err := call.Backlog.IssueRef(in.Issue)
	if err != nil {
		return answer, err
	}
	comments := issueThread(call.Backlog, ref)
	if err := result.ReadCursor(in.Cursor, commentsScope+ref, &comments.After, &comments.Offset); err != nil {
		return answer, err
	}
	if link, _ := backlog.ParseLink(call.Backlog.URL(), in.Issue); link.Comment != 0 && in.Cursor == "" && in.Last == 0 {
		comments.After = link.Comment - 1
	}
	var page backlog.Page[backlog.Comment]
	var zone *time.Location
	var group safe.Group
	group.Go(func() (err error) {
		if in.Last > 0 && in.Cursor == "" {
			page, err = comments.LastPage(ctx, in.Last)
		} else {
			page, err = comments.NextPage(ctx)
		}
		return err
	})
	group.Go(func() (err error) { answer.Total, err = call.Backlog.CountIssueComments(ctx, ref); return err })
	group.Go(func() (err error) { zone, err = call.Backlog.Zone(ctx); return err })
	if err := group.Wait(); err != nil {
		return answer, err
	}
	budget := result.PageBudget()
	if in.Last > 0 {
		budget = result.FullBudget()
	}
	var more bool
	if answer.Comments, more, err = comments.Views(ctx, page, budget, zone); more {
		answer.Next = result.Cursor(commentsScope+ref, comments.After, comments.Offset)
	}
	return answer, err
})
