package pullrequest

import (
	"context"
	"strings"

	"backlog-mcp/backlog/record"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addPullRequest = tool.Write(tool.Spec{
	Name:        "add_pull_request",
	Description: "Open a pull request from a pushed branch into base.",
	Purpose:     "Open a pull request",
}, func(ctx context.Context, call *tool.Call, in struct {
	Repository  string `json:"repository" arg:"required,ref" doc:"PROJECT/name"`
	Branch      string `json:"branch" arg:"required"`
	Base        string `json:"base" arg:"required"`
	Summary     string `json:"summary" arg:"required"`
	Description string `json:"description" arg:"required"`
	pullRequestLinks
	Files []string `json:"files" doc:"Full local paths"`
	tool.Repeatable
}) ([]change.Change, error) {
	values := draft.Given(draft.Line(record.Summary, in.Summary), draft.Line(record.Branch, in.Branch), draft.Line(record.Base, in.Base))
	if len(values) < 3 || values.Get(record.Branch).Same(values.Get(record.Base)) {
		return nil, tool.BadInput("A pull request needs a summary, and two different branches: branch has the changes, and base is to receive them.")
	}
	values.Set(record.Description, record.Text(in.Description))
	_, found, err := resolve.Repositories(ctx, call.Backlog, nil, in.Repository, false)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 || draft.IsBlank(in.Repository) {
		return nil, tool.BadInput("Name one repository. Choose from: %s.", strings.Join(slice.Map(found, resolve.ProjectRepository.Path), ", "))
	}
	repository, project := found[0], found[0].Project
	if err := call.MayChange(project); err != nil {
		return nil, err
	}
	c := draft.Creation(record.PullRequest, project, values.Get(record.Summary).Text, values)
	c.Key, c.Target.Repository = repository.Path(), repository.ID
	links, err := in.values(ctx, call, &c)
	if err != nil {
		return nil, err
	}
	c.Edits = append(c.Edits, change.Edits(nil, links)...)
	if err := in.checkTexts(ctx, call, &c, project, ""); err != nil {
		return nil, err
	}
	uploads, err := draft.ReadUploads(call, in.Files)
	uploads.AddTo(&c)
	return []change.Change{c}, err
})
