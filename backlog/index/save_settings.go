package index

import (
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/internal/sqlite"
)

func (s *store) saveStatuses(project int64, statuses []backlog.Status) {
	s.Exec("DELETE FROM statuses WHERE project = ?", project)
	for _, status := range statuses {
		s.Exec("INSERT OR IGNORE INTO statuses VALUES (?, ?, ?)", project, status.ID, status.Name)
	}
}

func (s *store) statuses(projects []int64) []backlog.Status {
	var statuses []backlog.Status
	for row := range s.Rows("SELECT DISTINCT id, name FROM statuses WHERE project IN (SELECT value FROM json_each(?))", projects) {
		statuses = append(statuses, backlog.Status{Item: backlog.Item{ID: row.ColumnInt64(0), Name: row.ColumnText(1)}})
	}
	return statuses
}

func (s *store) saveMembers(project int64, members []backlog.User) {
	s.Exec("DELETE FROM members WHERE project = ?", project)
	for _, member := range members {
		s.Exec("INSERT OR IGNORE INTO members VALUES (?, ?)", project, s.savePerson(member))
	}
}

func (s *store) members(projects []int64) []backlog.Item {
	var members []backlog.Item
	rows := s.Rows(`SELECT id, name FROM people
		WHERE id IN (SELECT id FROM members WHERE project IN (SELECT value FROM json_each(?))) ORDER BY id`, projects)
	for row := range rows {
		members = append(members, backlog.Item{ID: row.ColumnInt64(0), Name: row.ColumnText(1)})
	}
	return members
}

// saveMilestones also follows a renamed or deleted one into its issues, of which the feed says nothing.
func (s *store) saveMilestones(project int64, milestones []backlog.Version) {
	former := map[int64]string{}
	for row := range s.Rows("SELECT id, name FROM milestone_rows WHERE project = ?", project) {
		former[row.ColumnInt64(0)] = row.ColumnText(1)
	}
	s.Exec("DELETE FROM milestone_rows WHERE project = ?", project)
	for _, milestone := range milestones {
		s.Exec("INSERT OR IGNORE INTO milestone_rows VALUES (?, ?, ?, ?, ?, ?, ?)", project, milestone.ID, milestone.Name,
			sqlite.OrNull(milestone.Description), s.day(milestone.StartDate), s.day(milestone.DueDate), milestone.Archived)
		if name, known := former[milestone.ID]; known && name != milestone.Name {
			s.Exec("UPDATE value_rows SET value = ? WHERE milestone_id = ?", milestone.Name, milestone.ID)
		}
		delete(former, milestone.ID)
	}
	for id := range former {
		s.Exec("DELETE FROM value_rows WHERE milestone_id = ?", id)
	}
}
