package pullrequest

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// pullRequestLinks are the people and the issue that a pull request can name.
type pullRequestLinks struct {
	Issue    string   `json:"issue" arg:"ref"`
	Assignee string   `json:"assignee"`
	Notify   []string `json:"notify"`
}

// values also gives the change the project of the issue, on whose page the link shows.
func (in pullRequestLinks) values(ctx context.Context, call *tool.Call, c *change.Change) (values record.Values, err error) {
	if in.Assignee != "" {
		person, err := call.Backlog.Member(ctx, c.Project.Key, in.Assignee)
		if err != nil {
			return nil, draft.PointToClear(err, in.Assignee)
		}
		values.Set(record.Assignee, record.Chosen(person))
	}
	if in.Issue != "" {
		issue, err := draft.NewIssues(call).Target(ctx, in.Issue)
		if err != nil {
			return nil, err
		}
		values.Set(record.LinkedIssue, record.Chosen(issue))
		c.AlsoIn = append(c.AlsoIn, change.In(issue.Project))
	}
	return values, nil
}

// checkTexts checks a change's summary and description, and notifies whom they mention.
func (in pullRequestLinks) checkTexts(ctx context.Context, call *tool.Call, c *change.Change, project backlog.Project, old string) error {
	description := c.Value(record.Description).Text
	if err := draft.CheckLength("summary", c.Value(record.Summary).Text, draft.LongestSummary); err != nil {
		return err
	}
	if err := draft.CheckLength("description", description, draft.LongestDescription); err != nil {
		return err
	}
	for _, edit := range c.Edits {
		if edit.Field != record.Description {
			continue
		}
		if err := draft.CheckWriting(call, project.TextFormat, edit); err != nil {
			return err
		}
	}
	if c.Saves() {
		return draft.AddRecipients(ctx, call, c, in.Notify, description, old)
	}
	if len(in.Notify) > 0 {
		c.Notes = append(c.Notes, "Nobody is notified of a pull request that stays as it is. Add a comment for that.")
	}
	return nil
}

// target is a pull request that the call may change.
type target struct {
	backlog.PullRequest
	project backlog.Project
	// change does nothing yet.
	change change.Change
}

func findTarget(ctx context.Context, call *tool.Call, typed string) (target, error) {
	call.Backlog.Projects().Prefetch(ctx)
	pull, ref, err := resolve.PullRequest(ctx, call.Backlog, typed)
	if err != nil {
		return target{}, err
	}
	project, err := resolve.ChangeableProject(ctx, call, pull.ProjectID)
	c := change.Change{
		Action: change.Update, Target: record.PullRequestRef(pull), Project: change.In(project),
		Key: ref.String(), Title: pull.Summary, URL: call.Backlog.PullRequestURL(ref),
	}
	return target{PullRequest: pull, project: project, change: c}, err
}
