package pullrequest

import (
	"context"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

type updatePullRequestInput struct {
	PullRequest string               `json:"pull_request" arg:"required,ref"`
	Summary     string               `json:"summary"`
	Description string               `json:"description"`
	TextVersion string               `json:"text_version"`
	Edits       []change.Replacement `json:"edits" doc:"Of the description"`
	pullRequestLinks
	Clear []string `json:"clear" enum:"issue,assignee"`
	tool.Repeatable
}

var updatePullRequest = tool.Write(tool.Spec{
	Name:        "update_pull_request",
	Description: "Change a pull request. The API cannot merge or close.",
	Purpose:     "Change a pull request",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updatePullRequestInput) ([]change.Change, error) {
	pull, err := findTarget(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	c, current := &pull.change, record.OfPullRequest(pull.PullRequest)
	wanted, err := in.wanted(ctx, call, c)
	if err != nil {
		return nil, err
	}
	if wanted.Has(record.LinkedIssue) {
		if err := pull.addOldIssue(ctx, call, &current); err != nil {
			return nil, err
		}
	}
	c.Edits = change.Edits(current.Values, wanted)
	description, given, err := draft.DescriptionEdit(current, in.Description, in.Edits, in.TextVersion)
	if err != nil {
		return nil, err
	}
	if given {
		c.Edits = append(c.Edits, description)
	}
	if len(c.Edits) == 0 {
		return nil, fmt.Errorf("%w To empty a field, name it in clear.", draft.NothingGiven())
	}
	c.Clash = draft.CheckTextVersion(current, c.Edits, in.TextVersion, "get_pull_request")
	err = in.checkTexts(ctx, call, c, pull.project, pull.Description)
	return []change.Change{*c}, err
})

func (in updatePullRequestInput) wanted(ctx context.Context, call *tool.Call, c *change.Change) (record.Values, error) {
	wanted, err := in.values(ctx, call, c)
	if err != nil {
		return nil, err
	}
	for _, name := range in.Clear {
		field := record.Assignee
		if name == record.LinkedIssue.Name {
			field = record.LinkedIssue
		}
		if !wanted.Get(field).IsEmpty() {
			return nil, tool.BadInput("%s is both given and in clear. Pass one or the other.", name)
		}
		wanted.Set(field, record.Value{})
	}
	return append(wanted, draft.Given(draft.Line(record.Summary, in.Summary))...), nil
}

// addOldIssue names the issue that a new link takes the pull request from, whose project's level counts too.
func (t *target) addOldIssue(ctx context.Context, call *tool.Call, current *record.Record) error {
	old, err := resolve.LinkedIssue(ctx, call.Backlog, t.PullRequest)
	if err != nil {
		return err
	}
	if old.ID != 0 {
		project, err := call.Backlog.ProjectByID(ctx, old.ProjectID)
		t.change.AlsoIn = append(t.change.AlsoIn, change.In(project))
		current.Values.Set(record.LinkedIssue, record.Chosen(old))
		return err
	}
	if t.Issue != nil || t.IssueIsHidden {
		return backlog.Errorf(backlog.Forbidden,
			"The access settings do not let this pull request's issue be changed from here. The user can change it in Backlog.")
	}
	return nil
}
