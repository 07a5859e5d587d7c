package issue

import (
	"context"
	"fmt"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// related stands for an issue's links, which the arguments name as if they were a field.
var related = record.Field{Name: change.RelatedRow}

// builtinFields are an issue's own fields, each with the other names that Backlog's pages give it.
var builtinFields = []struct {
	field record.Field
	names []string
}{
	{record.Summary, []string{"件名"}},
	{record.Description, []string{"詳細"}},
	{record.IssueType, []string{"種別"}},
	{record.Status, []string{"状態"}},
	{record.Priority, []string{"優先度"}},
	{record.Resolution, []string{"完了理由"}},
	{record.Assignee, []string{"担当者"}},
	{record.ParentIssue, []string{"親課題"}},
	{record.Milestones, []string{"milestones", "マイルストーン"}},
	{record.Categories, []string{"categories", "カテゴリー", "カテゴリ"}},
	{record.Versions, []string{"versions", "発生バージョン"}},
	{record.StartDate, []string{"開始日"}},
	{record.DueDate, []string{"期限日"}},
	{record.EstimatedHours, []string{"予定時間"}},
	{record.ActualHours, []string{"実績時間"}},
	{related, []string{"related_issues", "関連課題"}},
}

// builtinNamed returns the built-in field that a name stands for. A custom field
// of the issue wins, unless the name is spelled exactly as the argument is.
func (d *issueDraft) builtinNamed(name string) (field record.Field, found bool) {
	isCustom := len(backlog.Matches(d.issue.CustomFields, name)) > 0
	same := func(known string) bool { return text.SameWord(known, name) }
	for _, builtin := range builtinFields {
		if name == builtin.field.Name || !isCustom && (same(builtin.field.Name) || slices.ContainsFunc(builtin.names, same)) {
			return builtin.field, true
		}
	}
	return record.Field{}, false
}

func (d *issueDraft) clear(ctx context.Context, name string) error {
	field, isBuiltin := d.builtinNamed(name)
	switch {
	case field == record.Summary || field == record.IssueType || field == record.Status || field == record.Priority:
		return tool.BadInput("An issue always has a %s, so it cannot be cleared.", field.Name)
	case field == related:
		return d.unlinkAll(ctx)
	case isBuiltin:
		return d.empty(field)
	}
	err := d.withCustomField(ctx, name, func(custom backlog.CustomField) error {
		if custom.Required {
			return tool.BadInput("The field %q is required, so it cannot be cleared.", custom.Name)
		}
		return d.empty(fieldOf(custom))
	})
	if isUnknownName(err) {
		return fmt.Errorf("%w clear also takes description, resolution, assignee, parent, milestone, category, version, "+
			"start_date, due_date, estimated_hours, actual_hours and related.", err)
	}
	return err
}

func (d *issueDraft) empty(field record.Field) error {
	if d.editOf(field) != nil && !d.latest(field).IsEmpty() {
		return tool.BadInput("%s is both given and in clear. Pass it in one place.", field.Name)
	}
	d.set(field, record.Value{})
	return nil
}

const whatAddTakes = "add and remove take milestone, category, version, related, or a custom field with several options."

// addOrRemove changes a field that holds several values, and keeps the rest of them.
func (d *issueDraft) addOrRemove(ctx context.Context, entry namedValue, add bool) error {
	if len(entry.Value) == 0 && !add {
		return tool.BadInput("remove needs the value to take out of %s. To empty the field, name it in clear.", text.Shorten(entry.Name, 60))
	}
	session, key := d.call.Backlog, d.issue.Project.Key
	var named record.Value
	var err error
	field, isBuiltin := d.builtinNamed(entry.Name)
	switch {
	case field == related:
		return d.link(ctx, entry.Value, add)
	case field == record.Milestones:
		named, err = findAll(ctx, d.findMilestone, entry.Value)
	case field == record.Versions:
		named, err = findAll(ctx, session.Versions(key).Find, entry.Value)
	case field == record.Categories:
		named, err = findAll(ctx, session.Categories(key).Find, entry.Value)
	case isBuiltin:
		return tool.BadInput("%s holds one value. %s", field.Name, whatAddTakes)
	default:
		field, named, err = d.customOptions(ctx, entry)
	}
	if err != nil {
		return err
	}
	if add {
		return d.adjust(field, change.Adjustment{Add: named})
	}
	return d.adjust(field, change.Adjustment{Remove: named})
}

func (d *issueDraft) customOptions(ctx context.Context, entry namedValue) (field record.Field, named record.Value, err error) {
	if _, err := d.customField(ctx, d.customFields(), entry.Name); isUnknownName(err) {
		return field, named, fmt.Errorf("%w %s", err, whatAddTakes)
	}
	err = d.withCustomField(ctx, entry.Name, func(custom backlog.CustomField) (err error) {
		if !custom.Type.IsMultiple() {
			return tool.BadInput("%s holds one value. %s", custom.Name, whatAddTakes)
		}
		field = fieldOf(custom)
		named, err = d.options(custom, entry.Value)
		return err
	})
	return field, named, err
}
