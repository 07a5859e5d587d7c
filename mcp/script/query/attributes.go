package query

import (
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

// attribute is what comes before a colon. Those that are fields have the names that get_issues gives them.
type attribute string

const (
	projectAttribute     attribute = "project"
	keyAttribute         attribute = "key"
	parentAttribute      attribute = "parent"
	statusAttribute      attribute = "status"
	summaryAttribute     attribute = "summary"
	descriptionAttribute attribute = "description"
	dueAttribute         attribute = "due_date"
	attachmentsAttribute attribute = "attachments"
	commentsAttribute    attribute = "comments"
	hasAttribute         attribute = "has"
	sortAttribute        attribute = "sort by"
	// resolvedAttribute is what `#Resolved` and `#Unresolved` are about.
	resolvedAttribute attribute = "#resolved"
	// refusedAttribute is any that YouTrack has and Backlog cannot filter by.
	refusedAttribute attribute = "refused"
	// customAttribute is any other name, which may be a custom field's.
	customAttribute attribute = ""
)

// youTrackWords are the names that YouTrack has besides those that get_issues takes.
var youTrackWords = map[attribute][]string{
	projectAttribute:  {"in"},
	keyAttribute:      {"issue id"},
	parentAttribute:   {"subtask of"},
	"assignee":        {"for"},
	"created_by":      {"by", "reported by"},
	"category":        {"tag", "tags", "tagged as", "subsystem", "タグ"},
	"milestone":       {"fix versions", "fix version"},
	"version":         {"affected versions", "affected version"},
	"estimated_hours": {"estimation"},
	"actual_hours":    {"spent time"},
	commentsAttribute: {"comments", "comment", "コメント"},
	resolvedAttribute: {string(resolvedAttribute)},
	hasAttribute:      {"has"},
	sortAttribute:     {"sort by", "order by", "並び順", "並べ替え"},
	refusedAttribute: {
		"work", "work author", "work date", "work type", "commented", "commented by", "commenter", "resolved date", "updater",
		"mentions", "mentioned in", "voted by", "voter", "votes", "star", "visible to", "saved search", "looks like", "code",
		"links", "parent for", "relates to", "depends on", "is required for", "duplicates", "is duplicated by", "vcs changes",
	},
}

func attributeCalled(name string) attribute {
	folded := text.Fold(name)
	for called, words := range youTrackWords {
		if slices.ContainsFunc(words, func(word string) bool { return strings.ReplaceAll(word, " ", "") == folded }) {
			return called
		}
	}
	if field, isStandard := search.StandardField(name); isStandard {
		return attribute(field)
	}
	if firstWord, _, _ := strings.Cut(name, " "); text.Fold(firstWord) == "board" {
		return refusedAttribute
	}
	return customAttribute
}

func isStandardName(name string) bool { return attributeCalled(name) != customAttribute }

// namesIn returns the part of a filter that takes the names of an attribute's values, or nil if there is none.
func namesIn(filter *search.Filter, field attribute) *[]string {
	return map[attribute]*[]string{
		statusAttribute: &filter.Statuses,
		"type":          &filter.Types,
		"priority":      &filter.Priorities,
		"resolution":    &filter.Resolutions,
		"assignee":      &filter.Assignees,
		"created_by":    &filter.Creators,
		"category":      &filter.Categories,
		"milestone":     &filter.Milestones,
		"version":       &filter.Versions,
	}[field]
}

// periodIn is namesIn for the attributes that are dates.
func periodIn(filter *search.Filter, field attribute) *string {
	return map[attribute]*string{
		"created":    &filter.Created,
		"updated":    &filter.Updated,
		dueAttribute: &filter.Due,
		"start_date": &filter.Start,
	}[field]
}

// isFilled answers `has:` for a standard field. known is false for an attribute that it cannot judge.
func isFilled(issue backlog.Issue, field attribute) (filled, known bool) {
	switch field {
	case projectAttribute, statusAttribute, summaryAttribute, "type", "created", "created_by", "updated":
		return true, true
	case descriptionAttribute:
		return strings.TrimSpace(issue.Description) != "", true
	case parentAttribute:
		return issue.ParentID != 0, true
	case attachmentsAttribute:
		return len(issue.Attachments) > 0, true
	case dueAttribute:
		return issue.DueDate != backlog.Day{}, true
	case "start_date":
		return issue.StartDate != backlog.Day{}, true
	case "priority":
		return issue.Priority.ID != 0, true
	case "resolution":
		return issue.Resolution != nil, true
	case "assignee":
		return issue.Assignee.ID != 0, true
	case "category":
		return len(issue.Categories) > 0, true
	case "milestone":
		return len(issue.Milestones) > 0, true
	case "version":
		return len(issue.Versions) > 0, true
	case "estimated_hours":
		return issue.EstimatedHours != nil, true
	case "actual_hours":
		return issue.ActualHours != nil, true
	case "shared_files":
		return len(issue.SharedFiles) > 0, true
	}
	return false, false
}

func isAnyOf(typed string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return text.SameWord(word, typed) })
}

func isUnresolved(typed string) bool { return isAnyOf(typed, "unresolved", "未解決") }
func isResolved(typed string) bool   { return isAnyOf(typed, "resolved", "解決済み", "解決済") }

// isEmptyValue spots {No due date} and its like.
func isEmptyValue(typed, attributeName string) bool {
	rest, isNo := strings.CutPrefix(strings.ToLower(typed), "no ")
	if !isNo {
		return false
	}
	field := attributeCalled(attributeName)
	return text.SameWord(rest, attributeName) || field != customAttribute && attributeCalled(rest) == field
}
