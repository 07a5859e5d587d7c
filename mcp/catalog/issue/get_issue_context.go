package issue

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type issueContext struct {
	Issue         view.Issue     `json:"issue"`
	Comments      []view.Comment `json:"comments"`
	ChangeLogs    []view.Comment `json:"change_logs"`
	Relationships struct {
		Parent   *view.IssueRow  `json:"parent"`
		Children []view.IssueRow `json:"children"`
		Related  []view.IssueRow `json:"related"`
	} `json:"relationships"`
	Retrieval struct {
		SourceURL         string   `json:"source_url"`
		Partial           bool     `json:"partial"`
		CommentsTruncated bool     `json:"comments_truncated"`
		Warnings          []string `json:"warnings"`
	} `json:"retrieval"`
}

// contextParts is what was fetched. Only the issue itself must be there.
type contextParts struct {
	issue             backlog.Issue
	zone              *time.Location
	comments          backlog.Page[backlog.Comment]
	parent            backlog.Issue
	children, related []backlog.Issue

	zoneErr, commentsErr, parentErr, childrenErr, relatedErr error
}

var getIssueContext = tool.Read(tool.Spec{
	Name:        "get_issue_context",
	Purpose:     "Read an issue with its comments, history and related issues",
	Description: "Everything about one issue: fields, comments, change log, parent, children, related issues. Use it to review or work on an issue.",
	Structured:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	URL string `json:"backlog_url" arg:"required,ref" doc:"Issue URL or key"`
}) (*issueContext, error) {
	ref, err := call.Backlog.IssueRef(in.URL)
	if err != nil {
		return nil, err
	}
	// A part that stalls must leave time to answer with the others.
	ctx, cancel := context.WithTimeout(ctx, search.ScanTime)
	defer cancel()
	comments := issueThread(call.Backlog, ref)
	parts, err := fetchContext(ctx, call.Backlog, ref, comments)
	if err != nil {
		return nil, err
	}

	answer := &issueContext{Comments: []view.Comment{}, ChangeLogs: []view.Comment{}}
	answer.Retrieval.SourceURL, answer.Retrieval.Warnings = call.Backlog.IssueURL(parts.issue.Key), []string{}
	if answer.warnOf("The space's time zone is unknown, so times are in UTC", parts.zoneErr) {
		parts.zone = time.UTC
	}
	answer.Issue = view.NewIssue(parts.issue, parts.zone)
	budget := result.FullBudget()
	budget.Spend(answer)
	budget.Reserve(roomForWarnings)
	answer.addRelationships(parts, budget)
	answer.addDescription(parts.issue, budget)
	answer.addComments(ctx, parts, comments, budget)
	return answer, nil
})

const roomForWarnings = 2000

// fetchContext takes a second round trip only for a parent or children, which need the issue's ids.
func fetchContext(ctx context.Context, session *backlog.Session, ref string, comments *view.Thread) (*contextParts, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	parts := &contextParts{}
	var group sync.WaitGroup
	group.Go(func() { parts.comments, parts.commentsErr = comments.NextPage(ctx) })
	group.Go(func() { parts.related, parts.relatedErr = session.RelatedIssues(ctx, ref) })
	group.Go(func() { parts.zone, parts.zoneErr = session.Zone(ctx) })
	var err error
	if parts.issue, err = session.IssueWithChildCount(ctx, ref); err != nil {
		return nil, err
	}
	if parentID := parts.issue.ParentID; parentID != 0 {
		group.Go(func() { parts.parent, parts.parentErr = session.Issue(ctx, strconv.FormatInt(parentID, 10)) })
	}
	if children := parts.issue.Children; children == nil || children.Total > 0 {
		parts.children, parts.childrenErr = childrenOf(ctx, session, parts.issue)
	}
	group.Wait()
	return parts, nil
}

// maxChildren is more than a result has room for.
const maxChildren = 3 * backlog.MaxPageSize

