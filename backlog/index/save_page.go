package index

import (
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/internal/sqlite"
)

func wikiStamp(page backlog.Wiki) int64 { return hashOf(page.Updated.Unix(), page.Name) }

// noteListedWiki reports whether a page has to be read. The text in a list cannot be relied on.
func (s *store) noteListedWiki(project int64, page backlog.Wiki) (stale bool) {
	s.Exec("UPDATE items SET unlisted = 0"+whereItem, project, string(Wiki), idText(page.ID))
	return s.Int("SELECT stamp = ? FROM items"+whereItem, wikiStamp(page), project, string(Wiki), idText(page.ID)) == 0
}

func (s *store) saveWiki(project int64, page backlog.Wiki) {
	head := item{project: project, kind: Wiki, ref: idText(page.ID), title: page.Name, updated: page.Updated, stamp: wikiStamp(page)}
	id, _ := s.saveItem(head)
	s.saveText(id, 0, page.Name, page.Content)
	s.saveAttachments(id, head, backlog.Path("/wikis/%s", page.ID), page.Attachments)
	s.savePageRow(id, page.Audit)
}

func (s *store) saveDocument(project int64, document backlog.Document) (stale bool) {
	head := item{
		project: project, kind: Document, ref: document.ID,
		title: document.Title, updated: document.Updated, stamp: document.Updated.Unix(),
	}
	id, stale := s.saveItem(head)
	s.saveText(id, 0, document.Title, document.Body)
	s.saveAttachments(id, head, backlog.Path("/documents/%s", document.ID), document.Attachments)
	s.savePageRow(id, document.Audit)
	return stale
}

func (s *store) savePageRow(item int64, audit backlog.Audit) {
	s.Exec("INSERT OR REPLACE INTO page_rows VALUES (?, ?, ?, ?)",
		item, s.local(audit.Created), s.savePerson(audit.CreatedBy), s.savePerson(audit.UpdatedBy))
}

// saveDocumentThread numbers the comments and their replies downwards from -1, since no tool takes their ids.
func (s *store) saveDocumentThread(project int64, ref string, thread []backlog.DocumentComment) {
	var comments []backlog.Comment
	for _, first := range thread {
		for _, comment := range slices.Concat([]backlog.DocumentComment{first}, first.Replies) {
			comments = append(comments, backlog.Comment{ID: -int64(len(comments) + 1), Content: comment.Text})
		}
	}
	s.saveThread(project, Document, ref, comments)
}

func (s *store) savePull(project int64, repository string, pull backlog.PullRequest) (stale bool) {
	ref := pullRef(repository, pull.Number)
	head := item{
		project: project, kind: PullRequest, ref: ref, suffix: "/" + ref,
		title: pull.Summary, status: backlog.Item{Name: pull.Status.Name}, updated: pull.Updated, stamp: pull.Updated.Unix(),
	}
	id, stale := s.saveItem(head)
	s.saveText(id, 0, pull.Summary, pull.Description)
	path := backlog.PullRequestRef{Project: idText(project), Repository: repository, Number: idText(pull.Number)}.Path()
	s.saveAttachments(id, head, path, pull.Attachments)
	var issueID int64
	if pull.Issue != nil {
		issueID = pull.Issue.ID
	}
	s.Exec("INSERT OR REPLACE INTO pull_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		id, repository, pull.Number, pull.Base, pull.Branch, sqlite.OrNull(pull.Assignee.Name), issueID,
		s.local(pull.Created), s.savePerson(pull.CreatedBy), s.local(pull.MergedAt.Time), s.local(pull.ClosedAt.Time))
	return stale
}

// keepRepositories removes the pull requests of repositories that were deleted or renamed.
func (s *store) keepRepositories(project int64, names []string) {
	for _, ref := range s.Texts("SELECT ref FROM items WHERE project = ? AND kind = ?", project, string(PullRequest)) {
		if repository, _, _ := strings.Cut(ref, "#"); !slices.Contains(names, repository) {
			s.removeItem(project, PullRequest, ref)
		}
	}
}
