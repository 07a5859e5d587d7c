package catalog

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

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
	Purpose:     "Open a pull request",
	Description: "Open a pull request from a pushed branch into base.",
}, func(ctx context.Context, call *tool.Call, in addPullRequestInput) ([]tool.Change, error) {
	summary, branch, base := strings.TrimSpace(in.Summary), strings.TrimSpace(in.Branch), strings.TrimSpace(in.Base)
	if summary == "" || branch == "" || base == "" || branch == base {
		return nil, tool.BadInput("A pull request needs a summary, and two different branches: branch has the changes, and base is to receive them.")
	}
	_, found, err := resolve.Repositories(ctx, call.Backlog, nil, in.Repository, false)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 || text.Tidy(in.Repository) == "" {
		return nil, tool.BadInput("Name one repository. Choose from: %s.", strings.Join(slice.Map(found, resolve.ProjectRepository.Path), ", "))
	}
	repository, project := found[0], found[0].Project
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
	change.Key, change.Linked = repository.Path(), linked
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		if err := files.send(ctx, session, form); err != nil {
			return tool.Item{}, err
		}
		pull, err := backlog.Send[backlog.PullRequest](ctx, session, backlog.Write{Method: http.MethodPost, Path: backlog.PullRequestsPath(view.IDText(project), view.IDText(repository)), Form: form})
		if err != nil {
			return tool.Item{}, err
		}
		ref := repository.PullRequest(pull.Number)
		return tool.Item{Key: ref.String(), URL: session.PullRequestURL(ref)}, nil
	}
	people.addTo(&change, form)
	files.addTo(&change)
	return []tool.Change{change}, nil
})
