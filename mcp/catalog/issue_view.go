package catalog

import (
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/result"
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
	auditView
	Description string `json:"description"`
}

// newIssueView leaves the long texts to addTexts, which knows the budget.
func newIssueView(issue backlog.Issue, zone *time.Location) issueView {
	view := issueView{
		issueRow: newIssueRow(issue, zone), auditView: newAuditView(issue.Audit, zone), Resolution: resolutionName(issue),
		Milestone: backlog.Names(issue.Milestones), Category: backlog.Names(issue.Categories), Version: backlog.Names(issue.Versions),
		StartDate: issue.StartDate.In(zone), EstimatedHours: issue.EstimatedHours, ActualHours: issue.ActualHours,
		Attachments: distinctNames(issue.Attachments), SharedFiles: sharedFilePaths(issue.SharedFiles),
		CustomFields: map[string]any{},
	}
	nameOf := namer(issue.CustomFields)
	for _, field := range issue.CustomFields {
		if value := customValue(field, zone); value != nil && longFieldText(field) == "" {
			view.CustomFields[nameOf(field)] = value
		}
	}
	return view
}

// longFieldText returns a custom field's text if it is long enough to be paged.
func longFieldText(field backlog.CustomValue) string {
	if field.Type > backlog.TextAreaField || len(field.Value) < 200 {
		return ""
	}
	return field.Text(time.UTC)
}

// addTexts adds the part of the description and of long custom fields that starts at cursor.
func (v *issueView) addTexts(issue backlog.Issue, budget *result.Budget, cursor string) (next string, err error) {
	texts := mapped(issue.CustomFields, longFieldText)
	page, err := result.NewPager(budget, issue.Description+strings.Join(texts, ""), cursor)
	if err != nil {
		return "", err
	}
	names := distinctNames(issue.CustomFields)
	budget.Spend(names)
	v.Description = page.Text(issue.Description)
	for i, text := range texts {
		if part := page.Text(text); part != "" {
			v.CustomFields[names[i]] = part
		}
	}
	return page.Next, nil
}

func resolutionName(issue backlog.Issue) string {
	if issue.Resolution == nil {
		return ""
	}
	return issue.Resolution.Name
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
