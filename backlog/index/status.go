package index

import (
	"context"
	"time"

	"backlog-mcp/backlog"
)

// Status is what an index holds and lacks, of the projects that one process may see.
type Status struct {
	// Projects are in the index. Others are visible, but were not chosen.
	Projects, Others []backlog.Project
	// Statuses are those of Projects.
	Statuses []backlog.Status
	Zone     *time.Location
	// Checked is when Backlog was last asked for changes. It is zero before the first time.
	Checked time.Time
	// Unreachable is set by a catch-up that could not ask.
	Unreachable bool
	// Gaps is what is still to be fetched, by the project's id.
	Gaps map[int64]Gap
	// Warning is about a field that is empty in some items, since Backlog sent it in an unexpected form.
	Warning string

	// The rest is not set by a catch-up.

	// Items counts what is held. Comments counts those with text.
	Items    map[Kind]int
	Comments int
	// Done and Left count items, for a progress bar. Left includes those that are only being checked again.
	Done, Left int
	TimeLeft   time.Duration
	// Problem is why the filling stopped, or why a task failed.
	Problem string
	Bytes   int64
}

// Gap is what the index lacks of a project.
type Gap struct {
	// Unlisted is set while the first listing is under way, so that whole items are missing.
	Unlisted bool
	// Unread counts items whose comments, history or page text have never been read.
	Unread int
	// Stale counts items and lists that have changed in Backlog and have not been read again.
	Stale int
	// Files counts attachments whose text has not been read.
	Files int
}

// IsComplete reports whether nothing is left to fetch.
func (s Status) IsComplete() bool { return !s.Checked.IsZero() && s.Left == 0 }

// Status says what the index holds. It asks Backlog nothing, and starts no index.
func (x *Index) Status(ctx context.Context, source Source) (status Status, err error) {
	if !x.exists() {
		return Status{Zone: time.Local}, nil
	}
	err = x.use(ctx, func(s *store) error {
		status = s.statusWithCounts(source)
		return nil
	})
	status.Bytes = x.size()
	return status, err
}

func (s *store) status(source Source) Status {
	status := Status{Zone: s.zone, Gaps: map[int64]Gap{}}
	status.Projects, status.Others = s.visibleProjects(source)
	projects := backlog.IDs(status.Projects)
	status.Statuses = s.statuses(projects)
	status.Warning = s.Text("SELECT max(warning) FROM projects WHERE id IN (SELECT value FROM json_each(?))", projects)
	if checked := s.Int("SELECT feed_read FROM state"); checked > 0 {
		status.Checked = time.Unix(checked, 0)
	}
	rows := s.Rows(`
		SELECT project, need, job, count(*) FROM tasks INDEXED BY tasks_in_order
		WHERE need IN (?, ?, ?) AND project IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3`,
		int(changed), int(unread), int(extra), projects)
	for row := range rows {
		project, count := row.ColumnInt64(0), row.ColumnInt(3)
		gap := status.Gaps[project]
		switch why, what := need(row.ColumnInt(1)), job(row.ColumnInt(2)); {
		case why == extra:
			gap.Files += count
		case why == changed:
			gap.Stale += count
		case what == readThread:
			gap.Unread += count
		default:
			gap.Unlisted = true
		}
		status.Gaps[project] = gap
	}
	return status
}

func (s *store) statusWithCounts(source Source) Status {
	status := s.status(source)
	projects := backlog.IDs(status.Projects)
	const visible = " project IN (SELECT value FROM json_each(?1)) "
	status.Items = map[Kind]int{}
	held := 0
	for row := range s.Rows("SELECT kind, count(*) FROM items WHERE"+visible+"GROUP BY kind", projects) {
		status.Items[Kind(row.ColumnText(0))] = row.ColumnInt(1)
		held += row.ColumnInt(1)
	}
	status.Comments = int(s.Int("SELECT count(*) FROM texts WHERE comment <> 0 AND item IN (SELECT id FROM items WHERE"+visible+")", projects))
	var reads, searches int
	rows := s.Rows(`SELECT count(*), total((progress ->> 'left') * (need = ?2)), total(progress ->> 'left'), max(problem)
		FROM tasks WHERE`+visible, projects, int(unread))
	for row := range rows {
		waiting, neverListed := row.ColumnInt(0), row.ColumnInt(1)
		reads = waiting + neverListed
		searches = row.ColumnInt(2) / backlog.MaxPageSize
		status.Done, status.Left = max(held-waiting, 0), reads
		status.Problem = row.ColumnText(3)
	}
	if problem := s.Text("SELECT problem FROM state"); problem != "" {
		status.Problem = problem
	}
	status.TimeLeft = timeFor(reads, searches, int(s.Int("SELECT read_limit FROM state")))
	return status
}

// timeFor estimates how long requests take at half of a limit of reads a minute. Searches go a second apart, between the reads.
func timeFor(reads, searches, readLimit int) time.Duration {
	perRead := 100 * time.Millisecond
	if readLimit > 0 {
		perRead = max(perRead, 2*time.Minute/time.Duration(readLimit))
	}
	return max(time.Duration(reads)*perRead, time.Duration(searches)*time.Second).Round(time.Second)
}
