package issue

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type issueResult struct {
	view.Issue
	URL  string `json:"url,omitempty"`
	Next string `json:"next,omitempty"`
}

var getIssue = tool.Read(tool.Spec{
	Name:        "get_issue",
	Purpose:     "Read an issue's fields and description",
	Description: "One issue's fields and description, without comments.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Issue  string `json:"issue" arg:"required,ref" doc:"Key, id or URL"`
	Cursor string `json:"cursor" doc:"The last result's next"`
}) (issueResult, error) {
	ref, err := call.Backlog.IssueRef(in.Issue)
	if err != nil {
		return issueResult{}, err
	}
	call.Backlog.PrefetchZone(ctx)
	issue, err := call.Backlog.Issue(ctx, ref)
	if err != nil {
		return issueResult{}, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return issueResult{}, err
	}
	answer := issueResult{Issue: view.NewIssue(issue, zone), URL: call.Backlog.IssueURL(issue.Key)}
	if issue.ParentID != 0 {
		if answer.Parent, err = call.Backlog.IssueKeyOf(ctx, issue.ParentID); err != nil && !backlog.IsMissing(err) {
			return issueResult{}, err
		}
	}
	budget := result.FullBudget()
	budget.Spend(answer)
	answer.Next, err = answer.AddTexts(issue, budget, in.Cursor)
	return answer, err
})
