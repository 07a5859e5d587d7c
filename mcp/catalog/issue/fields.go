package issue

import (
	"cmp"
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

// issueFields are the arguments that making and changing an issue share.
// Hours are strings, since some clients send 0 for every number that the model left out.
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
	EstimatedHours string       `json:"estimated_hours"`
	ActualHours    string       `json:"actual_hours"`
	Parent         string       `json:"parent"`
	CustomFields   []namedValue `json:"custom_fields"`
}

// namedValue is a field by name, with one value or several.
type namedValue struct {
	Name  string         `json:"name" arg:"required"`
	Value tool.OneOrMany `json:"value"`
}

// over fills what is not given from defaults.
func (f issueFields) over(defaults issueFields) issueFields {
	shared := slices.DeleteFunc(slices.Clone(defaults.CustomFields), func(entry namedValue) bool {
		return slices.ContainsFunc(f.CustomFields, func(own namedValue) bool {
			return len(own.Value) > 0 && text.Fold(own.Name) == text.Fold(entry.Name)
		})
	})
	return issueFields{
		Summary:        cmp.Or(f.Summary, defaults.Summary),
		Description:    cmp.Or(f.Description, defaults.Description),
		Type:           cmp.Or(f.Type, defaults.Type),
		Priority:       cmp.Or(f.Priority, defaults.Priority),
		Assignee:       cmp.Or(f.Assignee, defaults.Assignee),
		Milestone:      listOr(f.Milestone, defaults.Milestone),
		Category:       listOr(f.Category, defaults.Category),
		Version:        listOr(f.Version, defaults.Version),
		StartDate:      cmp.Or(f.StartDate, defaults.StartDate),
		DueDate:        cmp.Or(f.DueDate, defaults.DueDate),
		EstimatedHours: cmp.Or(f.EstimatedHours, defaults.EstimatedHours),
		ActualHours:    cmp.Or(f.ActualHours, defaults.ActualHours),
		Parent:         cmp.Or(f.Parent, defaults.Parent),
		CustomFields:   append(shared, f.CustomFields...),
	}
}

func listOr[T any](own, shared []T) []T {
	if len(own) > 0 {
		return own
	}
	return shared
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
