package index

import (
	"encoding/json"
	"time"
)

// job is what a task does. Tasks of the same need are done in this order.
type job int

const (
	// sweepProject reads a project's settings, and then lists all its items.
	sweepProject job = iota
	// readSettings reads a project's statuses, members and milestones.
	readSettings
	// readItem reads one item with its thread.
	readItem
	// listItems reads the next page of one of a project's lists. At its end, what was not listed is gone.
	listItems
	// readThread reads what a list does not show of an item: its comments, or a wiki page's text.
	readThread
	// readFile reads the text inside an attachment.
	readFile
)

// need is why a task is there. The lowest goes first.
type need int

const (
	// changed is for what is known or likely to be out of date. A call waits for it.
	changed need = iota
	// unread is for what the index has never held.
	unread
	// routine is for looking again, in case something changed that the feed does not show.
	routine
	// extra is for the text inside attachments.
	extra
)

// ofFindings returns the need of the work that a task discovers.
func (n need) ofFindings() need {
	if n == unread {
		return unread
	}
	return changed
}

// retryAfter is how long the background leaves a task alone that has failed.
const retryAfter = 10 * time.Minute

// task is one row of the work that is left.
type task struct {
	project int64
	job     job
	kind    Kind
	// ref is the item's, or the repository of a list of pull requests.
	ref  string
	need need
	// updated puts newer items first.
	updated  string
	progress progress
}

// progress is how far a list has been read.
type progress struct {
	Offset int `json:"offset,omitempty"`
	// Until and Oldest are days. They let the list start again further on, where Backlog refuses a large offset.
	Until  string `json:"until,omitempty"`
	Oldest string `json:"oldest,omitempty"`
	// Left is about how many items have not been listed yet.
	Left     int `json:"left,omitempty"`
	Pages    int `json:"pages,omitempty"`
	Setbacks int `json:"setbacks,omitempty"`
}

func (p progress) String() string {
	encoded, _ := json.Marshal(p) // It has only numbers and text.
	return string(encoded)
}

// isSearch reports whether the task spends Backlog's budget for searches, and not that for reads.
func (t task) isSearch() bool { return t.job == listItems && (t.kind == Issue || t.kind == Wiki) }

// queue adds a task, or starts it again if it is there. A project's first listing stays
// unread whatever else happens, or a call would wait for the whole of it.
func (s *store) queue(t task) {
	s.Exec(`
		INSERT INTO tasks (project, job, kind, ref, need, updated) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET progress = '{}', failed = 0, problem = '',
			need = iif(job IN (?7, ?8) AND ?9 IN (need, ?5), ?9, min(need, ?5))`,
		t.project, int(t.job), string(t.kind), t.ref, int(t.need), t.updated, int(sweepProject), int(listItems), int(unread))
}

// noteChange makes workers discard the replies in flight, which may be from before the change.
func (s *store) noteChange() { s.Exec("UPDATE state SET generation = generation + 1") }

func (s *store) generation() int64 { return s.Int("SELECT generation FROM state") }

// taskChoice says which tasks may be done now.
type taskChoice struct {
	projects        []int64
	upTo            need
	reads, searches bool
	// A task that failed after this is passed over.
	failedBy time.Time
}

// anyTask allows both reads and searches, and passes over tasks that failed within retryAfter.
func anyTask(projects []int64, upTo need) taskChoice {
	return taskChoice{projects: projects, upTo: upTo, reads: true, searches: true, failedBy: time.Now().Add(-retryAfter)}
}

// nextTasks returns at most count tasks, the most pressing first. They all have the same job,
// since a later job may rest on an earlier one.
func (s *store) nextTasks(choice taskChoice, count int) []task {
	var tasks []task
	rows := s.Rows(`
		SELECT project, job, kind, ref, need, progress FROM tasks INDEXED BY tasks_in_order
		WHERE need <= ? AND project IN (SELECT value FROM json_each(?))
			AND iif(job = ? AND kind IN ('issue', 'wiki'), ?, ?) AND failed < ?
		ORDER BY need, job, updated DESC LIMIT ?`,
		int(choice.upTo), choice.projects, int(listItems), choice.searches, choice.reads, choice.failedBy.UnixMilli(), count)
	for row := range rows {
		t := task{
			project: row.ColumnInt64(0), job: job(row.ColumnInt(1)), kind: Kind(row.ColumnText(2)),
			ref: row.ColumnText(3), need: need(row.ColumnInt(4)),
		}
		s.Fail(row.ColumnJSON(5, &t.progress))
		if len(tasks) > 0 && t.job != tasks[0].job {
			break
		}
		tasks = append(tasks, t)
	}
	return tasks
}

const whereTask = " WHERE project = ? AND job = ? AND kind = ? AND ref = ?"

func (t task) key(before ...any) []any {
	return append(before, t.project, int(t.job), string(t.kind), t.ref)
}

// isWaiting reports whether a task is still as it was when it was picked. Another process may have done it.
func (s *store) isWaiting(t task) bool {
	return s.Int("SELECT progress = ? FROM tasks"+whereTask, t.key(t.progress.String())...) == 1
}

func (s *store) finish(t task) { s.Exec("DELETE FROM tasks"+whereTask, t.key()...) }

func (s *store) advance(t task, to progress) {
	s.Exec("UPDATE tasks SET progress = ?, problem = '', failed = 0"+whereTask, t.key(to.String())...)
}

func (s *store) putAside(t task, cause error) {
	s.Exec("UPDATE tasks SET problem = ?, failed = ?"+whereTask, t.key(cause.Error(), time.Now().UnixMilli())...)
}
