package issue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

type addIssueInput struct {
	Project string `json:"project" arg:"required,ref"`
	issueFields
	Related  []string      `json:"related" arg:"ref"`
	Notify   []string      `json:"notify"`
	Files    []string      `json:"files" doc:"Full local paths"`
	Issues   []issueFields `json:"issues" doc:"To make several; the other arguments are their defaults. parent '#1' is the first"`
	RowsFrom string        `json:"rows_from" arg:"ref" doc:"Path or attachment URL of a .xlsx or .csv: an issue a row"`
	tool.Repeatable
}

var addIssue = tool.Write(tool.Spec{
	Name:        "add_issue",
	Description: "Create one issue or many. Fields go by name. Needs summary; priority defaults to Normal.",
	Purpose:     "Create issues",
}, func(ctx context.Context, call *tool.Call, in addIssueInput) ([]change.Change, error) {
	items, err := in.items()
	if err != nil {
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
	uploads, err := draft.ReadUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	adder := issueAdder{call: call, in: in, project: project, uploads: uploads, issues: draft.NewIssues(call)}
	if in.RowsFrom != "" {
		return adder.addRows(ctx)
	}
	issues := adder.issues
	earlier := len(issues.Planned)
	var problems change.Problems
	for i, fields := range items {
		planned, err := adder.plan(ctx, fields)
		if err != nil && !change.IsAboutItem(err) {
			return nil, err
		}
		problems.Add(fmt.Sprintf("issues[%d]", i), err)
		issues.Planned = append(issues.Planned, planned)
	}
	if err := problems.Err(len(items)); err != nil {
		return nil, err
	}
	noteDuplicates(ctx, call, issues.Planned[earlier:])
	return issues.Planned[earlier:], nil
})

// issueAdder is what the new issues of one call share.
type issueAdder struct {
	call    *tool.Call
	in      addIssueInput
	project backlog.Project
	uploads draft.Uploads
	issues  *draft.Issues
}

func (a *issueAdder) newDraft(ctx context.Context) (*issueDraft, error) {
	return newDraft(ctx, a.call, a.issues, draft.Issue{Project: a.project}, draft.Creation(record.Issue, a.project, "", nil))
}

// plan returns a creation even with an error, so that later items can still name it as their parent.
func (a *issueAdder) plan(ctx context.Context, fields issueFields) (change.Change, error) {
	d, err := a.newDraft(ctx)
	if err == nil {
		err = d.create(ctx, fields, a.in)
	}
	a.uploads.AddTo(&d.change)
	return d.change, err
}

// items returns the fields of each issue to make.
func (in addIssueInput) items() ([]issueFields, error) {
	if len(in.Issues) == 0 {
		return []issueFields{in.issueFields}, nil
	}
	needsDefault := slices.ContainsFunc(in.Issues, func(own issueFields) bool { return draft.IsBlank(own.Summary) })
	if !draft.IsBlank(in.Summary) && !needsDefault {
		return nil, tool.BadInput(`summary is only a default for issues, and each has its own, so %q would not be created. `+
			`To create it too, make it the first of issues, and give its children parent:"#1".`, text.Shorten(in.Summary, 60))
	}
	items := make([]issueFields, len(in.Issues))
	for i, own := range in.Issues {
		items[i] = own.over(in.issueFields)
		// The item that is the default parent must not become its own parent.
		if own.Parent == "" && text.Tidy(in.Parent) == fmt.Sprint("#", i+1) {
			items[i].Parent = ""
		}
	}
	return items, change.CheckCount(len(items))
}

// create drafts a new issue, with the defaults of Backlog's own form.
func (d *issueDraft) create(ctx context.Context, fields issueFields, in addIssueInput) error {
	if draft.IsBlank(fields.Summary) {
		return tool.BadInput("The argument summary is required.")
	}
	if draft.IsBlank(fields.Priority) {
		fields.Priority = "Normal"
	}
	if draft.IsBlank(fields.Type) {
		first, err := d.firstType(ctx)
		if err != nil {
			return err
		}
		fields.Type = first
		d.change.Notes = []string{"No type was given, so it is the project's first: " + fields.Type + "."}
	}
	err := inOrder(
		func() error { return d.fill(ctx, fields, nil, "") },
		d.checkPeriod,
		func() error { return d.checkRequired(ctx) },
		func() error { return d.link(ctx, in.Related, true) },
		func() error { return draft.AddRecipients(ctx, d.call, &d.change, in.Notify, fields.Description, "") },
	)
	d.change.Title = d.latest(record.Summary).Text
	return err
}

// noteDuplicates names, in each of a few new issues, the existing ones that the index finds much like it.
func noteDuplicates(ctx context.Context, call *tool.Call, creations []change.Change) {
	// A long list is an import, and each search takes some time.
	const mostToCheck = 30
	if len(creations) > mostToCheck || call.ForScript {
		return
	}
	for i, creation := range creations {
		for _, found := range call.Index.Duplicates(ctx, creation.Title, creation.Value(record.Description).Text) {
			// The change is stored, and must not keep the words of another project, which may be hidden later.
			if strings.HasPrefix(found.Ref, creation.Project.Key+"-") {
				creations[i].Duplicates = append(creations[i].Duplicates, fmt.Sprintf("%s %s (%s)", found.Ref, found.Title, found.Status.Name))
			}
		}
	}
}

func (d *issueDraft) firstType(ctx context.Context) (string, error) {
	types, err := d.call.Backlog.IssueTypes(d.issue.Project.Key).All(ctx)
	if err != nil {
		return "", err
	}
	if len(types) == 0 {
		return "", tool.BadInput("Project %s has no issue type.", d.issue.Project.Key)
	}
	return view.Namer(types)(types[0]), nil
}
