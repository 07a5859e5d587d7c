package issue

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// issueDraft turns names into the change of one issue.
type issueDraft struct {
	call   *tool.Call
	issues *draft.Issues
	// issue has only its Project if it is new.
	issue   draft.Issue
	current record.Record
	// issueType is the type that the issue will have, which decides its custom fields.
	issueType backlog.IssueType
	// related is nil until the links are read.
	related []backlog.Issue
	change  change.Change
}

func newDraft(ctx context.Context, call *tool.Call, issues *draft.Issues, issue draft.Issue, start change.Change) (*issueDraft, error) {
	current, err := record.OfIssue(ctx, call.Backlog, issue.Issue)
	return &issueDraft{call: call, issues: issues, issue: issue, current: current, issueType: issue.Type, change: start}, err
}

func (d *issueDraft) editOf(field record.Field) *change.Edit {
	i := slices.IndexFunc(d.change.Edits, func(edit change.Edit) bool { return edit.Field.Param == field.Param })
	if i < 0 {
		return nil
	}
	return &d.change.Edits[i]
}

// latest returns a field as the arguments so far leave it.
func (d *issueDraft) latest(field record.Field) record.Value {
	if edit := d.editOf(field); edit != nil {
		return edit.After
	}
	return d.current.Values.Get(field)
}

func (d *issueDraft) put(edit change.Edit) {
	if held := d.editOf(edit.Field); held != nil {
		*held = edit
		return
	}
	d.change.Edits = append(d.change.Edits, edit)
}

func (d *issueDraft) set(field record.Field, value record.Value) {
	d.put(change.Edits(d.current.Values, record.Values{{Field: field, Value: value}})[0])
}

// adjust has a field build on whatever it holds when the change is made.
func (d *issueDraft) adjust(field record.Field, how change.Adjustment) error {
	held := d.editOf(field)
	if held != nil && held.Adjust != nil {
		how.Add = joinValues(held.Adjust.Add, how.Add)
		how.Remove = joinValues(held.Adjust.Remove, how.Remove)
	}
	edit := change.Edit{Field: field, Before: d.current.Values.Get(field), Adjust: &how}
	// A value that this same call gives is known now, and so is that of a new issue.
	if held != nil && held.Adjust == nil || d.change.Action == change.Create {
		built, err := edit.On(d.latest(field))
		d.set(field, built.After)
		return err
	}
	edit, _ = draft.Preview(edit)
	d.put(edit)
	return nil
}

func joinValues(first, second record.Value) record.Value {
	return record.Value{Text: first.Text + second.Text, Choices: slices.Concat(first.Choices, second.Choices)}
}

// choose sets a field to the things that names stand for. With no name, it does nothing.
func choose[T backlog.Named](ctx context.Context, d *issueDraft, field record.Field, find finder[T], names ...string) error {
	chosen, err := findAll(ctx, find, names)
	if !chosen.IsEmpty() {
		d.set(field, chosen)
	}
	return err
}

type finder[T backlog.Named] = func(ctx context.Context, name string) (T, error)

// findAll resolves names, and leaves out blanks and repeats.
func findAll[T backlog.Named](ctx context.Context, find finder[T], names []string) (record.Value, error) {
	var found []T
	for _, name := range slices.DeleteFunc(slices.Clone(names), draft.IsBlank) {
		item, err := find(ctx, name)
		if err != nil {
			return record.Value{}, draft.PointToClear(err, name)
		}
		found = append(found, item)
	}
	return record.Chosen(backlog.Distinct(found)...), nil
}

func (d *issueDraft) findMilestone(ctx context.Context, name string) (backlog.Version, error) {
	return search.Milestone(ctx, d.call.Backlog, d.issue.Project, name)
}

func (d *issueDraft) findMember(ctx context.Context, name string) (backlog.User, error) {
	return d.call.Backlog.Member(ctx, d.issue.Project.Key, name)
}

