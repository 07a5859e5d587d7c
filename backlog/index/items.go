package index

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/internal/sqlite"
	"backlog-mcp/backlog/index/rank"
)

// item is a row of the table of that name: what every kind has in common.
type item struct {
	project     int64
	kind        Kind
	ref, suffix string
	owner       int64
	title       string
	status      backlog.Item
	updated     time.Time
	size        int64
	stamp       int64
}

const whereItem = " WHERE project = ? AND kind = ? AND ref = ?"

func (s *store) itemID(project int64, kind Kind, ref string) int64 {
	return s.Int("SELECT id FROM items"+whereItem, project, string(kind), ref)
}

// saveItem stores an item, and reports whether it is new or has another stamp.
func (s *store) saveItem(it item) (id int64, stale bool) {
	stale = s.Int("SELECT stamp = ? FROM items"+whereItem, it.stamp, it.project, string(it.kind), it.ref) == 0
	s.Exec(`
		INSERT INTO items (project, kind, ref, suffix, owner, title, status, status_id, updated, size, stamp)
		VALUES (?1, ?2, ?3, ?4, nullif(?5, 0), ?6, ?7, ?8, ?9, ?10, ?11)
		ON CONFLICT DO UPDATE SET title = ?6, status = ?7, status_id = ?8, updated = ?9, stamp = ?11, unlisted = 0`,
		it.project, string(it.kind), it.ref, sqlite.OrNull(it.suffix), it.owner, it.title, it.status.Name, it.status.ID,
		backlog.FormatTime(it.updated, s.zone), it.size, it.stamp)
	return s.itemID(it.project, it.kind, it.ref), stale
}

func (s *store) removeItem(project int64, kind Kind, ref string) {
	s.Exec("DELETE FROM items"+whereItem, project, string(kind), ref)
	s.finish(task{project: project, job: readThread, kind: kind, ref: ref})
}

// saveText stores an item's own text, for comment 0, or a comment's, and makes it searchable.
func (s *store) saveText(item, comment int64, title, body string) (id int64) {
	hash := hashOf(title, body)
	const where = " WHERE item = ? AND comment = ?"
	if id := s.Int("SELECT id FROM texts"+where+" AND hash = ?", item, comment, hash); id != 0 {
		return id
	}
	s.Exec("DELETE FROM texts"+where, item, comment)
	s.Exec("INSERT INTO texts (item, comment, hash, body) VALUES (?, ?, ?, ?)", item, comment, hash, body)
	id = s.Conn.LastInsertRowID()
	start := 0
	for _, part := range rank.Cut(body) {
		titleTerms, inTitle := rank.Terms(title)
		bodyTerms, inBody := rank.Terms(part)
		s.Exec("INSERT INTO passages (text, item, start, length, terms) VALUES (?, ?, ?, ?, ?)", id, item, start, len(part), inTitle+inBody)
		s.newPassages = append(s.newPassages, passageTerms{s.Conn.LastInsertRowID(), titleTerms, bodyTerms})
		start += len(part)
		title = ""
	}
	return id
}

// passageTerms is a passage that waits to be put into the full-text index.
type passageTerms struct {
	id          int64
	title, body string
}

// Write runs work as one transaction. New passages go into the full-text index at its end,
// since FTS5 writes a segment of its own for each one that has other statements around it.
func (s *store) Write(work func()) error {
	return s.DB.Write(func() {
		work()
		for _, passage := range s.newPassages {
			if s.Int("SELECT 1 FROM passages WHERE id = ?", passage.id) == 1 {
				s.Exec("INSERT INTO passage_terms (rowid, title, body) VALUES (?, ?, ?)", passage.id, passage.title, passage.body)
			}
		}
		s.newPassages = nil
	})
}

// saveCommentTexts replaces the texts of an item's comments. It returns the id of each text, by the comment's.
func (s *store) saveCommentTexts(item int64, comments []backlog.Comment) map[int64]int64 {
	textIDs := map[int64]int64{}
	kept := []int64{0}
	for _, comment := range comments {
		if comment.Content != "" {
			textIDs[comment.ID] = s.saveText(item, comment.ID, "", comment.Content)
			kept = append(kept, comment.ID)
		}
	}
	s.Exec("DELETE FROM texts WHERE item = ? AND comment NOT IN (SELECT value FROM json_each(?))", item, kept)
	return textIDs
}

// saveThread takes a thread in any order. That of an item which has gone meanwhile is dropped.
func (s *store) saveThread(project int64, kind Kind, ref string, comments []backlog.Comment) {
	id := s.itemID(project, kind, ref)
	if id == 0 {
		return
	}
	slices.SortFunc(comments, func(a, b backlog.Comment) int { return int(a.ID - b.ID) })
	textIDs := s.saveCommentTexts(id, comments)
	if kind == Issue {
		s.saveHistory(id, comments, textIDs)
	}
}

func (s *store) savePerson(person backlog.User) int64 {
	if person.ID != 0 {
		s.Exec("INSERT INTO people VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2 WHERE name <> ?2", person.ID, person.Name)
	}
	return person.ID
}

func hashOf(values ...any) int64 {
	hash := fnv.New64a()
	for _, value := range values {
		fmt.Fprint(hash, value, "\x00")
	}
	return int64(hash.Sum64())
}
