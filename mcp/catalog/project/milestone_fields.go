package project

import (
	"context"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

type milestoneFields struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	StartDate   string `json:"start_date"`
	DueDate     string `json:"due_date"`
}

func (f milestoneFields) wanted(ctx context.Context, call *tool.Call) (record.Values, error) {
	start, err := draft.Date(ctx, call, "start_date", f.StartDate)
	if err != nil {
		return nil, err
	}
	due, err := draft.Date(ctx, call, "due_date", f.DueDate)
	if err != nil {
		return nil, err
	}
	return draft.Given(
		draft.Line(record.Name, f.Name), draft.Text(record.Description, f.Description),
		draft.Text(record.StartDate, start), draft.Text(record.ReleaseDate, due),
	), draft.CheckWriting(call, "", change.Edit{Field: record.Description, After: record.Text(f.Description)})
}

type milestoneRef struct {
	Project   string `json:"project" arg:"required,ref"`
	Milestone string `json:"milestone" arg:"required"`
}

// find returns the milestone as it is now, and a change of it that has no edits yet.
func (r milestoneRef) find(ctx context.Context, call *tool.Call, action change.Action) (c change.Change, current record.Record, err error) {
	call.Backlog.PrefetchZone(ctx)
	project, err := resolve.ChangeableProjectNamed(ctx, call, r.Project)
	if err != nil {
		return c, current, err
	}
	milestone, err := call.Backlog.Versions(project.Key).Fresh().Find(ctx, r.Milestone)
	if err != nil {
		return c, current, err
	}
	current, err = record.OfMilestone(ctx, call.Backlog, project.ID, milestone)
	return change.Change{Action: action, Target: current.Ref, Project: change.In(project), Key: milestone.Name}, current, err
}
