package catalog

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/tool"
)

// issueFields are the arguments that making and changing an issue share.
type issueFields struct {
	Summary        string       `json:"summary"`
	Description    string       `json:"description"`
	Type           string       `json:"type"`
	Priority       string       `json:"priority"`
	Assignee       string       `json:"assignee"`
	Milestone      []string     `json:"milestone"`
	Category       []string     `json:"category"`
	Version        []string     `json:"version"`
	StartDate      string       `json:"start_date"`
	DueDate        string       `json:"due_date"`
	EstimatedHours *float64     `json:"estimated_hours"`
	ActualHours    *float64     `json:"actual_hours"`
	Parent         string       `json:"parent"`
	CustomFields   []namedValue `json:"custom_fields"`
}

// namedValue is a field by name, with one value or several.
type namedValue struct {
	Name  string         `json:"name" arg:"required"`
	Value tool.OneOrMany `json:"value"`
}

// issueDraft turns names into the values that one issue is to have.
type issueDraft struct {
	call    *tool.Call
	project backlog.Project
	// issue is the zero Issue for a new one.
	issue           backlog.Issue
	current, wanted fieldValues
	issueType       backlog.IssueType
	// merged is set once a wanted value builds on a current one.
	merged bool
	// others holds the issues that the call has looked up, by reference.
	others map[string]backlog.Issue
}

func newIssueDraft(ctx context.Context, call *tool.Call, project backlog.Project, issue backlog.Issue, others map[string]backlog.Issue) (*issueDraft, error) {
	current, err := issueValues(ctx, call.Backlog, issue)
	return &issueDraft{call: call, project: project, issue: issue, current: current, issueType: issue.Type, others: others}, err
}

// prefetch starts the look-ups that the fields need, so that they take one round trip.
func (f issueFields) prefetch(ctx context.Context, session *backlog.Session, projectKey string) {
	if f.Type != "" {
		session.IssueTypes(projectKey).Prefetch(ctx)
	}
	if f.Assignee != "" && !backlog.IsMe(f.Assignee) {
		session.Members(projectKey).Prefetch(ctx)
	}
	if len(f.Milestone)+len(f.Version) > 0 {
		session.Versions(projectKey).Prefetch(ctx)
	}
	if len(f.Category) > 0 {
		session.Categories(projectKey).Prefetch(ctx)
	}
	if f.Type != "" || len(f.CustomFields) > 0 {
		session.CustomFields(projectKey).Prefetch(ctx)
	}
}

// field returns a built-in field's current value.
func (d *issueDraft) field(name string) fieldValue {
	return d.current[slices.IndexFunc(d.current, func(value fieldValue) bool { return value.Name == name })]
}

// latest returns a field as the arguments so far leave it.
func (d *issueDraft) latest(field fieldValue) fieldValue {
	if d.wanted.index(field.Param) >= 0 {
		return d.wanted.like(field)
	}
	return d.current.like(field)
}

func (d *issueDraft) want(value fieldValue) { d.wanted = d.wanted.with(value) }

func (d *issueDraft) wantText(name, text string) {
	value := d.field(name).cleared()
	value.Form.Set(value.Param, text)
	d.want(value)
}

// choose sets a field to the things that names stand for. With no name, it does nothing.
func choose[T backlog.Named](ctx context.Context, d *issueDraft, field string, find func(context.Context, string) (T, error), names ...string) error {
	chosen, err := findAll(ctx, find, names)
	if len(chosen) > 0 {
		d.want(chosenValue(field, d.field(field).Param, chosen...))
	}
	return err
}

// findAll resolves names, and leaves out blanks and repeats.
func findAll[T backlog.Named](ctx context.Context, find func(context.Context, string) (T, error), names []string) (found []T, err error) {
	for _, name := range names {
		if isEmptyText(name) {
			continue
		}
		item, err := find(ctx, name)
		if err != nil {
			return nil, pointToClear(err, name)
		}
		found = append(found, item)
	}
	return backlog.Distinct(found), nil
}

func (d *issueDraft) milestone(ctx context.Context, name string) (backlog.Version, error) {
	return search.Milestone(ctx, d.call.Backlog, d.project, name)
}

