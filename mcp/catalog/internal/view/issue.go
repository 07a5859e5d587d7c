package view

import (
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/result"
)

// IssueRow is an issue in a list: enough to tell what it is and where it stands.
type IssueRow struct {
	Key      string `json:"key"`
	Summary  string `json:"summary"`
	Type     string `json:"type,omitempty"`
	Status   string `json:"status,omitempty"`
	Priority string `json:"priority,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	DueDate  string `json:"due_date,omitempty"`
}

func NewIssueRow(issue backlog.Issue, zone *time.Location) IssueRow {
	return IssueRow{
		Key: issue.Key, Summary: issue.Summary, Type: issue.Type.Name, Status: issue.Status.Name,
		Priority: issue.Priority.Name, Assignee: issue.Assignee.Name, DueDate: issue.DueDate.In(zone),
	}
}

// Issue is an issue in full.
type Issue struct {
	IssueRow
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
	Audit
	Description string `json:"description"`
}

// NewIssue leaves the long texts to AddTexts, which knows the budget.
func NewIssue(issue backlog.Issue, zone *time.Location) Issue {
	view := Issue{
		IssueRow: NewIssueRow(issue, zone), Audit: NewAudit(issue.Audit, zone), Resolution: ResolutionName(issue),
		Milestone: backlog.Names(issue.Milestones), Category: backlog.Names(issue.Categories), Version: backlog.Names(issue.Versions),
		StartDate: issue.StartDate.In(zone), EstimatedHours: issue.EstimatedHours, ActualHours: issue.ActualHours,
		Attachments: DistinctNames(issue.Attachments), SharedFiles: SharedFilePaths(issue.SharedFiles),
		CustomFields: map[string]any{},
	}
	nameOf := Namer(issue.CustomFields)
	for _, field := range issue.CustomFields {
		if value := CustomValue(field, zone); value != nil && longFieldText(field) == "" {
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

// AddTexts adds the part of the description and of long custom fields that starts at cursor.
func (v *Issue) AddTexts(issue backlog.Issue, budget *result.Budget, cursor string) (next string, err error) {
	texts := slice.Map(issue.CustomFields, longFieldText)
	page, err := result.NewPager(budget, issue.Description+strings.Join(texts, ""), cursor)
	if err != nil {
		return "", err
	}
	names := DistinctNames(issue.CustomFields)
	budget.Spend(names)
	v.Description = page.Text(issue.Description)
	for i, text := range texts {
		if part := page.Text(text); part != "" {
			v.CustomFields[names[i]] = part
		}
	}
	return page.Next, nil
}

func ResolutionName(issue backlog.Issue) string {
	if issue.Resolution == nil {
		return ""
	}
	return issue.Resolution.Name
}

// CustomValue returns a field's value for JSON: a text, a number, a list of names, or nil.
func CustomValue(field backlog.CustomValue, zone *time.Location) any {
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
