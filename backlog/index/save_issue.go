package index

import (
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/history"
	"backlog-mcp/backlog/index/internal/sqlite"
)

// saveIssue stores an issue without its thread, and reports whether that has to be read.
func (s *store) saveIssue(project int64, issue backlog.Issue) (stale bool) {
	// The key is built from the stored one of the project, so that all its issues are renamed together.
	suffix := issue.Key[max(strings.LastIndex(issue.Key, "-"), 0):]
	projectKey := s.Text("SELECT key FROM projects WHERE id = ?", project)
	key := projectKey + suffix
	var hours float64
	if issue.ActualHours != nil {
		hours = *issue.ActualHours
	}
	head := item{
		project: project, kind: Issue, ref: idText(issue.ID), suffix: suffix,
		title: issue.Summary, status: issue.Status.Item, updated: issue.Updated,
		// "updated" has whole seconds, and may not move when a deleted status is replaced.
		stamp: hashOf(issue.Updated.Unix(), issue.Status.ID, hours, issue.Description),
	}
	// An issue that was deleted unnoticed may have left its number to this one.
	s.Exec("DELETE FROM items WHERE id = (SELECT item FROM issue_rows WHERE key = ? AND id <> ?)", key, issue.ID)
	id, stale := s.saveItem(head)
	s.saveText(id, 0, issue.Summary, issue.Description)
	s.saveAttachments(id, head, backlog.Path("/issues/%s", issue.ID), issue.Attachments)

	var resolution any
	if issue.Resolution != nil {
		resolution = issue.Resolution.Name
	}
	s.Exec(`
		INSERT INTO issue_rows (key, item, id, project_id, project, created, creator,
			summary, type, status, priority, resolution, assignee, parent_id,
			start_date, due_date, estimated_hours, actual_hours, updated)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, nullif(?14, 0), ?15, ?16, ?17, ?18, ?19)
		ON CONFLICT DO UPDATE SET
			summary = ?8, type = ?9, status = ?10, priority = ?11, resolution = ?12, assignee = ?13, parent_id = nullif(?14, 0),
			start_date = ?15, due_date = ?16, estimated_hours = ?17, actual_hours = ?18, updated = ?19`,
		key, id, issue.ID, project, projectKey, s.local(issue.Created), s.savePerson(issue.CreatedBy),
		issue.Summary, issue.Type.Name, issue.Status.Name, sqlite.OrNull(issue.Priority.Name), resolution,
		sqlite.OrNull(issue.Assignee.Name), issue.ParentID,
		s.day(issue.StartDate), s.day(issue.DueDate), issue.EstimatedHours, issue.ActualHours, s.local(issue.Updated))
	s.saveValues(key, issue)
	if !stale {
		// The status is the same one, but may have been renamed.
		s.Exec("UPDATE period_rows SET status = ?1 WHERE issue = ?2 AND until IS NULL AND status <> ?1", issue.Status.Name, key)
	}
	return stale
}

func (s *store) saveValues(key string, issue backlog.Issue) {
	s.Exec("DELETE FROM value_rows WHERE issue = ?", key)
	position := 0
	add := func(field string, value any, milestoneID int64) {
		position++
		s.Exec("INSERT INTO value_rows VALUES (?, ?, ?, ?, ?)", key, position, field, value, milestoneID)
	}
	for _, milestone := range issue.Milestones {
		add("milestone", milestone.Name, milestone.ID)
	}
	for _, version := range issue.Versions {
		add("version", version.Name, version.ID)
	}
	for _, category := range issue.Categories {
		add("category", category.Name, 0)
	}
	for _, field := range issue.CustomFields {
		for _, value := range s.customValues(field) {
			add(field.Name, value, 0)
		}
	}
}

func (s *store) customValues(field backlog.CustomValue) (values []any) {
	if field.Type.HasOptions() {
		for _, option := range field.Options() {
			values = append(values, option.Name)
		}
		if field.Other != "" {
			values = append(values, field.Other)
		}
		return values
	}
	text := field.Text(s.zone)
	if number, err := strconv.ParseFloat(text, 64); err == nil && field.Type == backlog.NumberField {
		return []any{number}
	}
	if text != "" {
		return []any{text}
	}
	return nil
}

// saveHistory replaces everything that follows from an issue's thread, which is oldest first.
func (s *store) saveHistory(item int64, comments []backlog.Comment, textIDs map[int64]int64) {
	key, issue := s.loadForHistory(item)
	for _, table := range []string{"comment_rows", "change_rows", "period_rows", "hour_rows", "mention_rows"} {
		s.Exec("DELETE FROM "+table+" WHERE issue = ?", key)
	}
	for _, comment := range comments {
		author := s.savePerson(comment.CreatedBy)
		if text, hasText := textIDs[comment.ID]; hasText {
			s.Exec("INSERT OR IGNORE INTO comment_rows VALUES (?, ?, ?, ?, ?)", key, comment.ID, author, s.local(comment.Created), text)
		}
	}
	past := history.Of(issue, comments, s.zone)
	for i, change := range past.Changes {
		s.Exec("INSERT INTO change_rows VALUES (?, ?, ?, ?, ?, ?, ?)",
			key, i, change.At, change.Author, change.Field, sqlite.OrNull(change.Old), sqlite.OrNull(change.New))
	}
	for i, period := range past.Periods {
		s.Exec("INSERT INTO period_rows VALUES (?, ?, ?, ?, ?, ?)",
			key, i, period.Status, period.Since, sqlite.OrNull(period.Until), period.IsClosed)
	}
	for i, entry := range past.Hours {
		s.Exec("INSERT INTO hour_rows VALUES (?, ?, ?, ?, ?)", key, i, entry.At, entry.Author, entry.Hours)
	}
	for i, mention := range past.Mentions {
		s.Exec("INSERT INTO mention_rows VALUES (?, ?, ?, ?, ?, ?, nullif(?, 0))",
			key, i, mention.At, mention.Author, mention.Person, mention.Answered, mention.Comment)
	}
	s.Exec("UPDATE issue_rows SET closed = ?, reopened = ?, postponed = ? WHERE key = ?",
		sqlite.OrNull(past.Closed), past.Reopened, past.Postponed, key)
}

func (s *store) loadForHistory(item int64) (key string, issue history.Issue) {
	var project int64
	rows := s.Rows(`
		SELECT key, project_id, created, creator, (SELECT name FROM people WHERE id = creator), actual_hours, status_id, items.status,
			(SELECT name FROM statuses WHERE project = project_id AND id = ?2),
			(SELECT body FROM texts WHERE item = ?1 AND comment = 0)
		FROM issue_rows JOIN items ON items.id = item WHERE item = ?1`, item, backlog.StatusOpen)
	for row := range rows {
		key, project = row.ColumnText(0), row.ColumnInt64(1)
		issue = history.Issue{
			Created:     row.ColumnText(2),
			Creator:     backlog.Item{ID: row.ColumnInt64(3), Name: row.ColumnText(4)},
			ActualHours: row.ColumnFloat(5),
			Status:      backlog.Item{ID: row.ColumnInt64(6), Name: row.ColumnText(7)},
			OpenStatus:  row.ColumnText(8),
			Description: row.ColumnText(9),
		}
	}
	issue.Members = func() []backlog.Item { return s.members([]int64{project}) }
	return key, issue
}
