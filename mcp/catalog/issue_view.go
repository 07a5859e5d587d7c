package catalog

import (
	"strconv"
	"time"

	"backlog-mcp/backlog"
)

// issueRow is an issue in a list: enough to tell what it is and where it stands.
type issueRow struct {
	Key      string `json:"key"`
	Summary  string `json:"summary"`
	Type     string `json:"type,omitempty"`
	Status   string `json:"status,omitempty"`
	Priority string `json:"priority,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	DueDate  string `json:"due_date,omitempty"`
}

func newIssueRow(issue backlog.Issue, zone *time.Location) issueRow {
	return issueRow{
		Key: issue.Key, Summary: issue.Summary, Type: issue.Type.Name, Status: issue.Status.Name,
		Priority: issue.Priority.Name, Assignee: issue.Assignee.Name, DueDate: issue.DueDate.In(zone),
	}
}

// issueView is an issue in full.
type issueView struct {
	issueRow
	Resolution     string         `json:"resolution,omitempty"`
	Parent         string         `json:"parent,omitempty"`
	Milestone      []string       `json:"milestone,omitempty"`
	Category       []string       `json:"category,omitempty"`
	Version        []string       `json:"version,omitempty"`
	StartDate      string         `json:"start_date,omitempty"`
	EstimatedHours *float64       `json:"estimated_hours,omitempty"`
	ActualHours    *float64       `json:"actual_hours,omitempty"`
	CustomFields   map[string]any `json:"custom_fields,omitempty"`
	Attachments    []string       `json:"attachments,omitempty"`
	SharedFiles    []string       `json:"shared_files,omitempty"`
	CreatedBy      string         `json:"created_by,omitempty"`
	Created        string         `json:"created,omitempty"`
	UpdatedBy      string         `json:"updated_by,omitempty"`
	Updated        string         `json:"updated,omitempty"`
	Description    string         `json:"description"`
}

// newIssueView leaves the description to the caller, who knows the budget.
func newIssueView(issue backlog.Issue, zone *time.Location) issueView {
	view := issueView{
		issueRow:  newIssueRow(issue, zone),
		Milestone: backlog.Names(issue.Milestones), Category: backlog.Names(issue.Categories), Version: backlog.Names(issue.Versions),
		StartDate: issue.StartDate.In(zone), EstimatedHours: issue.EstimatedHours, ActualHours: issue.ActualHours,
		Attachments: backlog.Names(issue.Attachments),
		CreatedBy:   issue.CreatedBy.Name, Created: backlog.FormatTime(issue.Created, zone),
		UpdatedBy: issue.UpdatedBy.Name, Updated: backlog.FormatTime(issue.Updated, zone),
		CustomFields: map[string]any{},
	}
	if issue.Resolution != nil {
		view.Resolution = issue.Resolution.Name
	}
	for _, file := range issue.SharedFiles {
		view.SharedFiles = append(view.SharedFiles, file.Folder+file.Name)
	}
	for _, field := range issue.CustomFields {
		value := customValue(field, zone)
		if value == nil {
			continue
		}
		name := field.Name
		if _, taken := view.CustomFields[name]; taken {
			name += " (id " + strconv.FormatInt(field.ID, 10) + ")"
		}
		view.CustomFields[name] = value
	}
	return view
}

// customValue returns a field's value for JSON: a text, a number, a list of names, or nil.
func customValue(field backlog.CustomValue, zone *time.Location) any {
	if field.Type.HasOptions() {
		names := backlog.Names(field.Options())
		if field.Other != "" {
			names = append(names, field.Other)
		}
		switch {
		case len(names) == 0:
			return nil
		case len(names) == 1 && !field.Type.IsMultiple():
			return names[0]
		}
		return names
	}
	text := field.Text(zone)
	if number, err := strconv.ParseFloat(text, 64); err == nil && field.Type == backlog.NumberField {
		return number
	}
	if text == "" {
		return nil
	}
	return text
}