func childrenOf(ctx context.Context, session *backlog.Session, parent backlog.Issue) (children []backlog.Issue, err error) {
	for offset := 0; offset < maxChildren; offset += backlog.MaxPageSize {
		page, err := session.Issues(ctx, url.Values{
			"projectId[]": {strconv.FormatInt(parent.ProjectID, 10)}, "parentIssueId[]": {strconv.FormatInt(parent.ID, 10)},
			"sort": {"created"}, "order": {"asc"}, "count": {strconv.Itoa(backlog.MaxPageSize)}, "offset": {strconv.Itoa(offset)},
		})
		children = append(children, page.Items...)
		if err != nil || page.Fetched < backlog.MaxPageSize {
			return children, err
		}
	}
	return children, nil
}

func (c *issueContext) warn(format string, args ...any) {
	c.Retrieval.Partial = true
	c.Retrieval.Warnings = append(c.Retrieval.Warnings, fmt.Sprintf(format, args...))
}

func (c *issueContext) warnOf(what string, err error) (failed bool) {
	if err != nil {
		c.warn("%s: %s", what, text.Shorten(err.Error(), 200))
	}
	return err != nil
}

func (c *issueContext) addRelationships(parts *contextParts, budget *result.Budget) {
	if parts.parent.ID != 0 {
		c.Relationships.Parent = new(view.NewIssueRow(parts.parent, parts.zone))
		budget.Spend(c.Relationships.Parent)
	}
	if backlog.KindOf(parts.parentErr) != backlog.Hidden {
		c.warnOf("The parent is missing", parts.parentErr)
	}
	rows := func(issues []backlog.Issue) []view.IssueRow {
		share := budget.Share(4)
		rows := []view.IssueRow{}
		for _, issue := range issues {
			row := view.NewIssueRow(issue, parts.zone)
			if !share.Take(row) {
				break
			}
			rows = append(rows, row)
		}
		budget.Spend(rows)
		return rows
	}
	c.Relationships.Related, c.Relationships.Children = rows(parts.related), rows(parts.children)
	c.warnOf("Related issues are missing", parts.relatedErr)
	c.warnOf("Children are missing", parts.childrenErr)
	if shown := len(c.Relationships.Children); shown < len(parts.children) {
		c.warn("Only %d children fit. get_issues with parent %s lists all.", shown, c.Issue.Key)
	}
	if left := parts.related[len(c.Relationships.Related):]; len(left) > 0 {
		keys := backlog.Names(left)
		budget.Spend(keys)
		c.warn("These related issues did not fit: %v. get_issue reads each.", keys)
	}
}

func (c *issueContext) addDescription(issue backlog.Issue, budget *result.Budget) {
	next, _ := c.Issue.AddTexts(issue, budget, "")
	if next != "" {
		c.warn("The description or a long custom field is cut. get_issue with issue %s and cursor %s continues it.", issue.Key, next)
	}
}

func (c *issueContext) addComments(ctx context.Context, parts *contextParts, comments *view.Thread, budget *result.Budget) {
	more, err := true, parts.commentsErr
	if err == nil {
		more, err = comments.Read(ctx, parts.comments, func(comment backlog.Comment) bool {
			text := view.NewComment(comment, parts.zone)
			changes := view.Comment{ID: text.ID, By: text.By, At: text.At, Changes: text.Changes}
			text.Changes = nil
			if text.Content != "" {
				// The comment with the same id says who and when.
				changes.By, changes.At = "", ""
			}
			var added []view.Comment
			if text.Content != "" {
				added = append(added, text)
			}
			if len(changes.Changes) > 0 {
				added = append(added, changes)
			}
			if !budget.Take(added) {
				return false
			}
			for _, view := range added {
				if view.Content != "" {
					c.Comments = append(c.Comments, view)
				} else {
					c.ChangeLogs = append(c.ChangeLogs, view)
				}
			}
			return true
		})
	}
	if c.Retrieval.CommentsTruncated = more; more {
		c.warnOf("Comments could not be read", err)
		c.warn("Newer comments and changes are left out. get_issue_comments with issue %s and cursor %s continues them; with last in place of cursor it gives the newest.",
			c.Issue.Key, result.Cursor(commentsScope+c.Issue.Key, comments.After, 0))
	}
}

func issueThread(session *backlog.Session, ref string) *view.Thread {
	return &view.Thread{Fetch: func(ctx context.Context, query url.Values) (backlog.Page[backlog.Comment], error) {
		return session.IssueComments(ctx, ref, query)
	}}
}
