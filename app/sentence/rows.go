package sentence

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
)

// Rows says in one line what rows do, as "assignee Emma → Ken, comment" does. Long texts are only named.
func Rows(action change.Action, rows []change.Row) string {
	if action == change.Create { // the summary is already shown beside this line
		rows = slices.DeleteFunc(slices.Clone(rows), func(row change.Row) bool { return row.Name == record.Summary.Name })
	}
	parts := make([]string, len(rows))
	for i, row := range rows {
		parts[i] = rowDetail(action, row)
	}
	return activity.Printable(words.List(parts))
}

func rowsDetail(rows []change.Row) string {
	const most = 4
	if len(rows) <= most {
		return Rows(change.Update, rows)
	}
	return i18n.T("%s and %s more", Rows(change.Update, rows[:most]), i18n.Number(len(rows)-most))
}

func rowDetail(action change.Action, row change.Row) string {
	const longestValue = 40
	name := inSentence(row.Name)
	value := func(raw string) string {
		return text.Shorten(cmp.Or(Value(row.Name, raw), i18n.T("(none)")), longestValue)
	}
	switch {
	case row.Long, row.Name == change.ReadRow, row.Name == change.MailRow:
		return name
	case row.How != "":
		return name + " " + text.Shorten(how(row), longestValue)
	case action == change.Create, IsAddition(row):
		return name + " " + value(row.New)
	}
	return name + " " + value(row.Old) + " → " + value(row.New)
}

// IsAddition reports whether a row replaces nothing, so that it has no value before.
func IsAddition(row change.Row) bool {
	return row.Old == "" && slices.Contains([]string{change.RelatedRow, change.FileRow, change.NotifyRow, change.MailRow}, row.Name)
}

// how words a relative value, as "+3 days".
func how(row change.Row) string {
	days, isDays := strings.CutSuffix(row.How, "d")
	if !isDays || strings.Trim(days, "+-0123456789") != "" {
		return row.How
	}
	if strings.Trim(days, "+-") == "1" {
		return i18n.T("%s day", days)
	}
	return i18n.T("%s days", days)
}

// Relative says that a row builds on whatever its field holds when the change is made.
func Relative(row change.Row) string {
	if row.How == "" {
		return i18n.T("edits the text as it is by then")
	}
	return i18n.T("%s from the value that it has by then", how(row))
}

// Value words the value of a field. Only a switch differs from what Backlog holds.
func Value(field, value string) string {
	isFeature := slices.ContainsFunc(record.ProjectFeatures, func(feature record.Field) bool { return feature.Name == field })
	isSwitch := slices.Contains([]string{record.Archived.Name, record.Watched.Name, record.AddLast.Name, change.ReadRow, change.MailRow}, field)
	if !isFeature && !isSwitch {
		return value
	}
	switch value {
	case "true":
		return i18n.T("Yes")
	case "false":
		return i18n.T("No")
	}
	return value
}

func fieldList(fields []string) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = inSentence(field)
	}
	return words.List(names)
}

// inSentence is FieldName without the capital. A custom field keeps its own spelling.
func inSentence(field string) string {
	if name, known := fieldNames()[field]; known {
		return strings.ToLower(name)
	}
	return short(strings.ReplaceAll(field, "_", " "))
}

// FieldName translates the names of Backlog's own fields and of the tools' arguments. Any other stays as it is.
func FieldName(field string) string { return cmp.Or(fieldNames()[field], field) }

// The tables are made once for each language, because a long log asks for a name very often.
var (
	englishFields  = sync.OnceValue(newFieldNames)
	japaneseFields = sync.OnceValue(newFieldNames)
)

func fieldNames() map[string]string {
	if i18n.Japanese() {
		return japaneseFields()
	}
	return englishFields()
}

func newFieldNames() map[string]string {
	return map[string]string{
		"summary": i18n.T("Subject"), "description": i18n.T("Description"), "status": i18n.T("Status"),
		"assignee": i18n.T("Assignee"), "type": i18n.T("Issue type"), "priority": i18n.T("Priority"),
		"resolution": i18n.T("Resolution"), "milestone": i18n.T("Milestone"), "category": i18n.T("Category"),
		"version": i18n.T("Version"), "start_date": i18n.T("Start date"), "due_date": i18n.T("Due date"),
		"estimated_hours": i18n.T("Estimated hours"), "actual_hours": i18n.T("Actual hours"), "parent": i18n.T("Parent"),
		"emoji": i18n.T("Emoji"), "tag": i18n.T("Tag"), "related": i18n.T("Related issues"), "comment": i18n.T("Comment"),
		"withdrawn": i18n.T("Withdrawn comment"), "content": i18n.T("Content"), "notify": i18n.T("Notify"),
		"file": i18n.T("File"), "name": i18n.T("Name"), "title": i18n.T("Title"), "key": i18n.T("Project key"),
		"note": i18n.T("Note"), "text_format": i18n.T("Text format"), "archived": i18n.T("Archived"),
		"watching": i18n.T("Watching"), "read": i18n.T("Marked as read"), "subtasks": i18n.T("Child issues"),
		"grandchildren": i18n.T("Grandchild issues"), "charts": i18n.T("Charts"), "wiki": "Wiki", "git": "Git",
		"mail_notify": i18n.T("Notify by e-mail"), "issue": i18n.T("Issue"), "base": i18n.T("Target branch"),
		"branch": i18n.T("Branch"), "documents": i18n.T("Documents"), "files": i18n.T("Files"),
		"leaders_manage": i18n.T("Project administrators manage each other"), "add_last": i18n.T("Put last"),

		"project": i18n.T("Project"), "keyword": i18n.T("Keyword"), "created_by": i18n.T("Created by"),
		"created": i18n.T("Created"), "updated": i18n.T("Updated"), "issues": i18n.T("Issue"), "backlog_url": i18n.T("Issue"),
		"custom_fields": i18n.T("Custom fields"), "period": i18n.T("Period"), "user": i18n.T("Person"),
		"kind": i18n.T("Kind"), "repository": i18n.T("Repository"), "query": i18n.T("Question"), "sql": "SQL",
		"fields": i18n.T("Columns"), "sort": i18n.T("Order"), "limit": i18n.T("At most"), "group_by": i18n.T("Grouped by"),
		"cursor": i18n.T("Next part"), "save_as": i18n.T("Saved as"),
	}
}
