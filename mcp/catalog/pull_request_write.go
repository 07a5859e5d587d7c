package catalog

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// pullRequestLinks are the people and the issue that a pull request can name.
type pullRequestLinks struct {
	Issue    string   `json:"issue" arg:"ref"`
	Assignee string   `json:"assignee"`
	Notify   []string `json:"notify"`
}

// values also returns the project of the issue, on whose page the link shows.
func (in pullRequestLinks) values(ctx context.Context, call *tool.Call, project backlog.Project) (values fieldValues, linked []backlog.Project, err error) {
	if in.Assignee != "" {
		person, err := call.Backlog.Member(ctx, project.Key, in.Assignee)
		if err != nil {
			return nil, nil, pointToClear(err, in.Assignee)
		}
		values = append(values, chosenValue("assignee", "assigneeId", person))
	}
	if in.Issue == "" {
		return values, nil, nil
	}
	issue, err := readTarget(ctx, call, in.Issue)
	return append(values, issueLinkValue(issue.Issue)), []backlog.Project{issue.project}, pointToClear(err, in.Issue)
}

func issueLinkValue(issue backlog.Issue) fieldValue {
	return chosenValue("issue", "issueId", backlog.IfSet(issue)...)
}

func checkPullRequest(project backlog.Project, summary, description, oldDescription string) error {
	return cmp.Or(checkLength("summary", summary, longestSummary), checkLength("description", description, longestDescription), checkNotation(project, description, oldDescription))
}

type addPullRequestInput struct {
	Repository  string `json:"repository" arg:"required,ref" doc:"PROJECT/name"`
	Branch      string `json:"branch" arg:"required"`
	Base        string `json:"base" arg:"required"`
	Summary     string `json:"summary" arg:"required"`
	Description string `json:"description" arg:"required"`
	pullRequestLinks
	Files []string `json:"files" doc:"Local paths to attach"`
}

var addPullRequest = tool.Write(tool.Spec{
	Name:        "add_pull_request",
	Description: "Open a pull request from a pushed branch into base.",
}, func(ctx context.Context, call *tool.Call, in addPullRequestInput) ([]tool.Change, error) {
	summary, branch, base := strings.TrimSpace(in.Summary), strings.TrimSpace(in.Branch), strings.TrimSpace(in.Base)
	if summary == "" || branch == "" || base == "" || branch == base {
		return nil, tool.BadInput("A pull request needs a summary, and two different branches: branch has the changes, and base is to receive them.")
	}
	_, found, err := findRepositories(ctx, call.Backlog, nil, in.Repository, false)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 || backlog.Tidy(in.Repository) == "" {
		return nil, tool.BadInput("Name one repository. Choose from: %s.", strings.Join(mapped(found, projectRepository.path), ", "))
	}
	repository, project := found[0], found[0].project
	if err := cmp.Or(call.MayChange(project), checkPullRequest(project, summary, in.Description, "")); err != nil {
		return nil, err
	}
	links, linked, err := in.values(ctx, call, project)
	if err != nil {
		return nil, err
	}
	people, err := findRecipients(ctx, call, project.Key, in.Notify, in.Description, "")
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	change, form := pageCreation(project, "pull_request", summary, fieldValues{
		plainValue("summary", "summary", summary), plainValue("branch", "branch", branch), plainValue("base", "base", base), longValue("description", "description", in.Description),
	}.with(links...)...)
	change.Key, change.Linked = repository.path(), linked
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		if err := files.send(ctx, session, form); err != nil {
			return tool.Item{}, err
		}
		pull, err := backlog.Send[backlog.PullRequest](ctx, session, backlog.Write{Method: http.MethodPost, Path: backlog.PullRequestsPath(idText(project), idText(repository)), Form: form})
		if err != nil {
			return tool.Item{}, err
		}
		notePullRequest(call, pull, true)
		ref := repository.pullRequest(pull.Number)
		return tool.Item{Key: ref.String(), URL: session.PullRequestURL(ref)}, nil
	}
	people.addTo(&change, form)
	files.addTo(&change)
	return []tool.Change{change}, nil
})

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
	if err := cmp.Or(checkPullRequest(target.project, in.Summary, description, pull.Description), target.checkReplaced(call)); err != nil {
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
	old, err := linkedIssue(ctx, session, pull)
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

// pullRequestToChange returns a pull request, and an edit of it that has no values yet.
func pullRequestToChange(ctx context.Context, call *tool.Call, text string) (backlog.PullRequest, edit, error) {
	call.Backlog.Projects().Prefetch(ctx)
	pull, ref, err := findPullRequest(ctx, call.Backlog, text)
	if err != nil {
		return pull, edit{}, err
	}
	project, err := changeableProject(ctx, call, pull.ProjectID)
	return pull, edit{kind: "pull_request", path: pullRequestPath(pull), project: project, key: ref.String(), title: pull.Summary, url: call.Backlog.PullRequestURL(ref), extra: url.Values{}}, err
}

// pullRequestPath goes by ids, which outlast a renamed project or repository.
func pullRequestPath(pull backlog.PullRequest) string {
	return backlog.Path("/projects/%s/git/repositories/%s/pullRequests/%s", pull.ProjectID, pull.RepositoryID, pull.Number)
}

func pullRequestValues(ctx context.Context, session *backlog.Session, pull backlog.PullRequest) (fieldValues, error) {
	assignee := chosenValue("assignee", "assigneeId", backlog.IfSet(pull.Assignee)...)
	issue, err := linkedIssue(ctx, session, pull)
	link := issueLinkValue(issue)
	if issue.ID == 0 && (pull.Issue != nil || pull.IssueIsHidden) {
		// Unlike any other value, so that neither an edit nor an undo takes the link for none.
		link = plainValue("issue", "issueId", "hidden")
	}
	return fieldValues{plainValue("summary", "summary", pull.Summary), longValue("description", "description", pull.Description), assignee, link}, err
}