// fill takes every field that is given. The type comes before the custom fields, which depend on it.
func (d *issueDraft) fill(ctx context.Context, in issueFields, edits []change.Replacement, textVersion string) error {
	session, key := d.call.Backlog, d.issue.Project.Key
	return inOrder(
		func() error { return d.setSummary(in.Summary) },
		func() error { return d.setDescription(in.Description, edits, textVersion) },
		func() error { return d.setType(ctx, in.Type) },
		func() error { return choose(ctx, d, record.Priority, session.Priorities().Find, in.Priority) },
		func() error { return choose(ctx, d, record.Assignee, d.findMember, in.Assignee) },
		func() error { return choose(ctx, d, record.Milestones, d.findMilestone, in.Milestone...) },
		func() error { return choose(ctx, d, record.Categories, session.Categories(key).Find, in.Category...) },
		func() error { return choose(ctx, d, record.Versions, session.Versions(key).Find, in.Version...) },
		func() error { return d.setDate(ctx, record.StartDate, in.StartDate) },
		func() error { return d.setDate(ctx, record.DueDate, in.DueDate) },
		func() error { return d.setHours(record.EstimatedHours, in.EstimatedHours) },
		func() error { return d.setHours(record.ActualHours, in.ActualHours) },
		func() error { return d.setParent(ctx, in.Parent) },
		func() error { return d.setCustomFields(ctx, in.CustomFields) },
	)
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (d *issueDraft) setSummary(summary string) error {
	summary = strings.TrimSpace(summary)
	if summary == "" {
		return nil
	}
	if strings.ContainsAny(summary, "\r\n") {
		return tool.BadInput("The summary must be one line. Put the rest in description.")
	}
	d.set(record.Summary, record.Text(summary))
	return draft.CheckLength("summary", summary, draft.LongestSummary)
}

func (d *issueDraft) setDescription(whole string, edits []change.Replacement, textVersion string) error {
	edit, given, err := draft.DescriptionEdit(d.current, whole, edits, textVersion)
	if err != nil || !given {
		return err
	}
	d.put(edit)
	if err := draft.CheckLength("description", edit.After.Text, draft.LongestDescription); err != nil {
		return err
	}
	return draft.CheckWriting(d.call, d.issue.Project.TextFormat, edit)
}

func (d *issueDraft) setType(ctx context.Context, name string) (err error) {
	if draft.IsBlank(name) {
		return nil
	}
	if d.issueType, err = d.call.Backlog.IssueTypes(d.issue.Project.Key).Find(ctx, name); err != nil {
		return err
	}
	d.set(record.IssueType, record.Chosen(d.issueType))
	return d.dropForeignFields(ctx)
}

func (d *issueDraft) checkPeriod() error {
	if d.editOf(record.StartDate) == nil && d.editOf(record.DueDate) == nil {
		return nil
	}
	return draft.CheckPeriod(d.latest(record.StartDate), d.latest(record.DueDate))
}

func (d *issueDraft) setParent(ctx context.Context, typed string) error {
	if draft.IsBlank(typed) {
		return nil
	}
	parent, err := d.issues.Find(ctx, typed)
	project := d.issue.Project
	switch {
	case err != nil:
		return err
	case !project.Subtasks:
		return tool.BadInput("Project %s has subtasks switched off, so an issue cannot have a parent. related links issues without them.", project.Key)
	case parent.ProjectID != project.ID:
		return tool.BadInput("The parent %s is not in project %s. related links issues across projects.", parent.Key, project.Key)
	case d.issue.ID != 0 && (parent.ID == d.issue.ID || parent.ParentID == d.issue.ID):
		return tool.BadInput("%s cannot be the parent: it is the issue itself or its child.", parent.Key)
	}
	chosen := record.Chosen(parent)
	if _, isNew := change.CreatorOf(parent.ID); isNew {
		// It has no key yet, and the user who approves must know which it is.
		chosen.Choices[0].Name += " " + parent.Summary
	}
	d.set(record.ParentIssue, chosen)
	return d.checkDepth(ctx, parent)
}

func (d *issueDraft) checkDepth(ctx context.Context, parent backlog.Issue) error {
	if parent.ParentID == 0 {
		return nil
	}
	if allowed := d.issue.Project.Grandchildren; allowed == nil || !*allowed {
		return tool.BadInput("%s is itself a child, and project %s allows no grandchildren.", parent.Key, d.issue.Project.Key)
	}
	name := strconv.FormatInt(parent.ParentID, 10)
	if creator, isNew := change.CreatorOf(parent.ParentID); isNew {
		name = "#" + strconv.Itoa(creator+1)
	}
	grandparent, err := d.issues.Find(ctx, name)
	if err == nil && grandparent.ParentID != 0 {
		return tool.BadInput("%s is already at the third level, and Backlog nests issues three levels deep at most.", parent.Key)
	}
	return err
}

// nameOldParent words the current parent by its key. That costs a request, so it waits until the parent changes.
func (d *issueDraft) nameOldParent(ctx context.Context) error {
	edit := d.editOf(record.ParentIssue)
	if edit == nil || d.issue.ParentID <= 0 {
		return nil
	}
	key, err := d.call.Backlog.IssueKeyOf(ctx, d.issue.ParentID)
	if backlog.IsMissing(err) {
		key, err = "(not shown)", nil
	}
	edit.Before = record.Chosen(backlog.Item{ID: d.issue.ParentID, Name: key})
	return err
}
