package index

import (
	"context"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
)

const (
	// projectsLifetime is how long the list of the user's projects is trusted, as in every other tool.
	projectsLifetime = 2 * time.Minute
	sweepEvery       = 6 * time.Hour
	rereadEvery      = 7 * 24 * time.Hour
)

// readProjects asks Backlog which projects the user is in. With account it also asks for the user's name and the zone.
func (s *store) readProjects(ctx context.Context, session *backlog.Session, account bool) error {
	projects, err := session.Projects().Fresh().All(ctx)
	if err != nil {
		return err
	}
	if account {
		if err := s.readAccount(ctx, session); err != nil {
			return err
		}
	}
	return s.Write(func() {
		s.Exec("DELETE FROM joined_projects")
		for _, project := range projects {
			s.Exec("INSERT INTO joined_projects VALUES (?, ?, ?)", project.ID, project.Key, project.Name)
		}
		s.Exec("UPDATE state SET projects_read = ?", time.Now().Unix())
	})
}

func (s *store) readAccount(ctx context.Context, session *backlog.Session) error {
	me, err := session.CheckKey(ctx)
	if err != nil {
		return err
	}
	s.zone, err = session.Zone(ctx)
	if err != nil {
		return err
	}
	return s.Write(func() {
		if s.Int("SELECT zone <> ? FROM state", s.zone.String()) == 1 {
			// Every stored time is in the old zone.
			s.Exec("DELETE FROM projects")
			s.noteChange()
		}
		s.Exec("UPDATE state SET zone = ?, me = ?", s.zone.String(), me.ID)
		s.savePerson(me)
	})
}

func (s *store) joinedProjects() []backlog.Project {
	var projects []backlog.Project
	for row := range s.Rows("SELECT id, key, name FROM joined_projects ORDER BY key") {
		projects = append(projects, backlog.Project{ID: row.ColumnInt64(0), Key: row.ColumnText(1), Name: row.ColumnText(2)})
	}
	return projects
}

// keptKeys returns the key of each project in the index, by its id.
func (s *store) keptKeys() map[int64]string {
	keys := map[int64]string{}
	for row := range s.Rows("SELECT id, key FROM projects") {
		keys[row.ColumnInt64(0)] = row.ColumnText(1)
	}
	return keys
}

// visibleProjects returns the projects that this process may see: those in the index, and the others.
func (s *store) visibleProjects(source Source) (kept, others []backlog.Project) {
	keys := s.keptKeys()
	for _, project := range s.joinedProjects() {
		_, isKept := keys[project.ID]
		switch {
		case !source.Shows(project):
		case isKept && source.Keeps(project):
			kept = append(kept, project)
		default:
			others = append(others, project)
		}
	}
	return kept, others
}

// projectChanges is how the index differs from the user's projects and settings.
type projectChanges struct {
	added, renamed []backlog.Project
	removed        []int64
	readsFiles     bool
}

func (s *store) compareProjects(source Source) (changes projectChanges, differs bool) {
	keys := s.keptKeys()
	for _, project := range s.joinedProjects() {
		key, isKept := keys[project.ID]
		if !isKept && source.Keeps(project) && source.Shows(project) {
			changes.added = append(changes.added, project)
		}
		if isKept && key != project.Key {
			changes.renamed = append(changes.renamed, project)
		}
		if source.Keeps(project) {
			delete(keys, project.ID)
		}
	}
	if !source.Narrowed {
		for id := range keys {
			changes.removed = append(changes.removed, id)
		}
	}
	changes.readsFiles = source.FileText != nil
	differs = len(changes.added)+len(changes.renamed)+len(changes.removed) > 0
	return changes, differs || changes.readsFiles != s.readsFiles()
}

// followSettings adds, renames and removes projects until the index has those that it should.
func (s *store) followSettings(source Source) error {
	if _, differs := s.compareProjects(source); !differs {
		return s.Err()
	}
	return s.Write(func() {
		changes, _ := s.compareProjects(source)
		for _, id := range changes.removed {
			s.Exec("DELETE FROM projects WHERE id = ?", id)
		}
		// A key may pass from one project to another, so each old one is given up before a new one is taken.
		keys := s.keptKeys()
		for _, project := range slices.Concat(changes.renamed, changes.added) {
			for id, key := range keys {
				if key == project.Key {
					s.renameProject(id, "#"+strconv.FormatInt(id, 10))
				}
			}
		}
		for _, project := range changes.renamed {
			s.renameProject(project.ID, project.Key)
		}
		for _, project := range changes.added {
			s.Exec("INSERT INTO projects (id, key, swept, reread) VALUES (?1, ?2, ?3, ?3)", project.ID, project.Key, time.Now().Unix())
			s.queue(task{project: project.ID, job: sweepProject, need: unread})
		}
		s.setReadsFiles(changes.readsFiles)
		s.noteChange()
	})
}

func (s *store) renameProject(id int64, key string) {
	s.Exec("UPDATE projects SET key = ? WHERE id = ?", key, id)
	s.Exec("UPDATE issue_rows SET project = ?1, key = ?1 || substr(key, instr(key, '-')) WHERE project_id = ?2", key, id)
}

// planSweeps queues a sweep of each project whose last is older than sweepAge,
// and every thread of each whose last rereading is older than rereadAge.
func (s *store) planSweeps(projects []int64, sweepAge, rereadAge time.Duration) error {
	now := time.Now()
	return s.Write(func() {
		for _, id := range projects {
			isDue := func(column string, age time.Duration) bool {
				return s.Int("SELECT "+column+" FROM projects WHERE id = ?", id) <= now.Add(-age).Unix()
			}
			reread := isDue("reread", rereadAge)
			// A sweep that was interrupted goes on from where it was.
			sweeping := s.Int("SELECT 1 FROM tasks WHERE project = ? AND job IN (?, ?) AND failed = 0", id, int(sweepProject), int(listItems))
			if reread || sweeping == 0 && isDue("swept", sweepAge) {
				s.queue(task{project: id, job: sweepProject, need: routine})
				s.Exec("UPDATE projects SET swept = ? WHERE id = ?", now.Unix(), id)
			}
			if reread {
				s.Exec(`INSERT OR IGNORE INTO tasks (project, job, kind, ref, need, updated)
					SELECT project, ?, kind, ref, ?, updated FROM items WHERE project = ? AND kind <> 'file'`, int(readThread), int(routine), id)
				s.Exec("UPDATE projects SET reread = ? WHERE id = ?", now.Unix(), id)
			}
		}
	})
}
