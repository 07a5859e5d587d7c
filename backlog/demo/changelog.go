package demo

import (
	"strconv"
	"strings"
)

// change holds display text, not ids.
type change struct {
	Field            string   `json:"field"`
	NewValue         nullable `json:"newValue"`
	OriginalValue    nullable `json:"originalValue"`
	AttachmentInfo   *named   `json:"attachmentInfo"`
	AttributeInfo    object   `json:"attributeInfo"`
	NotificationInfo object   `json:"notificationInfo"`

	oldID, newID string // of a status, priority or resolution, which activities give by id
}

func (entry *change) withIDs(before, after *named) *change {
	if before != nil {
		entry.oldID = formatID(before.ID)
	}
	if after != nil {
		entry.newID = formatID(after.ID)
	}
	return entry
}

type changeLog []*change

// note adds an entry if the values differ. It returns the entry either way.
func (l *changeLog) note(field, before, after string) *change {
	entry := &change{Field: field, OriginalValue: nullable(before), NewValue: nullable(after)}
	if before != after {
		*l = append(*l, entry)
	}
	return entry
}

// noteUser compares people and not names, which two of them can share.
func (l *changeLog) noteUser(field string, before, after *user) {
	if before != after {
		*l = append(*l, &change{Field: field, OriginalValue: nullable(displayUser(before)), NewValue: nullable(displayUser(after))})
	}
}

func (l changeLog) activity() []object {
	return convert(l, func(entry *change) object {
		out := object{"field": entry.Field, "new_value": string(entry.NewValue), "old_value": string(entry.OriginalValue),
			"type": "standard"}
		if entry.oldID != entry.newID {
			out["old_value"], out["new_value"] = entry.oldID, entry.newID
		}
		if entry.AttributeInfo != nil {
			out["type"] = "custom"
		}
		return out
	})
}

func issueChanges(before, after *issue) changeLog {
	log := changeLog{}
	log.note("summary", before.Summary, after.Summary)
	log.note("description", before.Description, after.Description)
	log.note("status", before.Status.Name, after.Status.Name).withIDs(&before.Status.named, &after.Status.named)
	log.noteUser("assigner", before.Assignee, after.Assignee)
	log.note("issueType", before.IssueType.Name, after.IssueType.Name)
	log.note("priority", before.Priority.Name, after.Priority.Name).withIDs(before.Priority, after.Priority)
	log.note("resolution", displayName(before.Resolution), displayName(after.Resolution)).
		withIDs(before.Resolution, after.Resolution)
	log.note("component", displayNames(before.Category), displayNames(after.Category))
	log.note("version", displayNames(before.Versions), displayNames(after.Versions))
	log.note("milestone", displayNames(before.Milestone), displayNames(after.Milestone))
	log.note("startDate", before.StartDate.date(), after.StartDate.date())
	log.note("limitDate", before.DueDate.date(), after.DueDate.date())
	log.note("estimatedHours", displayNumber(before.EstimatedHours), displayNumber(after.EstimatedHours))
	log.note("actualHours", displayNumber(before.ActualHours), displayNumber(after.ActualHours))
	log.note("parentIssue", before.parent.key(), after.parent.key())
	for _, v := range after.CustomFields {
		entry := log.note(v.field.Name, before.customValue(v.field).display(), v.display())
		entry.AttributeInfo = object{"id": v.field.ID, "typeId": v.field.TypeID}
	}
	return log
}

func displayName(n *named) string {
	if n == nil {
		return ""
	}
	return n.Name
}

func displayUser(u *user) string {
	if u == nil {
		return ""
	}
	return u.Name
}

func labels[T labelled](list []T) []string { return convert(list, T.label) }

func displayNames[T labelled](list []T) string { return strings.Join(labels(list), ", ") }

func displayNumber(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
