package sentence

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/mcp/activity"
)

// writeAct words a write by its line in the log alone: one that was refused, or whose record is no longer kept.
func writeAct(entry activity.Entry) (act Act, known bool) {
	issue := func() string { return subjectOf(entry, i18n.T("an issue")) }
	var clause string
	switch entry.Tool {
	case "add_issue":
		clause = i18n.T("create %s", newIssues(entry))
	case "update_issue":
		clause = i18n.T("change %s", issue())
	case "delete_issue":
		clause = i18n.T("delete %s", issue())
	case "add_issue_comment":
		clause = i18n.T("comment on %s", issue())
	case "update_issue_comment":
		clause = i18n.T("change %s", i18n.T("a comment on %s", issue()))
	case "add_wiki":
		clause = i18n.T("create %s", wikiPage(entry))
	case "update_wiki":
		clause = i18n.T("change %s", wikiPage(entry))
	case "add_document":
		clause = i18n.T("create %s", document(entry))
	case "update_document":
		clause = i18n.T("change %s", document(entry))
	case "add_pull_request":
		clause = i18n.T("create %s", pullRequest(entry))
	case "update_pull_request":
		clause = i18n.T("change %s", pullRequest(entry))
	case "add_pull_request_comment":
		clause = i18n.T("comment on %s", pullRequest(entry))
	case "update_pull_request_comment":
		clause = i18n.T("change %s", i18n.T("a comment on %s", pullRequest(entry)))
	case "add_project":
		clause = i18n.T("create %s", i18n.T("a project"))
	case "update_project":
		clause = i18n.T("change the settings of %s", subjectOf(entry, i18n.T("a project")))
	case "add_category":
		clause = i18n.T("create %s", withProject(i18n.T("a category"), entry))
	case "add_version_milestone":
		clause = i18n.T("create %s", withProject(i18n.T("a milestone"), entry))
	case "update_version_milestone":
		clause = i18n.T("change %s", withProject(i18n.T("a milestone"), entry))
	case "delete_version":
		clause = i18n.T("delete %s", withProject(i18n.T("a milestone"), entry))
	case "update_watching":
		clause = i18n.T("change the watch on %s", issue())
	case "mark_notification_as_read":
		clause = i18n.T("mark %s as read", i18n.T("notifications"))
	}
	return does(clause), clause != ""
}

// newIssues names what add_issue creates. Until the issues exist, the entry's target is only their project.
func newIssues(entry activity.Entry) string {
	if entry.Writes == 0 {
		return withProject(i18n.T("an issue"), entry)
	}
	return subjectOf(entry, i18n.T("an issue"))
}
