package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// Parameters that several files name.
const (
	parentParam  = "parentIssueId"
	updatedParam = "updated"
)

// issueValues returns an issue's fields. The time of its last change is among
// them, so that a comment counts as a change while the user is being asked.
func issueValues(ctx context.Context, session *backlog.Session, issue backlog.Issue) (fieldValues, error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	values := fieldValues{
		plainValue("summary", "summary", issue.Summary),
		longValue("description", "description", issue.Description),
		chosenValue("type", "issueTypeId", backlog.IfSet(issue.Type)...),
		chosenValue("status", "statusId", backlog.IfSet(issue.Status)...),
		chosenValue[backlog.Resolution]("resolution", "resolutionId"),
		chosenValue("priority", "priorityId", backlog.IfSet(issue.Priority)...),
		chosenValue("assignee", "assigneeId", backlog.IfSet(issue.Assignee)...),
		chosenValue("milestone", "milestoneId[]", issue.Milestones...),
		chosenValue("category", "categoryId[]", issue.Categories...),
		chosenValue("version", "versionId[]", issue.Versions...),
		plainValue("start_date", "startDate", issue.StartDate.In(zone)),
		plainValue("due_date", "dueDate", issue.DueDate.In(zone)),
		numberValue("estimated_hours", "estimatedHours", issue.EstimatedHours),
		numberValue("actual_hours", "actualHours", issue.ActualHours),
		chosenValue("parent", parentParam, backlog.IfSet(backlog.Item{ID: issue.ParentID})...),
		plainValue("comments or fields", updatedParam, issue.Updated.Format(time.RFC3339)),
	}
	if issue.Resolution != nil {
		values = values.with(chosenValue("resolution", "resolutionId", *issue.Resolution))
	}
	for _, field := range issue.CustomFields {
		if field.Type.HasOptions() {
			values = append(values, optionsValue(field.Item, field.Options(), field.Other))
		} else {
			values = append(values, customTextValue(field.Item, field.Type, field.Text(zone)))
		}
	}
	return values, nil
}

func customParam(field backlog.Item) string { return fmt.Sprintf("customField_%d", field.ID) }

func customTextValue(field backlog.Item, kind backlog.FieldType, text string) fieldValue {
	value := plainValue(field.Name, customParam(field), text)
	value.Long, value.Prose = kind == backlog.TextAreaField, kind <= backlog.TextAreaField
	return value
}

// optionsValue is a custom field with options, and maybe free text beside them.
func optionsValue(field backlog.Item, options []backlog.Item, other string) fieldValue {
	value := chosenValue(field.Name, customParam(field), options...)
	if other != "" {
		value.Form.Set(value.Param+"_otherValue", other)
		value.Label = strings.Join(append(backlog.Names(options), otherPrefix+" "+other), ", ")
	}
	return value
}
