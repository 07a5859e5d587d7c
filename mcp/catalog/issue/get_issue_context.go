package issue

import (
	"context"
	"fmt"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type issueContext struct {
	Issue         view.Issue     `json:"issue"`
	TextVersion   string         `json:"text_version,omitempty"`
	Comments      []view.Comment `json:"comments"`
	ChangeLogs    []view.Comment `json:"change_logs"`
	Relationships struct {
		Parent       *view.IssueRow        `json:"parent"`
		Children     []view.IssueRow       `json:"children"`
		Related      []view.IssueRow       `json:"related"`
		PullRequests []view.PullRequestRow `json:"pull_requests,omitempty"`
	} `json:"relationships"`
	Retrieval struct {
		SourceURL         string   `json:"source_url"`
		Partial           bool     `json:"partial"`
		CommentsTruncated bool     `json:"comments_truncated"`
		Warnings          []string `json:"warnings"`
	} `json:"retrieval"`
}

var getIssueContext = tool.Read(tool.Spec{
	Name:    "get_issue_context",
	Purpose: "Read an issue with its comments, history and related issues",
	Description: "Everything about one issue: fields, comments, change log, parent, children, related issues, pull requests. " +
		"Use it to review or work on an issue.",
	Structured: true,
	Output:     tool.SchemaOf[issueContext],
}, func(ctx context.Context, call *tool.Call, in struct {
	URL string `json:"backlog_url" arg:"required,ref" alias:"issue" doc:"Issue URL, key or branch name"`
}) (*issueContext, error) {
	ref, err := resolve.IssueToRead(ctx, call.Backlog, in.URL)
	if err != nil {
		return nil, err
	}
	// A part that stalls must leave time to answer with the others.
	ctx, cancel := context.WithTimeout(ctx, search.ScanTime)
	defer cancel()
	parts, err := fetchContext(ctx, call.Backlog, ref)
	if err != nil {
		return nil, err
	}

	answer := &issueContext{TextVersion: parts.issue.TextVersion(), Comments: []view.Comment{}, ChangeLogs: []view.Comment{}}
	answer.Retrieval.SourceURL = call.Backlog.IssueURL(parts.issue.Key)
	answer.Retrieval.Warnings = []string{}
	zone, err := parts.zone()
	if err != nil {
		answer.warnOf("The space's time zone is unknown, so times are in UTC", err)
		zone = time.UTC
	}
	answer.Issue = view.NewIssue(parts.issue, zone)
	budget := call.FullBudget()
	budget.Spend(answer)
	budget.Reserve(roomForWarnings)
	answer.addRelationships(parts, budget, zone)
	answer.addDescription(parts.issue, budget)
	answer.addComments(ctx, parts, budget, zone)
	return answer, nil
})

const roomForWarnings = 2000

func (c *issueContext) warn(format string, args ...any) {
	c.Retrieval.Partial = true
	c.Retrieval.Warnings = append(c.Retrieval.Warnings, fmt.Sprintf(format, args...))
}

func (c *issueContext) warnOf(what string, err error) {
	if err != nil {
		c.warn("%s: %s", what, text.Shorten(err.Error(), 200))
	}
}

func (c *issueContext) addRelationships(parts *contextParts, budget *result.Budget, zone *time.Location) {
	links := &c.Relationships
	rowOf := func(issue backlog.Issue) view.IssueRow { return view.NewIssueRow(issue, zone) }
	parent, err := parts.parent()
	if parent.ID != 0 {
		links.Parent = new(rowOf(parent))
		budget.Spend(links.Parent)
	}
	if backlog.KindOf(err) != backlog.Hidden {
		c.warnOf("The parent is missing", err)
	}

	related, err := parts.related()
	c.warnOf("Related issues are missing", err)
	links.Related = takeQuarter(budget, slice.Map(related, rowOf))
	if left := backlog.Names(related[len(links.Related):]); len(left) > 0 {
		budget.Spend(left)
		c.warn("These related issues did not fit: %v. get_issue reads each.", left)
	}

	children, err := parts.children()
	c.warnOf("Children are missing", err)
	links.Children = takeQuarter(budget, slice.Map(children, rowOf))
	if len(links.Children) < len(children) {
		c.warn("Only %d children fit. get_issues with parent %s lists all.", len(links.Children), c.Issue.Key)
	}

	pulls, err := parts.pullRequests()
	c.warnOf("Pull requests are missing", err)
	links.PullRequests = takeQuarter(budget, pulls)
	if len(links.PullRequests) < len(pulls) {
		c.warn("Only %d pull requests fit. get_pull_requests with issue %s lists all.", len(links.PullRequests), c.Issue.Key)
	}
}

// takeQuarter returns the first rows that fit a quarter of the budget.
func takeQuarter[Row any](budget *result.Budget, rows []Row) []Row {
	share, taken := budget.Share(4), []Row{}
	for _, row := range rows {
		if !share.Take(row) {
			break
		}
		taken = append(taken, row)
	}
	budget.Spend(taken)
	return taken
}

func (c *issueContext) addDescription(issue backlog.Issue, budget *result.Budget) {
	if next, _ := c.Issue.AddTexts(issue, budget, ""); next != "" {
		c.TextVersion = ""
		c.warn("The description or a long custom field is cut. get_issue with issue %s and cursor %s continues it.", issue.Key, next)
	}
}
