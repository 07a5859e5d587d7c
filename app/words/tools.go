package words

import "backlog-mcp/app/i18n"

// ToolPurpose says what a built-in tool is for, or is "" for any other.
func ToolPurpose(name string) string {
	return map[string]string{
		"get_issue_context":           i18n.T("Read an issue with its comments, history and related issues"),
		"get_issue":                   i18n.T("Read an issue's fields and description"),
		"get_issue_comments":          i18n.T("Read an issue's comments"),
		"get_issues":                  i18n.T("Search, count and total up issues"),
		"get_project_list":            i18n.T("List the projects"),
		"get_project":                 i18n.T("Look up a project's statuses, members, milestones and fields"),
		"get_space_activities":        i18n.T("See who did what, as for a daily report"),
		"get_notifications":           i18n.T("Read your notifications"),
		"get_watching_list_items":     i18n.T("List the issues that you watch"),
		"get_myself":                  i18n.T("Look up your name and the space's time zone"),
		"get_users":                   i18n.T("Find people"),
		"get_wiki_pages":              i18n.T("Search the wiki"),
		"get_wiki":                    i18n.T("Read a wiki page or its history"),
		"get_documents":               i18n.T("Search the documents"),
		"get_document":                i18n.T("Read a document"),
		"get_pull_requests":           i18n.T("List pull requests"),
		"get_pull_request":            i18n.T("Read a pull request with its comments"),
		"get_attachment":              i18n.T("Read an attachment or a shared file"),
		"add_issue":                   i18n.T("Create issues"),
		"update_issue":                i18n.T("Change issues"),
		"delete_issue":                i18n.T("Delete issues (always asks)"),
		"add_issue_comment":           i18n.T("Comment on an issue"),
		"update_issue_comment":        i18n.T("Edit or delete your own comment"),
		"add_project":                 i18n.T("Create a project"),
		"update_project":              i18n.T("Change a project's settings"),
		"add_category":                i18n.T("Add categories"),
		"add_version_milestone":       i18n.T("Add a milestone"),
		"update_version_milestone":    i18n.T("Change a milestone"),
		"delete_version":              i18n.T("Delete a milestone (always asks)"),
		"update_watching":             i18n.T("Start or stop watching issues"),
		"mark_notification_as_read":   i18n.T("Mark notifications as read"),
		"add_wiki":                    i18n.T("Create a wiki page"),
		"update_wiki":                 i18n.T("Edit a wiki page"),
		"add_document":                i18n.T("Create a document"),
		"update_document":             i18n.T("Edit a document"),
		"add_pull_request":            i18n.T("Open a pull request"),
		"update_pull_request":         i18n.T("Change a pull request"),
		"add_pull_request_comment":    i18n.T("Comment on a pull request"),
		"update_pull_request_comment": i18n.T("Edit your own comment on a pull request"),
	}[name]
}
