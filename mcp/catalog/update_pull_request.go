package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

type updatePullRequestInput struct {
	PullRequest string        `json:"pull_request" arg:"required,ref"`
	Summary     string        `json:"summary"`
	Description string        `json:"description"`
	Edits       []replacement `json:"edits" doc:"Of the description"`
	pullRequestLinks
	Clear []string `json:"clear" enum:"issue,assignee"`
}

var updatePullRequest = tool.Write(tool.Spec{
	Name:        "update_pull_request",
	Purpose:     "Change a pull request",
	Description: "Change a pull request. The API cannot merge or close.",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updatePullRequestInput) ([]tool.Change, error) {
	pull, target, err := pullRequestToChange(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	if target.current, err = pullRequestValues(ctx, call.Backlog, pull); err != nil {
		return nil, err
	}
	links, linked, err := in.values(ctx, call, target.project)
	if err != nil {
		return nil, err
	}
	if target.wanted, err = in.wanted(pull, links); err != nil {
		return nil, err
	}
	description := target.wanted.text("description")
	if len(in.Edits) > 0 {
		target.patched = "description"
	}
	if err := cmp.Or(checkPullRequest(target.project, in.Summary, description, pull.Description), target.checkReplaced()); err != nil {
		return nil, err
	}
	if target.wanted.index("issueId") >= 0 {
		if linked, err = withOldIssue(ctx, call.Backlog, pull, linked); err != nil {
			return nil, err
		}
	}
	people, err := findRecipients(ctx, call, target.project.Key, in.Notify, description, pull.Description)
	if err != nil {
		return nil, err
	}
	change := withExtras(target.change(call), func(change *tool.Change) { people.addTo(change, target.extra) })
	if change.Linked = linked; change.Unchanged && len(in.Notify) > 0 {
		change.Notes = append(change.Notes, "Nobody is notified of a pull request that stays as it is. Add a comment for that.")
	}
	return []tool.Change{change}, nil
})

func (in updatePullRequestInput) wanted(pull backlog.PullRequest, links fieldValues) (fieldValues, error) {
	wanted := links
	for _, name := range in.Clear {
		if links.index(name+"Id") >= 0 {
			return nil, tool.BadInput("%s is both given and in clear. Pass one or the other.", name)
		}
		wanted = wanted.with(plainValue(name, name+"Id", ""))
	}
	if summary := strings.TrimSpace(in.Summary); summary != "" {
		wanted = wanted.with(plainValue("summary", "summary", summary))
	}
	switch old := pull.Description; {
	case len(in.Edits) > 0 && !isEmptyText(in.Description):
		return nil, tool.BadInput("Pass description or edits, not both.")
	case len(in.Edits) > 0:
		text, err := bodyEdit{Edits: in.Edits}.apply(old, "get_pull_request", lineGap)
		return wanted.with(longValue("description", "description", text)), err
	case isEmptyText(in.Description):
	case in.Description != old && mayBeReadCut(old):
		return nil, tool.BadInput("The description is too long to be read at once, so replacing it could lose a part. Change it with edits.")
	default:
		wanted = wanted.with(longValue("description", "description", in.Description))
	}
	if len(wanted) == 0 {
		return nil, tool.BadInput("Nothing to change was given. An empty value means not given: to empty a field, name it in clear.")
	}
	return wanted, nil
}

// withOldIssue adds the project of the issue that a new link would take the pull request from.
func withOldIssue(ctx context.Context, session *backlog.Session, pull backlog.PullRequest, linked []backlog.Project) ([]backlog.Project, error) {
	old, err := resolve.LinkedIssue(ctx, session, pull)
	switch {
	case err != nil:
		return nil, err
	case old.ID != 0:
		project, err := session.ProjectByID(ctx, old.ProjectID)
		return append(slices.Clip(linked), project), err
	case pull.Issue != nil || pull.IssueIsHidden:
		return nil, backlog.Errorf(backlog.Forbidden, "The access settings do not let this pull request's issue be changed from here. The user can change it in Backlog.")
	}
	return linked, nil
}
