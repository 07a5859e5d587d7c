package sentence

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog/record"
)

func titled(key, title string) string {
	if i18n.Japanese() {
		return key + quoted(title)
	}
	return key + " " + title
}

func oneOf(kind record.Kind) string {
	switch kind {
	case record.Issue:
		return i18n.T("an issue")
	case record.Wiki:
		return i18n.T("a wiki page")
	case record.Document:
		return i18n.T("a document")
	case record.PullRequest:
		return i18n.T("a pull request")
	case record.Milestone:
		return i18n.T("a milestone")
	case record.Category:
		return i18n.T("a category")
	case record.Project:
		return i18n.T("a project")
	}
	return i18n.T("an item")
}

func named(kind record.Kind, name string) string {
	switch kind {
	case record.Issue:
		return i18n.T("the issue %s", name)
	case record.Wiki:
		return i18n.T("the wiki page %s", name)
	case record.Document:
		return i18n.T("the document %s", name)
	case record.PullRequest:
		return i18n.T("the pull request %s", name)
	case record.Milestone:
		return i18n.T("the milestone %s", name)
	case record.Category:
		return i18n.T("the category %s", name)
	case record.Project:
		return i18n.T("the project %s", name)
	}
	return name
}

// counted is for two or more.
func counted(kind record.Kind, count int) string {
	number := i18n.Number(count)
	switch kind {
	case record.Issue, record.Watching:
		return i18n.T("%s issues", number)
	case record.IssueComment, record.PullRequestComment:
		return i18n.T("%s comments", number)
	case record.Wiki:
		return i18n.T("%s wiki pages", number)
	case record.Document:
		return i18n.T("%s documents", number)
	case record.PullRequest:
		return i18n.T("%s pull requests", number)
	case record.Milestone:
		return i18n.T("%s milestones", number)
	case record.Category:
		return i18n.T("%s categories", number)
	case record.Notification:
		return i18n.T("%s notifications", number)
	}
	return i18n.T("%s items", number)
}