// fill takes every field that is given. The type comes before the custom fields, which depend on it.
func (d *issueDraft) fill(ctx context.Context, in issueFields) error {
	session, key := d.call.Backlog, d.project.Key
	member := func(ctx context.Context, name string) (backlog.User, error) { return session.Member(ctx, key, name) }
	for _, step := range []func() error{
		func() error { return d.setSummary(in.Summary) },
		func() error { return d.setDescription(in.Description) },
		func() error { return d.setType(ctx, in.Type) },
		func() error { return choose(ctx, d, "priority", session.Priorities().Find, in.Priority) },
		func() error { return choose(ctx, d, "assignee", member, in.Assignee) },
		func() error { return choose(ctx, d, "milestone", d.milestone, in.Milestone...) },
		func() error { return choose(ctx, d, "category", session.Categories(key).Find, in.Category...) },
		func() error { return choose(ctx, d, "version", session.Versions(key).Find, in.Version...) },
		func() error { return d.setDate(ctx, "start_date", in.StartDate) },
		func() error { return d.setDate(ctx, "due_date", in.DueDate) },
		func() error { return d.setHours("estimated_hours", in.EstimatedHours) },
		func() error { return d.setHours("actual_hours", in.ActualHours) },
		func() error { return d.setParent(ctx, in.Parent) },
		func() error { return d.setCustomFields(ctx, in.CustomFields) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (d *issueDraft) setSummary(summary string) error {
	if summary = strings.TrimSpace(summary); summary == "" {
		return nil
	}
	if strings.ContainsAny(summary, "\r\n") {
		return tool.BadInput("The summary must be one line. Put the rest in description.")
	}
	d.wantText("summary", summary)
	return checkLength("summary", summary, longestSummary)
}

func (d *issueDraft) setDescription(text string) error {
	if isEmptyText(text) {
		return nil
	}
	d.wantText("description", text)
	return cmp.Or(checkLength("description", text, longestDescription), checkNotNone(d.field("description"), text), checkNotation(d.project, text, d.issue.Description))
}

func (d *issueDraft) setType(ctx context.Context, name string) (err error) {
	if isEmptyText(name) {
		return nil
	}
	if d.issueType, err = d.call.Backlog.IssueTypes(d.project.Key).Find(ctx, name); err != nil {
		return err
	}
	d.want(chosenValue("type", "issueTypeId", d.issueType))
	return d.dropForeignFields(ctx)
}

func (d *issueDraft) setDate(ctx context.Context, name, text string) error {
	date, err := dayOf(ctx, d.call, name, text)
	if date != "" {
		d.wantText(name, date)
	}
	return err
}

// dayOf reads a date as people write it. Empty text gives "".
func dayOf(ctx context.Context, call *tool.Call, name, text string) (string, error) {
	if isEmptyText(text) {
		return "", nil
	}
	now, err := call.Now(ctx)
	if err != nil {
		return "", err
	}
	date, err := backlog.ParseDate(text, now)
	if err != nil {
		return "", pointToClear(tool.BadInput("%s: %v", name, err), text)
	}
	return date.Format(time.DateOnly), nil
}

func checkPeriod(start, due string) error {
	if due != "" && start > due {
		return tool.BadInput("start_date (%s) would be after due_date (%s). Change both.", start, due)
	}
	return nil
}

func (d *issueDraft) checkPeriod() error {
	start, due := d.field("start_date"), d.field("due_date")
	if d.wanted.index(start.Param) < 0 && d.wanted.index(due.Param) < 0 {
		return nil
	}
	return checkPeriod(d.latest(start).text(), d.latest(due).text())
}

func (d *issueDraft) setHours(name string, hours *float64) error {
	if hours == nil {
		return nil
	}
	if *hours < 0 {
		return tool.BadInput("%s cannot be negative.", name)
	}
	// Backlog keeps two decimal places.
	d.want(numberValue(name, d.field(name).Param, new(math.Round(*hours*100)/100)))
	return nil
}

func (d *issueDraft) setParent(ctx context.Context, text string) error {
	if isEmptyText(text) {
		return nil
	}
	parent, err := d.other(ctx, text)
	switch {
	case err != nil:
		return err
	case !d.project.Subtasks:
		return tool.BadInput("Project %s has subtasks switched off, so an issue cannot have a parent. related links issues without them.", d.project.Key)
	case parent.ProjectID != d.project.ID:
		return tool.BadInput("The parent %s is not in project %s. related links issues across projects.", parent.Key, d.project.Key)
	case parent.ID == d.issue.ID || d.issue.ID != 0 && parent.ParentID == d.issue.ID:
		return tool.BadInput("%s cannot be the parent: it is the issue itself or its child.", parent.Key)
	case parent.ParentID != 0 && (d.project.Grandchildren == nil || !*d.project.Grandchildren):
		return tool.BadInput("%s is itself a child, and project %s allows no grandchildren.", parent.Key, d.project.Key)
	}
	d.want(chosenValue("parent", parentParam, parent))
	return nil
}

// nameParent words the current parent by its key, which costs a request and so waits until it changes.
func (d *issueDraft) nameParent(ctx context.Context) error {
	if d.issue.ParentID == 0 || d.wanted.index(parentParam) < 0 {
		return nil
	}
	key, err := d.call.Backlog.IssueKeyOf(ctx, d.issue.ParentID)
	if backlog.IsMissing(err) {
		key, err = "(not shown)", nil
	}
	d.current = d.current.with(chosenValue("parent", parentParam, backlog.Item{ID: d.issue.ParentID, Name: key}))
	return err
}

// other looks up an issue that an argument names, once for the whole call.
func (d *issueDraft) other(ctx context.Context, text string) (issue backlog.Issue, err error) {
	ref, err := d.call.Backlog.IssueRef(text)
	if err != nil {
		return issue, pointToClear(err, text)
	}
	issue, known := d.others[ref]
	if !known {
		if issue, err = d.call.Backlog.Issue(ctx, ref); err == nil {
			d.others[ref] = issue
		}
	}
	return issue, err
}
