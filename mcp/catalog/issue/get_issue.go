package issue

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

type issueResult struct {
	view.Issue
	URL string `json:"url,omitempty"`
	// TextVersion comes with the end of the texts. A cursor fits only while they are unchanged.
	TextVersion string `json:"text_version,omitempty"`
	Next        string `json:"next,omitempty"`
}

var getIssue = tool.Read(tool.Spec{
	Name:        "get_issue",
	Purpose:     "Read an issue's fields and description",
	Description: "One issue's fields and description, without comments.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Issue  string `json:"issue" arg:"required,ref" alias:"backlog_url" doc:"Key, id or URL"`
	Cursor string `json:"cursor"`
}) (answer issueResult, err error) {
	ref, err := resolve.IssueToRead(ctx, call.Backlog, in.Issue)
	if err != nil {
		return answer, err
	}
	call.Backlog.PrefetchZone(ctx)
	issue, err := call.Backlog.Issue(ctx, ref)
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}
	answer = issueResult{Issue: view.NewIssue(issue, zone), URL: call.Backlog.IssueURL(issue.Key), TextVersion: issue.TextVersion()}
	if issue.ParentID != 0 {
		answer.Parent, err = call.Backlog.IssueKeyOf(ctx, issue.ParentID)
		if err != nil && !backlog.IsMissing(err) {
			return answer, err
		}
	}
	budget := call.FullBudget()
	budget.Spend(answer)
	answer.Next, err = answer.AddTexts(issue, budget, in.Cursor)
	if answer.Next != "" {
		answer.TextVersion = ""
	}
	return answer, err
})
