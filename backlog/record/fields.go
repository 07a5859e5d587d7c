package record

import (
	"fmt"

	"backlog-mcp/backlog"
)

// The fields of issues. Pull requests and milestones have some of them too.
var (
	Summary        = Field{"summary", "summary", Line}
	Description    = Field{"description", "description", LongText}
	IssueType      = Field{"type", "issueTypeId", Choice}
	Status         = Field{"status", "statusId", Choice}
	Resolution     = Field{"resolution", "resolutionId", Choice}
	Priority       = Field{"priority", "priorityId", Choice}
	Assignee       = Field{"assignee", "assigneeId", Choice}
	Milestones     = Field{"milestone", "milestoneId[]", Choice}
	Categories     = Field{"category", "categoryId[]", Choice}
	Versions       = Field{"version", "versionId[]", Choice}
	StartDate      = Field{"start_date", "startDate", Date}
	DueDate        = Field{"due_date", "dueDate", Date}
	EstimatedHours = Field{"estimated_hours", "estimatedHours", Hours}
	ActualHours    = Field{"actual_hours", "actualHours", Hours}
	ParentIssue    = Field{"parent", "parentIssueId", Choice}
)

// The fields of other items.
var (
	CommentText    = Field{"comment", "content", LongText}
	Name           = Field{"name", "name", Line}
	Content        = Field{"content", "content", LongText}
	Title          = Field{"title", "title", Line}
	Emoji          = Field{"emoji", "emoji", Line}
	ParentDocument = Field{"parent", "parentId", Line}
	AddLast        = Field{"add_last", "addLast", Line}
	Branch         = Field{"branch", "branch", Line}
	Base           = Field{"base", "base", Line}
	LinkedIssue    = Field{"issue", "issueId", Choice}
	ReleaseDate    = Field{"due_date", "releaseDueDate", Date}
	Archived       = Field{"archived", "archived", Line}
	ProjectKey     = Field{"key", "key", Line}
	TextFormat     = Field{"text_format", "textFormattingRule", Line}
	Note           = Field{"note", "note", Line}
	// Watched is "true" while the user watches the issue. Setting it starts or ends the watching.
	Watched = Field{"watching", "watching", Line}
)

// ProjectFeatures are a project's switches, by the names that get_project gives.
var ProjectFeatures = []Field{
	{"subtasks", "subtaskingEnabled", Line},
	{"grandchildren", "grandchildIssueEnabled", Line},
	{"charts", "chartEnabled", Line},
	{"wiki", "useWiki", Line},
	{"documents", "useDocument", Line},
	{"files", "useFileSharing", Line},
	{"git", "useGit", Line},
	{"leaders_manage", "projectLeaderCanEditProjectLeader", Line},
}

const tagPrefix = "tag:"

// Tag returns the field that holds one tag of a document, or nothing. Each tag
// is a field of its own, so that a change leaves the other tags alone.
func Tag(name string) Field { return Field{"tag", tagPrefix + name, Line} }

// Custom returns a project's own field.
func Custom(field backlog.Item, fieldType backlog.FieldType) Field {
	custom := Field{Name: field.Name, Param: fmt.Sprintf("customField_%d", field.ID), Type: Choice}
	switch fieldType {
	case backlog.TextField:
		custom.Type = Line
	case backlog.TextAreaField:
		custom.Type = LongText
	case backlog.NumberField:
		custom.Type = Number
	case backlog.DateField:
		custom.Type = Date
	}
	return custom
}
