package catalog

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

type addIssueInput struct {
	Project string `json:"project" arg:"required,ref"`
	issueFields
	Related []string      `json:"related" arg:"ref"`
	Notify  []string      `json:"notify"`
	Files   []string      `json:"files" doc:"Full local paths"`
	Issues  []issueFields `json:"issues" doc:"To make several; the other arguments are their defaults"`
}

var addIssue = tool.Write(tool.Spec{
	Name:        "add_issue",
	Purpose:     "Create issues",
	Description: "Create one issue or many. Fields go by name. Needs summary; priority defaults to Normal.",
}, func(ctx context.Context, call *tool.Call, in addIssueInput) ([]tool.Change, error) {
	if err := checkBatchSize(len(in.Issues)); err != nil {
		return nil, err
	}
	call.Backlog.PrefetchZone(ctx)
	call.Backlog.Priorities().Prefetch(ctx)
	project, err := resolve.ChangeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	in.prefetch(ctx, call.Backlog, project.Key)
	call.Backlog.CustomFields(project.Key).Prefetch(ctx)
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	if len(in.Issues) == 0 {
		in.Issues = []issueFields{{}}
	}
	others := map[string]backlog.Issue{}
	changes := make([]tool.Change, len(in.Issues))
	for i, own := range in.Issues {
		draft, err := newIssueDraft(ctx, call, project, backlog.Issue{}, others)
		if err == nil {
			changes[i], err = draft.creation(ctx, own.over(in.issueFields), in, files)
		}
		if err != nil {
			return nil, inBatch(err, len(in.Issues), fmt.Sprintf("issues[%d]", i))
		}
	}
	return changes, nil
})

// over fills what is not given from defaults.
func (f issueFields) over(defaults issueFields) issueFields {
	either := func(own, shared []string) []string {
		if len(own) > 0 {
			return own
		}
		return shared
	}
	shared := slices.DeleteFunc(slices.Clone(defaults.CustomFields), func(entry namedValue) bool {
		return slices.ContainsFunc(f.CustomFields, func(own namedValue) bool {
			return len(own.Value) > 0 && text.Fold(own.Name) == text.Fold(entry.Name)
		})
	})
	return issueFields{
		Summary: cmp.Or(f.Summary, defaults.Summary), Description: cmp.Or(f.Description, defaults.Description),
		Type: cmp.Or(f.Type, defaults.Type), Priority: cmp.Or(f.Priority, defaults.Priority), Assignee: cmp.Or(f.Assignee, defaults.Assignee),
		Milestone: either(f.Milestone, defaults.Milestone), Category: either(f.Category, defaults.Category), Version: either(f.Version, defaults.Version),
		StartDate: cmp.Or(f.StartDate, defaults.StartDate), DueDate: cmp.Or(f.DueDate, defaults.DueDate),
		EstimatedHours: cmp.Or(f.EstimatedHours, defaults.EstimatedHours), ActualHours: cmp.Or(f.ActualHours, defaults.ActualHours),
		Parent: cmp.Or(f.Parent, defaults.Parent), CustomFields: append(shared, f.CustomFields...),
	}
}

// fillNew takes a new issue's fields, with the defaults of Backlog's own form.
func (d *issueDraft) fillNew(ctx context.Context, fields issueFields) (notes []string, err error) {
	if isEmptyText(fields.Summary) {
		return nil, tool.BadInput("The argument summary is required.")
	}
	if isEmptyText(fields.Priority) {
		fields.Priority = "Normal"
	}
	if isEmptyText(fields.Type) {
		types, err := d.call.Backlog.IssueTypes(d.project.Key).All(ctx)
		if err != nil {
			return nil, err
		}
		if len(types) == 0 {
			return nil, tool.BadInput("Project %s has no issue type.", d.project.Key)
		}
		fields.Type = view.Namer(types)(types[0])
		notes = []string{"No type was given, so it is the project's first: " + fields.Type + "."}
	}
	if err := d.fill(ctx, fields); err != nil {
		return nil, err
	}
	return notes, cmp.Or(d.checkPeriod(), d.checkRequired(ctx))
}

func (d *issueDraft) creation(ctx context.Context, fields issueFields, in addIssueInput, files uploads) (tool.Change, error) {
	notes, err := d.fillNew(ctx, fields)
	if err != nil {
		return tool.Change{}, err
	}
	people, err := findRecipients(ctx, d.call, d.project.Key, in.Notify, fields.Description, "")
	if err != nil {
		return tool.Change{}, err
	}
	edits := d.current.editsTo(d.wanted)
	form := edits.form()
	form.Set("projectId", view.IDText(d.project))
	change := tool.Change{
		Action: approval.Create, Kind: "issue", Project: d.project, Title: d.wanted.text("summary"), Fields: edits.shown(), Notes: notes,
		Undo: stays("An issue that was created in %s stays.", d.project.Key),
	}
	var links linkPlan
	if err := cmp.Or(links.name(ctx, d, in.Related, true), links.addTo(ctx, d.call, &change)); err != nil {
		return tool.Change{}, err
	}
	people.addTo(&change, form)
	files.addTo(&change)
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		if err := files.send(ctx, session, form); err != nil {
			return tool.Item{}, err
		}
		issue, err := backlog.Send[backlog.Issue](ctx, session, backlog.Write{Method: http.MethodPost, Path: "/issues", Form: form})
		if err != nil {
			return tool.Item{}, err
		}
		undo := stays("The new issue %s stays, since deleting is for good: delete it in Backlog if it is not wanted.", issue.Key)
		item, err := links.send(ctx, session, issue, tool.Item{Key: issue.Key, URL: session.IssueURL(issue.Key), Undo: &undo})
		item.Undo = &undo
		return item, err
	}
	return change, nil
}
