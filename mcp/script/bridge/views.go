package bridge

import (
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
)

// The views are what the JavaScript entities are made from. Times are epoch milliseconds.

type userView struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Name  string `json:"name"`
	Email string `json:"email"`
	Role  int    `json:"role"`
}

func viewUser(user backlog.User) *userView {
	if user.ID == 0 {
		return nil
	}
	return &userView{ID: user.ID, Login: user.Login, Name: user.Name, Email: user.Email, Role: user.Role}
}

// valueView is a status, type, priority, resolution, category, version or option.
type valueView struct {
	ID          int64  `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	StartDate   *int64 `json:"startDate,omitempty"`
	ReleaseDate *int64 `json:"releaseDate,omitempty"`
	Archived    bool   `json:"archived,omitempty"`
}

func viewNamed[T backlog.Named](item T) valueView {
	id, name := item.Identity()
	return valueView{ID: id, Name: name}
}

// viewer makes the views that hold calendar dates.
type viewer struct{ zone *time.Location }

// noon stands for a date, as in YouTrack: it is the same day in the space's zone and in UTC.
func (v viewer) noon(date string) *int64 {
	day, err := time.ParseInLocation(time.DateTime, date+" 12:00:00", v.zone)
	if err != nil {
		return nil
	}
	return new(day.UnixMilli())
}

func (v viewer) version(version backlog.Version) valueView {
	return valueView{
		ID: version.ID, Name: version.Name, Description: version.Description, Archived: version.Archived,
		StartDate: v.noon(version.StartDate.In(v.zone)), ReleaseDate: v.noon(version.DueDate.In(v.zone)),
	}
}

type auditView struct {
	CreatedBy *userView `json:"createdBy"`
	UpdatedBy *userView `json:"updatedBy"`
	Created   int64     `json:"created"`
	Updated   int64     `json:"updated"`
}

func viewAudit(audit backlog.Audit) auditView {
	if audit.Updated.IsZero() {
		audit.Updated = audit.Created
	}
	return auditView{viewUser(audit.CreatedBy), viewUser(audit.UpdatedBy), audit.Created.UnixMilli(), audit.Updated.UnixMilli()}
}

type attachmentView struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Size      int64     `json:"size"`
	CreatedBy *userView `json:"createdBy"`
	Created   int64     `json:"created"`
}

func viewAttachment(file backlog.Attachment) attachmentView {
	return attachmentView{file.ID, file.Name, file.Size, viewUser(file.CreatedBy), file.Created.UnixMilli()}
}

// issueView names its fields as update_issue names its arguments.
type issueView struct {
	// Copy tells the bridge which of its copies this is.
	Copy           int              `json:"copy"`
	ID             int64            `json:"id"`
	Key            string           `json:"key"`
	ProjectID      int64            `json:"projectId"`
	ParentID       int64            `json:"parent"`
	Summary        string           `json:"summary"`
	Description    string           `json:"description"`
	Status         valueView        `json:"status"`
	Type           valueView        `json:"type"`
	Priority       *valueView       `json:"priority"`
	Resolution     *valueView       `json:"resolution"`
	Assignee       *userView        `json:"assignee"`
	Categories     []valueView      `json:"category"`
	Milestones     []valueView      `json:"milestone"`
	Versions       []valueView      `json:"version"`
	StartDate      *int64           `json:"start_date"`
	DueDate        *int64           `json:"due_date"`
	EstimatedHours *float64         `json:"estimated_hours"`
	ActualHours    *float64         `json:"actual_hours"`
	Custom         []customView     `json:"custom"`
	Attachments    []attachmentView `json:"attachments"`
	auditView
}

func (v viewer) issue(issue backlog.Issue) issueView {
	view := issueView{
		ID:             issue.ID,
		Key:            issue.Key,
		ProjectID:      issue.ProjectID,
		ParentID:       issue.ParentID,
		Summary:        issue.Summary,
		Description:    issue.Description,
		Status:         viewNamed(issue.Status),
		Type:           viewNamed(issue.Type),
		Assignee:       viewUser(issue.Assignee),
		Categories:     slice.Map(issue.Categories, viewNamed),
		Milestones:     slice.Map(issue.Milestones, v.version),
		Versions:       slice.Map(issue.Versions, v.version),
		StartDate:      v.noon(issue.StartDate.In(v.zone)),
		DueDate:        v.noon(issue.DueDate.In(v.zone)),
		EstimatedHours: issue.EstimatedHours,
		ActualHours:    issue.ActualHours,
		Custom:         slice.Map(issue.CustomFields, v.custom),
		Attachments:    slice.Map(issue.Attachments, viewAttachment),
		auditView:      viewAudit(issue.Audit),
	}
	if issue.Priority.ID != 0 {
		view.Priority = new(viewNamed(issue.Priority))
	}
	if issue.Resolution != nil {
		view.Resolution = new(viewNamed(*issue.Resolution))
	}
	return view
}

// customView is a custom field, with its value if it is part of an issue.
type customView struct {
	ID       int64  `json:"id"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Required bool   `json:"required,omitempty"`
	Value    any    `json:"value"`
}

func viewField(item backlog.Item, fieldType backlog.FieldType) customView {
	view := customView{ID: item.ID, Name: item.Name, Type: "text"}
	switch {
	case fieldType.IsMultiple():
		view.Type = "options"
	case fieldType.HasOptions():
		view.Type = "option"
	case fieldType == backlog.NumberField:
		view.Type = "number"
	case fieldType == backlog.DateField:
		view.Type = "date"
	}
	return view
}

func (v viewer) custom(value backlog.CustomValue) customView {
	view := viewField(value.Item, value.Type)
	if value.Type.HasOptions() {
		options := slice.Map(value.Options(), viewNamed)
		// The free text beside a checkbox's options is one more value, with no id.
		if value.Other != "" {
			options = append(options, valueView{Name: value.Other})
		}
		if value.Type.IsMultiple() {
			view.Value = options
		} else if len(options) > 0 {
			view.Value = options[0]
		}
		return view
	}
	switch text := value.Text(v.zone); {
	case text == "" || string(value.Value) == "null":
	case value.Type == backlog.DateField:
		view.Value = v.noon(text)
	case value.Type == backlog.NumberField:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			view.Value = number
		}
	default:
		view.Value = text
	}
	return view
}
